"""Train and sweep in one call each."""

import os
import warnings
from collections.abc import Sequence
from dataclasses import dataclass

from engine.graphs.graph import Graph
from engine.graphs.loading import load_graph
from engine.results import RunResult
from engine.runs.curves import Curve
from engine.runs.job import Job, Watching
from engine.runs.progress import RunProgress
from engine.runs.progress_bar import wait_with_bar
from engine.runs.sweeps import SWEEP_FRAMES, sweep_specs
from engine.spec import RunSpec


@dataclass(frozen=True)
class SweepResult:
    runs: list[RunResult]

    def curve(self, metric: str | None = None) -> Curve:
        """Medians over seeds of a metric, by default the task's, and the best on validation."""
        return Curve.of([RunProgress.of(run) for run in self.runs], metric)


def train(
    graph: Graph | str | os.PathLike[str],
    spec: RunSpec | None = None,
    *,
    device: str = "auto",
    again: bool = False,
    progress: bool = False,
) -> RunResult:
    """Train one run, or take it from the store unless `again`."""
    job = Job(_as_graph(graph), [spec or RunSpec()], device=device, again=again)
    return _finish(job, progress=progress)[0]


def sweep(
    graph: Graph | str | os.PathLike[str],
    spec: RunSpec | None = None,
    *,
    curvatures: Sequence[float | str] | None = None,
    seeds: int | Sequence[int] = 5,
    models: Sequence[str] | None = None,
    dims: Sequence[int] | None = None,
    noises: Sequence[float] | None = None,
    gammas: Sequence[float] | None = None,
    device: str = "auto",
    again: bool = False,
    progress: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
) -> SweepResult:
    """Train every combination that the store lacks, on all cores or GPUs, or at a Dask `scheduler`.

    The runs are cut into stacks for so many `workers`, by default all that there are.
    """
    graph = _as_graph(graph)
    specs = sweep_specs(
        graph, spec or RunSpec(), curvatures=curvatures, seeds=seeds, models=models, dims=dims,
        noises=noises, gammas=gammas,
    )  # fmt: skip
    job = Job(
        graph, specs, device=device, again=again, watching=Watching(frames=SWEEP_FRAMES),
        workers=workers, scheduler=scheduler,
    )  # fmt: skip
    return SweepResult(_finish(job, progress=progress))


def _as_graph(graph: Graph | str | os.PathLike[str]) -> Graph:
    return graph if isinstance(graph, Graph) else load_graph(graph)


def _finish(job: Job, *, progress: bool) -> list[RunResult]:
    results = wait_with_bar(job) if progress else job.wait()
    if job.store_problem:
        warnings.warn(job.store_problem, stacklevel=3)
    return results
