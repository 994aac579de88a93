"""Finding one's way in a sweep: which run to look at, and where to look closer."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from engine.analysis.metrics import METRICS
from engine.geometry import MAX_CURVATURE, MIN_CURVATURE
from engine.runs.curves import AXES, CONDITIONS, Curve, CurvePoint, curvature_order, place_of
from engine.runs.progress import RunProgress

_STEP_OUTWARDS = 3
_CLOSEST = 1.05
"""The ratio below which two curvatures are not worth telling apart."""


class Pick(NamedTuple):
    """One run of a sweep."""

    point: CurvePoint
    seed: int


def pick_run(curve: Curve, wishes: Mapping[str, Any]) -> Pick:
    """The run at the wished values of the `AXES` and `seed`. What the sweep lacks is passed over.

    Otherwise it is the best point on validation, at its median seed. Only c follows the leader
    during training, or the charts would hop from one model or dimension to another.
    """
    finished = curve.finished
    for axis in AXES:
        values = curve.values(axis)
        if wishes.get(axis) in values:
            curve = curve.where(**{axis: wishes[axis]})
        elif axis in CONDITIONS or (axis != "curvature" and not finished):
            curve = curve.where(**{axis: values[0]})
    point = curve.best or curve.points[0]
    wished = any(seed.seed == wishes.get("seed") for seed in point.seeds)
    return Pick(point, wishes["seed"] if wished else _typical_seed(point))


def _typical_seed(point: CurvePoint) -> int:
    sound = [seed for seed in point.seeds if seed.status != "diverged"] or point.seeds
    if not point.finished:
        return sound[0].seed
    ranked = sorted(sound, key=lambda seed: METRICS[point.metric].sign * (seed.val or 0))
    return ranked[min(len(point.seeds) // 2, len(ranked) - 1)].seed


def along_curvature(runs: Sequence[RunProgress], pick: Pick) -> list[RunProgress]:
    """The runs that differ from the picked one in c alone, flat first."""
    found = [
        run
        for run in runs
        if run.spec.seed == pick.seed
        and place_of(run.spec) | {"curvature": pick.point.curvature} == pick.point.place
    ]
    return sorted(found, key=lambda run: curvature_order(run.spec.curvature))


def refined_curvatures(curve: Curve) -> list[float | str]:
    """The curve's curvatures, and one more on each side of the best on validation.

    They lie halfway to its neighbours on a log scale, or a factor of three past an end. Each model,
    dimension, noise and γ in the curve has its own best, so narrow it first with `where`.
    """
    known = curve.values("curvature")
    lines: dict[tuple, list[CurvePoint]] = {}
    for point in curve.points:
        if point.curvature != "learn":
            lines.setdefault(tuple((point.place | {"curvature": 0}).values()), []).append(point)
    for points in lines.values():
        best = Curve(curve.metric, tuple(points), None).best
        curved = sorted(float(point.curvature) for point in points if point.curvature)
        if best is not None and curved:
            known += _around(float(best.curvature), curved)
    return sorted(set(known), key=curvature_order)


def _around(best: float, curved: list[float]) -> list[float]:
    if not best:
        wanted = [curved[0] / _STEP_OUTWARDS]
    else:
        padded = [curved[0] / _STEP_OUTWARDS**2, *curved, curved[-1] * _STEP_OUTWARDS**2]
        at = curved.index(best)
        wanted = [math.sqrt(best * neighbour) for neighbour in (padded[at], padded[at + 2])]
    rounded = (float(f"{min(max(c, MIN_CURVATURE), MAX_CURVATURE):.2g}") for c in wanted)
    return [c for c in rounded if all(max(c / old, old / c) >= _CLOSEST for old in curved)]
