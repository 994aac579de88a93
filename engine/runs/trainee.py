"""One stack inside a job: steps it, and turns its state into progress and results."""

import time
from collections.abc import Sequence

import torch

from engine.graphs.graph import Graph
from engine.results import RunResult, Status
from engine.runs.progress import RunProgress
from engine.spec import RunSpec
from engine.training.device import device_name
from engine.training.observer import Observer, advice_after_divergence
from engine.training.stack import Stack, State

_EPOCHS_BETWEEN_CHECKS = 25
"""Asking which runs have ended waits for the device, so it is not done at every epoch."""
_STATUS: dict[State, Status] = {
    State.DONE: "done",
    State.DIVERGED: "diverged",
    State.TRAINING: "stopped",
}


class Trainee:
    def __init__(
        self,
        graph: Graph,
        specs: Sequence[RunSpec],
        progress: dict[RunSpec, RunProgress],
        device: torch.device,
    ) -> None:
        self._graph, self._progress = graph, progress
        self.stack = Stack(graph, specs, device)
        self._observer = Observer(graph, self.stack)
        self._seconds = 0.0
        self.unfinished = list(range(len(specs)))
        self.last_frame_epoch = 0

    def take_snapshots(self) -> None:
        began = time.perf_counter()
        history = self.stack.history()  # Waits for the steps that the device still has queued.
        self._seconds += time.perf_counter() - began
        for run, (frame, points) in self._observer.snapshots(self.unfinished).items():
            spec = self.stack.specs[run]
            self._progress[spec] = self._progress[spec].with_frame(frame, points, history[run])
        self.last_frame_epoch = self.stack.epoch

    def advance(self) -> list[RunResult]:
        """Take one epoch, and give the results of runs that are found to have ended."""
        began, ended = time.perf_counter(), []
        self.stack.step()
        if self.stack.exhausted or self.stack.epoch % _EPOCHS_BETWEEN_CHECKS == 0:
            ledger = self.stack.ledger()
            ended = [run for run in self.unfinished if ledger[run][0] != State.TRAINING]
        self._seconds += time.perf_counter() - began
        return self._conclude(ended) if ended else []

    def stop(self) -> list[RunResult]:
        return self._conclude(self.unfinished)

    def _conclude(self, runs: list[int]) -> list[RunResult]:
        ledger, results = self.stack.ledger(), []
        for run, outcome in self._observer.outcomes(runs).items():
            spec, status = self.stack.specs[run], _STATUS[ledger[run][0]]
            progress, diverged = self._progress[spec], status == "diverged"
            results.append(
                RunResult(
                    run_id=progress.run_id,
                    status=status,
                    spec=spec,
                    graph_name=self._graph.name,
                    graph_digest=self._graph.digest,
                    device=device_name(self.stack.device),
                    stack=[self._progress[member].run_id for member in self.stack.specs],
                    train_seconds=self._seconds,
                    advice=advice_after_divergence(spec, outcome["epochs"]) if diverged else None,
                    frames=progress.frames_until(outcome.pop("final")),
                    **outcome,
                )
            )
        self.unfinished = [run for run in self.unfinished if run not in runs]
        return results
