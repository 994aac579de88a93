"""What the Sweep page says of a sweep's cost, and of what its scores rest on."""

from collections.abc import Sequence

from engine.figures.wording import curvature_remark, task_remarks
from engine.graphs.graph import Graph
from engine.runs.curves import AXES
from engine.runs.estimate import missing_runs
from engine.runs.job import Job
from engine.runs.sweeps import written
from engine.spec import RunSpec

_NOT_OF_A_PRESET = {*AXES, "task", "scale", "preset", "seed", "control"}


def duration(seconds: float) -> str:
    """No more exact than an estimate is."""
    if seconds < 57.5:
        return f"{max(round(seconds), 1) if seconds < 10 else 5 * round(seconds / 5)} s"
    minutes = seconds / 60
    if minutes < 90:
        return f"{round(minutes) if minutes < 15 else 5 * round(minutes / 5)} min"
    return f"{round(minutes / 60):,} h"


def describe_cost(job: Job, seconds: float | None) -> str:
    count, stored = len(missing_runs(job)), len(job.runs) - len(missing_runs(job))
    runs = f"{count:,} run{'s' * (count != 1)} on {job.device_name}"
    time = f", in {_roughly(job, seconds)}" if seconds else ""
    return runs + time + f"; the store has the other {stored:,}" * bool(stored)


def describe_time_left(job: Job, seconds: float | None) -> list[str]:
    return [f"{_roughly(job, seconds)} left"] if seconds else []


def _roughly(job: Job, seconds: float) -> str:
    stops_early = any(run.spec.patience for run in missing_runs(job))
    return f"{'up to ' * stops_early}about {duration(seconds)}"


def sweep_remarks(graph: Graph, chosen: RunSpec, resolved: Sequence[RunSpec]) -> list[str]:
    """For every model in the sweep, each remark once."""
    models = {spec.model: spec for spec in resolved}.values()
    remarks = [curvature_remark(spec) for spec in models if spec.curvature != 0]
    remarks += [*graph.notes, *(remark for spec in models for remark in task_remarks(graph, spec))]
    if changed := chosen.model_dump(exclude_unset=True, exclude=_NOT_OF_A_PRESET):
        listed = (f"{name.replace('_', ' ')} {written(value)}" for name, value in changed.items())
        remarks.append(f"Changed from the {chosen.preset} preset: {', '.join(listed)}.")
    return list(dict.fromkeys(remarks))
