"""Train and sweep in one call each, on a `Graph` or on anything that `load_graph` takes."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from engine.graphs.loading import as_graph
from engine.results import RunResult
from engine.runs.curves import Curve
from engine.runs.exploring import refined_curvatures
from engine.runs.job import Job, Watching
from engine.runs.progress import RunProgress
from engine.runs.progress_bar import wait_with_bar
from engine.runs.sweeps import SWEEP_FRAMES, sweep_specs
from engine.spec import RunSpec
from engine.tasks import TASKS
from engine.training.resolve import resolve


@dataclass(frozen=True)
class SweepResult:
    runs: list[RunResult]
    unit: str = ""
    """Of the task's targets."""

    def curve(self, metric: str | None = None) -> Curve:
        """Medians over seeds of a metric, by default the task's, and the best on validation."""
        return Curve.of([RunProgress.of(run) for run in self.runs], metric, self.unit)


def train(
    graph: Any,
    spec: RunSpec | None = None,
    *,
    device: str = "auto",
    again: bool = False,
    progress: bool = False,
) -> RunResult:
    """Train one run, or take it from the store unless `again`."""
    job = Job(as_graph(graph), [spec or RunSpec()], device=device, again=again)
    return _finish(job, progress=progress)[0]


def sweep(
    graph: Any,
    spec: RunSpec | None = None,
    *,
    curvatures: Sequence[float | str] | None = None,
    seeds: int | Sequence[int] = 5,
    models: Sequence[str] | None = None,
    dims: Sequence[int] | None = None,
    noises: Sequence[float] | None = None,
    gammas: Sequence[float] | None = None,
    refine: bool = False,
    device: str = "auto",
    again: bool = False,
    progress: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    on_start: Callable[[Job], object] | None = None,
) -> SweepResult:
    """Train every combination that the store lacks, on all cores or GPUs, or at a Dask `scheduler`.

    The runs are cut into stacks for so many `workers`, by default all that there are. `refine`
    then adds a curvature on each side of the best. `on_start` sees each job before it trains.
    """
    graph, spec = as_graph(graph), spec or RunSpec()
    specs_at = partial(
        sweep_specs, graph, spec, seeds=seeds, models=models, dims=dims, noises=noises,
        gammas=gammas,
    )  # fmt: skip
    results: dict[RunSpec, RunResult] = {}

    def extend_to(curvatures: Sequence[float | str] | None) -> SweepResult:
        specs = dict.fromkeys(resolve(graph, run) for run in specs_at(curvatures=curvatures))
        job = Job(
            graph, [run for run in specs if run not in results], device=device, again=again,
            watching=Watching(frames=SWEEP_FRAMES), workers=workers, scheduler=scheduler,
        )  # fmt: skip
        if on_start and not job.replay:
            on_start(job)
        results.update((r.spec, r) for r in _finish(job, progress=progress, depth=4))
        return SweepResult([results[run] for run in specs], TASKS[spec.task].unit(graph))

    found = extend_to(curvatures)
    return extend_to(refined_curvatures(found.curve())) if refine else found


def _finish(job: Job, *, progress: bool, depth: int = 3) -> list[RunResult]:
    results = wait_with_bar(job) if progress else job.wait()
    if job.store_problem:
        warnings.warn(job.store_problem, stacklevel=depth)
    return results
