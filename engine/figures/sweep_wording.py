"""What is said of a sweep: its cost, its scores, and what they rest on."""

from collections import Counter
from collections.abc import Sequence

from engine.analysis.metrics import METRICS
from engine.figures.wording import curvature_remark, describe, number, task_remarks
from engine.graphs.graph import Graph
from engine.models import MODELS
from engine.runs.curves import AXES, OF_THE_EMBEDDING, Curve
from engine.runs.estimate import missing_runs
from engine.runs.job import Job
from engine.runs.sweeps import written
from engine.spec import RunSpec

AXIS_NAMES = {"noise": "Noise", "gamma": "γ", "dim": "dim"}
_NEGLIGIBLE = 1e-4
_NEEDS = {"direction": "one-way arcs", "stress": "targets above zero"}
_NOT_OF_A_PRESET = {*AXES, "task", "scale", "preset", "seed", "control"}


def roughly(seconds: float, *, stops_early: bool) -> str:
    return f"{'up to ' * stops_early}about {duration(seconds)}"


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
    return roughly(seconds, stops_early=any(run.spec.patience for run in missing_runs(job)))


def curve_summary(curve: Curve) -> str:
    """The best point of a finished sweep, beside its flat twin and the best constant."""
    best, metric = curve.best, METRICS[curve.metric]
    if not curve.winners:
        if all(seed.status == "done" for point in curve.points for seed in point.seeds):
            needs = _NEEDS.get(curve.metric, "features")
            return f"{metric.name} is undefined here: it needs a graph with {needs}."
        return "Most seeds diverged at every curvature. Try a lower learning rate."
    if best is None:
        wins = Counter(map(describe, curve.winners)).most_common()
        told = "; ".join(f"{name} ({count} of them)" for name, count in wins)
        along = " and ".join(curve.varied).replace("gamma", "γ")
        return f"Best on validation, of {len(curve.winners)} values of {along}: {told}."
    which = f"c = {number(best.curvature)}"
    if len({(point.model.removesuffix("-flat"), point.dim) for point in curve.points}) > 1:
        which = f"{MODELS[best.model].title}, dim {best.dim}, {which}"
    rivals = [
        f"{number(point.test)} when flat"
        for point in curve.points
        if point is not best
        and point.test is not None
        and (point.curvature, point.dim) == (0, best.dim)
        and point.model in (best.model, MODELS[best.model].flat_twin)
    ]
    flat = [p.val for p in curve.points if p.curvature == 0 and p.val is not None]
    gaps = [metric.sign * (val - (best.val or 0)) for val in flat]
    tie = " Flat space does as well." * (best.curvature != 0 and min(gaps, default=1) < _NEGLIGIBLE)
    if curve.constant is not None:
        rivals.append(f"{number(curve.constant)} for the best constant")
    if curve.by_degree is not None:
        rivals.append(f"{number(curve.by_degree)} for degrees alone")
    against = f", against {' and '.join(rivals)}" if rivals else ""
    if curve.metric in OF_THE_EMBEDDING:
        return f"Lowest median {metric.name.lower()}: {number(best.test)} at {which}{against}.{tie}"
    return (
        f"Best on validation: {which}. Its median test {metric.name} is {number(best.test)}"
        f"{against}.{tie}"
    )


def curve_rows(curve: Curve) -> list[dict[str, str]]:
    label = METRICS[curve.metric].label
    return [
        {
            **{AXIS_NAMES[name]: number(getattr(point, name)) for name in curve.varied},
            "c": number(point.curvature),
            "Model": point.model,
            "dim": str(point.dim),
            **(
                {label: number(point.test)}
                if curve.metric in OF_THE_EMBEDDING
                else {f"Validation {label}": number(point.val), f"Test {label}": number(point.test)}
            ),
            "Each seed": ", ".join(
                "diverged" if seed.status == "diverged" else number(seed.test)
                for seed in point.seeds
            ),
            "Note": ", ".join(
                ["best"] * (point in curve.winners) + ["at limit"] * point.limit_decides
            ),
        }
        for point in curve.points
    ]


def sweep_remarks(graph: Graph, chosen: RunSpec, resolved: Sequence[RunSpec]) -> list[str]:
    """For every model in the sweep, each remark once."""
    models = {spec.model: spec for spec in resolved}.values()
    remarks = [curvature_remark(spec) for spec in models if spec.curvature != 0]
    remarks += [*graph.notes, *(remark for spec in models for remark in task_remarks(graph, spec))]
    if changed := chosen.model_dump(exclude_unset=True, exclude=_NOT_OF_A_PRESET):
        listed = (f"{name.replace('_', ' ')} {written(value)}" for name, value in changed.items())
        remarks.append(f"Changed from the {chosen.preset} preset: {', '.join(listed)}.")
    return list(dict.fromkeys(remarks))
