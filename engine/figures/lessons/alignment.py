"""Geometry-task alignment: one tree, and four things to predict on it."""

from collections.abc import Sequence

from engine.analysis.metrics import METRICS
from engine.analysis.paired import CONFIDENCE
from engine.figures import palette
from engine.figures.lessons.explanation import Explanation
from engine.figures.morph.disks import Chart, Exhibit, Level, Series, aligned_disks, disk_of
from engine.runs.progress import RunProgress
from engine.studies.comparison import CONSTANT, OURS, TWIN, Comparison
from engine.studies.lessons import TARGETS, Target

_COUNTS = ("none", "one", "two", "more", "more")
_NEEDS = {
    "distances": "To predict distances, the points must keep the whole tree's shape.",
    "depths": "Depth needs only one direction, and each level may gather in one spot.",
    "branches": "To tell branches apart, a clump for each will do.",
    "shuffled": "Shuffled distances owe nothing to the tree, so there is no shape to keep.",
}
_RULINGS = {
    "helps": "the curved model is ahead",
    "does not help": "curvature does not help",
    "cannot tell": "there is no clear gain",
}


def exhibit(runs: Sequence[RunProgress], name: str, nodes: int) -> Exhibit:
    series = []
    for curved, title, colour in [(True, "curved", palette.CURVED), (False, "flat", palette.FLAT)]:
        shares = [_shares(_runs_of(runs, t, curved=curved), t) for t in TARGETS.values()]
        series.append(Series.of_seeds(title, colour, shares))
    part = "Test" if all(run.result for run in runs) else "Validation"
    chart = Chart(
        f"{part} error, as a share of the best constant's",
        "What is predicted",
        [target.title for target in TARGETS.values()],
        list(TARGETS).index(name),
        "Error ↓",
        min(max(1.2, *(1.1 * line.highest for line in series)), 2),
        series,
        joined=False,
        level=Level("best constant", 1),
    )
    twins = [_runs_of(runs, TARGETS[name], curved=curved)[0] for curved in (True, False)]
    if name != "depths":
        return Exhibit(aligned_disks(twins, nodes), [chart])
    # Nothing keeps these points off the rim, where the disk would show one dot.
    tangent = {"curvature": 0, "remarks": ["In the tangent space, which the head reads"]}
    return Exhibit([disk_of(run, nodes, run.points) | tangent for run in twins], [chart], "depth")


def explanation(runs: Sequence[RunProgress], name: str) -> Explanation:
    """Each target is judged as a verdict judges it."""
    found = {key: _comparison(runs, target) for key, target in TARGETS.items()}
    helped = [key for key, comparison in found.items() if comparison.answer == "helps"]
    shown, metric = found[name], METRICS[TARGETS[name].metric]
    gain = shown.gains[TWIN]
    opening = f"Curvature clearly helps with **{' and '.join(helped) or 'none'}**."
    if "distances" in helped and not {"branches", "shuffled"} & set(helped):
        opening += " A tree is not enough: the target must need its shape."
    else:
        opening += " Theory expects a gain only where the target needs the tree's shape."
    text = f"{opening} {_NEEDS[name]} Over {shown.seeds} seeds, {_RULINGS[shown.answer]}."
    if name == "depths" and name not in helped:
        text += " The microscope paper does find a gain on depths."
    first, second = (round(shown.mean(side), 4) for side in (TWIN, OURS)[:: metric.sign])
    difference = " - ".join([r"\text{flat}", r"\text{curved}"][:: metric.sign])
    interval = rf"{{{gain.low:z.4f}}} \text{{ to }} {{{gain.high:z.4f}}}"
    rows = [
        rf"\text{{{metric.name}: }} {difference}",
        f"= {first:.4f} - {second:.4f} = {first - second:z.4f}",
        rf"\text{{{CONFIDENCE * 100:g}\% interval: }} {interval}",
    ]
    formula = r"\begin{gathered}" + r"\\".join(rows) + r"\end{gathered}"
    return Explanation(_COUNTS[len(helped)], text, formula)


def _runs_of(runs: Sequence[RunProgress], target: Target, *, curved: bool) -> list[RunProgress]:
    wanted = (target.spec.task, target.spec.control, curved)
    return [
        run for run in runs if (run.spec.task, run.spec.control, run.spec.curvature != 0) == wanted
    ]


def _shares(runs: Sequence[RunProgress], target: Target) -> list[float]:
    """Of the best constant's error. That of a score such as accuracy is what it lacks of 1."""
    perfect = int(METRICS[target.metric].sign < 0)
    fits = [run.frames[-1].fit for run in runs if run.frames]
    errors = ((f.scores[target.metric] or 0, f.constant[target.metric]) for f in fits)
    return [
        (own - perfect) / (constant - perfect) for own, constant in errors if constant != perfect
    ]


def _comparison(runs: Sequence[RunProgress], target: Target) -> Comparison:
    ours, twins = (
        [run.frames[-1].fit for run in _runs_of(runs, target, curved=curved)]
        for curved in (True, False)
    )
    scores = {
        OURS: [fit.scores[target.metric] or 0 for fit in ours],
        TWIN: [fit.scores[target.metric] or 0 for fit in twins],
        CONSTANT: [fit.constant[target.metric] for fit in ours],
    }
    return Comparison(target.spec, target.metric, scores)
