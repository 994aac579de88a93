"""How far each run of a job has come. Results go to the store as they arrive."""

from collections.abc import Sequence
from dataclasses import replace

from engine.errors import InputError
from engine.graphs.graph import Graph
from engine.results import RunResult
from engine.runs.messages import News, Outcome
from engine.runs.planning import Wave, smaller
from engine.runs.progress import RunProgress
from engine.runs.store import Store, run_id
from engine.spec import RunSpec


class Tally:
    """One thread changes it, and any may read it."""

    def __init__(
        self, graph: Graph, specs: Sequence[RunSpec], store: Store, *, again: bool
    ) -> None:
        self._graph, self._store = graph, store
        self._ids = {spec: run_id(graph, spec) for spec in specs}
        self._runs = {name: RunProgress(name, spec) for spec, name in self._ids.items()}
        for name in [] if again else self._runs:
            if stored := store.finished(name):
                self._runs[name] = RunProgress.of(replace(stored, graph_name=graph.name))
        self.missing = [run.spec for run in self.runs if run.result is None]
        """At the start."""
        self._epochs_taken = {self._ids[spec]: 0 for spec in self.missing}
        self._too_large = 0
        self.store_problem: str | None = None

    @property
    def runs(self) -> list[RunProgress]:
        return list(self._runs.values())

    @property
    def fraction_done(self) -> float:
        runs = [(self._runs[name], epochs) for name, epochs in self._epochs_taken.items()]
        taken = sum(run.spec.epochs if run.result else min(n, run.spec.epochs) for run, n in runs)
        return taken / sum(run.spec.epochs for run, _ in runs) if runs else 1.0

    def begun(self, wave: Wave) -> bool:
        return any(self._epochs_taken[self._ids[spec]] for stack in wave for spec in stack)

    def hear(self, news: News) -> None:
        """A stack whose worker was lost starts again, and tells of runs that have ended."""
        self._epochs_taken.update(news.epochs)
        for name, frame, points, history in news.glimpses:
            if self._runs[name].result is None:
                self._runs[name] = self._runs[name].with_frame(frame, points, history)
        for result in news.results:
            if (run := self._runs[result.run_id]).result is None:
                self._keep(replace(result, frames=run.frames_until(result.final)))

    def left_of(self, wave: Wave, outcome: Outcome) -> list[Wave]:
        """What is still to be trained of a wave that has come back."""
        if outcome != "out of memory":
            return [wave] * (outcome == "handed back")
        unended = ([s for s in stack if not self._runs[self._ids[s]].result] for stack in wave)
        left = [stack for stack in unended if stack]
        if left != wave:
            return [left] if left else []
        self._too_large += not smaller(wave)
        return smaller(wave)

    def check_memory_sufficed(self) -> None:
        if count := self._too_large:
            raise InputError(
                f"Memory ran out for {count} run{'s' * (count > 1)}, even one at a time. "
                "Lower hidden, layers or dim, or take a smaller graph."
            )

    def _keep(self, result: RunResult) -> None:
        self._runs[result.run_id] = RunProgress.of(result)
        try:
            self._store.save(self._graph, result)
        except OSError as error:
            self.store_problem = (
                f"The result could not be stored in {self._store.folder} ({error.strerror}). "
                "Set HYPERLENS_CACHE to a folder that can be written."
            )
