"""A verdict's training, in a background thread and within a time budget."""

import time
from collections.abc import Sequence
from dataclasses import replace

from engine.errors import InputError
from engine.graphs.graph import Graph
from engine.results import RunResult
from engine.runs.errand import Errand
from engine.runs.job import Job, Watching
from engine.runs.store import Store
from engine.runs.sweeps import SWEEP_FRAMES
from engine.spec import RunSpec
from engine.studies import VERDICT_SECONDS
from engine.studies.conclusion import Verdict
from engine.studies.contest import comparisons
from engine.studies.question import check_question
from engine.training.device import choose_device
from engine.training.resolve import resolve


class _CutShortError(Exception):
    """Ends the contest from inside its training."""


class Inquiry(Errand):
    """Building one checks everything and starts nothing. Time spent in a pause does not count."""

    def __init__(
        self,
        graph: Graph,
        spec: RunSpec,
        *,
        seconds: float = VERDICT_SECONDS,
        device: str = "auto",
        store: Store | None = None,
    ) -> None:
        super().__init__()
        if not seconds > 0:
            raise InputError(f"The time budget must be more than 0 seconds, not {seconds:g}.")
        choose_device(device)
        check_question(graph, spec)
        self.graph, self.seconds, self._device, self._store = graph, seconds, device, store
        self.verdict = Verdict(graph, spec)
        """As the runs so far have it."""
        self.stage, self.seconds_spent, self._last_tick = "Waiting", 0.0, 0.0

    def _resumed(self) -> None:
        self._last_tick = time.monotonic()

    def _work(self) -> None:
        self._resumed()
        try:
            for comparison in comparisons(self.graph, self.verdict.spec, self._train):
                self.verdict = self.verdict.including(comparison)
        except _CutShortError as cut:
            self.verdict = replace(self.verdict, unfinished=str(cut))
        except InputError as error:  # Such as too little memory for the high dimension.
            self.verdict = self.verdict.remarking(f"It could go no further. {error}")
        finally:
            self.verdict = replace(self.verdict, seconds=self._tick())

    def _train(self, stage: str, specs: Sequence[RunSpec]) -> list[RunResult]:
        self.stage, began = stage, self.seconds_spent
        job = Job(
            self.graph,
            specs,
            device=self._device,
            store=self._store,
            watching=Watching(SWEEP_FRAMES),
        )
        if not self._see_through(job, lambda: self._tick() < self.seconds):
            spent, done = self.seconds_spent - began, job.fraction_done
            takes = f", which takes about {spent / done:,.0f} s" if done and spent > 1 else ""
            raise _CutShortError(f"“{stage}”{takes}")
        results = {result.spec: result for result in job.wait()}
        if job.store_problem:
            self.verdict = self.verdict.remarking(job.store_problem)
        return [results[resolve(self.graph, spec)] for spec in specs]

    def _tick(self) -> float:
        before, self._last_tick = self._last_tick, time.monotonic()
        self.seconds_spent += self._last_tick - before
        return self.seconds_spent
