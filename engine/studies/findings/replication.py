"""A study's runs: those in the store at once, and the rest in the background, graph by graph."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from engine.errors import InputError
from engine.graphs.catalogue import load_named, missing_files
from engine.graphs.downloads import Unavailable
from engine.graphs.graph import Graph
from engine.graphs.shape.delta import gromov_delta
from engine.results import Scores
from engine.runs.errand import Errand
from engine.runs.estimate import Countdown, estimate, missing_runs
from engine.runs.job import Job, Watching
from engine.runs.store import Store, run_id
from engine.runs.sweeps import SWEEP_FRAMES
from engine.runs.theory import has_linear_head, theory_scores
from engine.spec import RunSpec
from engine.studies.findings.cells import Cell, Scope
from engine.studies.findings.scores import CellScores, RunScores, StudyScores
from engine.training.device import check_device_name
from engine.training.resolve import resolve


class Replication(Errand):
    """Building one downloads nothing. It has ended at once if there is nothing left to do."""

    def __init__(
        self, scope: Scope, *, device: str = "auto", store: Store | None = None,
        scheduler: str | None = None,
    ) -> None:  # fmt: skip
        super().__init__()
        check_device_name(device)
        self.scope, self.store, self._cells = scope, store or Store.default(), scope.cells
        self._where: dict[str, Any] = {"device": device, "scheduler": scheduler}
        self.stage, self.problems = "", list[str]()
        self.lacking: dict[str, str] = {}
        """The graphs whose files are not at hand, with those files. Starting downloads them."""
        self._ids: dict[Cell, list[str]] = {}
        self._runs: dict[str, RunScores] = {}
        self._devices: set[str] = set()
        self._jobs: list[Job] = []
        self._estimates: dict[Job, float | None] = {}
        self._countdown = Countdown()
        for name in dict.fromkeys(cell.graph for cell in self._cells):
            self._take_up(name)
        if scope.study.trains and not (self._jobs or self.lacking):
            self._ended.set()

    @property
    def scores(self) -> StudyScores:
        """At any moment."""
        scope, runs = self.scope, dict(self._runs)
        cells = [
            CellScores(
                row=cell.row.title, column=cell.column.label, graph=cell.graph,
                preset=cell.spec.preset, runs=tuple(runs[name] for name in names),
            )
            for cell in self._cells
            if (names := self._ids.get(cell)) and all(name in runs for name in names)
        ]  # fmt: skip
        return StudyScores(
            study=scope.study.key, size=scope.size, seeds=scope.seed_count, command=scope.command,
            device=", ".join(sorted(self._devices)), cells=tuple(cells), lacking=dict(self.lacking),
        )  # fmt: skip

    @property
    def counts(self) -> tuple[int, int]:
        """The runs that have ended, and all whose data is at hand."""
        return len(self._runs), len({name for names in list(self._ids.values()) for name in names})

    @property
    def untrained(self) -> int:
        return sum(len(missing_runs(job)) for job in list(self._jobs))

    @property
    def fraction_done(self) -> float:
        (ended, wanted), jobs = self.counts, list(self._jobs)
        partly = sum(
            job.fraction_done * len(job.runs) - sum(run.run_id in self._runs for run in job.runs)
            for job in jobs
        )
        return min(max((ended + partly) / max(wanted, 1), 0), 1)

    @property
    def stops_early(self) -> bool:
        """Whether runs may end well before the epochs that `seconds_left` counts on."""
        return any(run.spec.patience for job in list(self._jobs) for run in job.runs)

    def seconds_left(self) -> float | None:
        """For the data at hand. None where there is nothing to go by."""
        jobs = list(self._jobs)
        self._estimates = {j: self._estimates.get(j) or estimate(j) for j in jobs}
        seconds = [
            self._countdown.seconds_left(job) if job.state == "training" else self._estimates[job]
            for job in jobs
        ]
        return None if None in seconds else sum(filter(None, seconds))

    def _work(self) -> None:
        for name in list(self.lacking):
            if self.controls.await_turn(before_pause=lambda: None):
                with suppress(Unavailable):
                    load_named(name, lambda text, _: setattr(self, "stage", text))
                self._take_up(name)
        if not self.scope.study.trains:
            self._measure()
        while self._jobs and self._train(self._jobs[0]):
            self._jobs = self._jobs[1:]

    def _resumed(self) -> None:
        self._countdown = Countdown()

    def _take_up(self, name: str) -> None:
        trains = self.scope.study.trains
        if missing := missing_files(name, with_features=trains):
            self.lacking[name] = ", ".join(f"{file.folder}/{file.name}" for file in missing)
            return
        self.lacking.pop(name, None)
        cells = [cell for cell in self._cells if cell.graph == name]
        if not trains:
            self._ids |= dict.fromkeys(cells, [name])  # noqa: RUF024
            return
        graph = load_named(name)
        wanted = {run: spec for cell in cells for run, spec in self._runs_of(graph, cell)}
        if specs := [spec for run, spec in wanted.items() if not self._recall(run)]:
            watching = Watching(SWEEP_FRAMES)
            job = Job(graph, specs, store=self.store, watching=watching, **self._where)
            self._jobs = [*self._jobs, job]

    def _runs_of(self, graph: Graph, cell: Cell) -> Iterator[tuple[str, RunSpec]]:
        first = resolve(graph, cell.spec)
        specs = [first.but(seed=seed) for seed in range(self.scope.seed_count)]
        self._ids[cell] = [run_id(graph, spec) for spec in specs]
        return zip(self._ids[cell], specs, strict=True)

    def _recall(self, run: str) -> bool:
        """From its record alone, which is quick. The theory needs its points, and so a job."""
        if self.scope.study.measures_theory:
            return False
        with suppress(InputError):
            if (stored := self.store.record(run)).status != "stopped":
                self._keep(stored.summary(), {})
        return run in self._runs

    def _train(self, job: Job) -> bool:
        def take_in() -> bool:
            for run in job.runs:
                if run.result and run.run_id not in self._runs:
                    wanted = self.scope.study.measures_theory and has_linear_head(run.result)
                    theory = theory_scores(job.graph, run.result) if wanted else {}
                    self._keep(run.result.summary(), theory)
            return True

        self.stage, self._countdown = f"Training on {job.graph.name}", Countdown()
        if ended := self._see_through(job, take_in):
            job.wait()
        take_in()
        self.problems += filter(None, [job.store_problem])
        return ended

    def _keep(self, run: dict[str, Any], theory: Scores) -> None:
        def shown(scores: Scores) -> dict[str, Any]:
            return {name: scores[name] for name in self.scope.study.metrics if name in scores}

        self._devices.add(run["device"])
        self._runs[run["run_id"]] = RunScores(
            seed=run["spec"]["seed"], run_id=run["run_id"], status=run["status"],
            val=shown(run["val"]), test=shown(run["test"] | run["embedding"]) | theory,
            constant=shown(run["constant"]["test"]),
        )  # fmt: skip

    def _measure(self) -> None:
        for cell in self._ids:
            if self.controls.await_turn(before_pause=lambda: None):
                self.stage = f"Measuring δ of {cell.graph}"
                delta = gromov_delta(load_named(cell.graph))
                exact = delta.lower if delta.lower == delta.upper else None
                self._runs[cell.graph] = RunScores(seed=0, test={"delta": exact})
