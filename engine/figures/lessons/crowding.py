"""Too much curvature: a linear head on ball coordinates, as the nodes crowd at the rim."""

import math
import statistics
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import torch

from engine.figures import palette
from engine.figures.lessons.explanation import Explanation
from engine.figures.morph.disks import Chart, Exhibit, Level, Series, disk_of
from engine.figures.sweep_plot import curvature_label
from engine.figures.wording import number
from engine.geometry.space import Space
from engine.results import RunResult
from engine.runs.curves import Curve
from engine.runs.exploring import pick_run
from engine.runs.progress import RunProgress
from engine.studies.comparison import minimum_effect
from engine.studies.lessons import CURVATURES, HEADS

_COLOURS = dict(zip(HEADS, palette.CURVED_SERIES, strict=False))
_LINE_POINTS = 33
_CROWDED, _FEW_DIGITS = 0.9, 0.01
_SHAPES = {
    (False, False): "level",
    (False, True): "rises",
    (True, False): "falls",
    (True, True): "dips",
}
"""By whether the error falls from flat space to its best, and whether it rises from there."""


def exhibit(runs: Sequence[RunProgress], head: str, c: float, depths: np.ndarray) -> Exhibit:
    """One run in the ball and in the tangent space, over the heads up to this one."""
    run = _typical(runs, head, c)
    disk = partial(disk_of, run, len(depths))
    views = {
        "ball": disk(None if run.points is None else _within_limit(run).T.numpy())
        | {"title": f"In the ball, c = {number(c)}" if c else "Flat: no rim", "wholeRim": True},
        "tangent": disk(run.points) | {"title": "In the tangent space", "curvature": 0},
    }
    reads = "The head reads this" + "; dashes mark its answers" * bool(run.result)
    same = f"The same points, of seed {run.spec.seed}; colour is depth"
    for name, view in views.items():
        view |= {"colour": _COLOURS[head], "remarks": [reads if name == head else same]}
    if run.result:
        views[head]["lines"] = _lines(run.result, int(depths.max()))
    return Exhibit(list(views.values()), _charts(runs, HEADS[: HEADS.index(head) + 1], c), "depth")


def _charts(runs: Sequence[RunProgress], heads: Sequence[str], c: float) -> list[Chart]:
    finished, errors, crowds = all(run.result for run in runs), [], []
    for head in heads:
        curve, look = _curve(runs, head), (f"{head} head", _COLOURS[head])
        errors.append(Series.of(*look, curve.points, "test" if finished else "val"))
        crowds.append(Series.of_seeds(*look, [_crowding(runs, head, each) for each in CURVATURES]))
    across = "Curvature c", list(map(curvature_label, CURVATURES)), CURVATURES.index(c)
    constant = curve.constant or 1
    top = 1.1 * max(constant, *(line.highest for line in errors))
    up = f"{'Test' if finished else 'Validation'} MAE ↓"
    return [
        Chart("Error in hops", *across, up, top, errors, level=Level("best constant", constant)),
        Chart("Crowding", *across, "Way to the rim", 1.15, crowds, level=Level("the rim", 1)),
    ]


def explanation(runs: Sequence[RunProgress], head: str, c: float) -> Explanation:
    most = CURVATURES[-1]
    ball, tangent = (_curve(runs, name) for name in HEADS)
    flat, best, last, spared = (
        (point.test if point else None) or 0
        for point in (ball.points[0], ball.best, ball.points[-1], tangent.points[-1])
    )
    least = minimum_effect("mae", flat, ball.constant or 0)
    answer = _SHAPES[best < flat - least, last > best + least]
    ways = {each: statistics.median(_crowding(runs, "ball", each)) for each in CURVATURES}
    crowded = [each for each, way in ways.items() if way > _CROWDED]
    text = "The ball head's nodes never crowd at the rim."
    if crowded:
        text = (
            f"The ball head's nodes crowd at the rim from c\xa0=\xa0{crowded[0]:g}. Only angles "
            "are left to read, and the rim shrinks as 1/√c."
        )
    text += f" The error goes from **{flat:.3f}** when flat to **{last:.3f}** at c\xa0=\xa0{most}"
    text += "." if last > best + least else ", so these runs show no price for curvature."
    fares = "has no rim, and ends at" if spared < last - least else "fares no better, at"
    run = _typical(runs, head, c)
    held = ", at the radius limit" * bool(run.frames[-1].share_at_limit)
    text += (
        f" The tangent head {fares} **{spared:.3f}**.\n\nA step at the outermost node (η{held}) "
        "looks this share of its size at the centre:"
    )
    room = 1 - float(way_to_rim(run).max()) ** 2
    digits, power = f"{room:.1e}".split("e")
    formula = rf"1 - c\eta^2 = 1 - {1 - room:.3f} = {room:.3f}"
    if room < _FEW_DIGITS:
        formula = rf"1 - c\eta^2 = {digits} \times 10^{{{int(power)}}}"
    return Explanation(answer, text, formula)


def way_to_rim(run: RunProgress) -> np.ndarray:
    """√c·‖z‖ for each node's ball coordinates z: 0 at the centre, and 1 at the rim."""
    c = float(run.spec.curvature)
    return math.sqrt(c) * np.linalg.norm(Space(c).to_ball(_within_limit(run)).numpy(), axis=0)


def _within_limit(run: RunProgress) -> torch.Tensor:
    return Space(float(run.spec.curvature)).clip(torch.tensor(np.asarray(run.points).T))


def level_line(result: RunResult, answer: float) -> np.ndarray:
    """Where the head gives this answer, in the disk coordinates of the view that it reads."""
    weights = result.weights["task.head.linear.weight"][0].astype(np.float64)
    bias, size = result.weights["task.head.linear.bias"].item(), np.linalg.norm(weights)
    in_ball = result.spec.head == "ball" and result.curvature
    # Flat disk coordinates are half of normal ones, and so is what a head reads of them.
    reach = result.curvature**-0.5 if in_ball else np.linalg.norm(result.points, axis=1).max() / 2
    if abs(answer - bias) >= reach * size:
        return np.empty((0, 2))
    normal, offset = weights / size, (answer - bias) / size
    along = np.linspace(-1, 1, _LINE_POINTS) * math.sqrt(reach**2 - offset**2)
    return offset * normal + np.outer(along, [-normal[1], normal[0]])


def _lines(result: RunResult, deepest: int) -> list[dict[str, Any]]:
    shades = palette.SEQUENTIAL
    return [
        {
            "points": line.tolist(),
            "label": str(depth),
            "colour": shades[round(depth / deepest * (len(shades) - 1))],
        }
        for depth in range(1, deepest + 1)
        if len(line := level_line(result, depth))
    ]


def _runs_at(runs: Sequence[RunProgress], head: str, c: float) -> list[RunProgress]:
    return [run for run in runs if (run.spec.head, run.spec.curvature) == (head, c)]


def _typical(runs: Sequence[RunProgress], head: str, c: float) -> RunProgress:
    """The median seed on validation data, once all have ended."""
    seed = pick_run(_curve(runs, head), {"curvature": c}).seed
    return next(run for run in _runs_at(runs, head, c) if run.spec.seed == seed)


def _curve(runs: Sequence[RunProgress], head: str) -> Curve:
    return Curve.of([run for run in runs if run.spec.head == head], "mae")


def _crowding(runs: Sequence[RunProgress], head: str, c: float) -> list[float]:
    """Each seed's mean way to the rim."""
    begun = (run for run in _runs_at(runs, head, c) if run.points is not None)
    return [float(way_to_rim(run).mean()) for run in begun]
