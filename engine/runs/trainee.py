"""One stack inside a job: steps it, and turns its state into news."""

import time
from collections.abc import Sequence

import torch

from engine.graphs.graph import Graph
from engine.results import RunResult, Status
from engine.runs.messages import Glimpse
from engine.runs.store import run_id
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
    def __init__(self, graph: Graph, specs: Sequence[RunSpec], device: torch.device) -> None:
        self._graph, self.ids = graph, [run_id(graph, spec) for spec in specs]
        self.stack = Stack(graph, specs, device)
        self._observer = Observer(graph, self.stack)
        self._seconds = 0.0
        self.unfinished = list(range(len(specs)))

    def glimpses(self) -> list[Glimpse]:
        began = time.perf_counter()
        history = self.stack.history()  # Waits for the steps that the device still has queued.
        self._seconds += time.perf_counter() - began
        return [
            Glimpse(self.ids[run], frame, points, history[run])
            for run, (frame, points) in self._observer.snapshots(self.unfinished).items()
        ]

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
        """Each result has its last frame alone. The job holds the earlier ones."""
        ledger, results = self.stack.ledger(), []
        for run, outcome in self._observer.outcomes(runs).items():
            spec, status = self.stack.specs[run], _STATUS[ledger[run][0]]
            diverged = status == "diverged"
            results.append(
                RunResult(
                    run_id=self.ids[run],
                    status=status,
                    spec=spec,
                    graph_name=self._graph.name,
                    graph_digest=self._graph.digest,
                    device=device_name(self.stack.device),
                    stack=list(self.ids),
                    train_seconds=self._seconds,
                    advice=advice_after_divergence(spec, outcome["epochs"]) if diverged else None,
                    frames=(outcome.pop("final"),),
                    **outcome,
                )
            )
        self.unfinished = [run for run in self.unfinished if run not in runs]
        return results
