"""Tree against grid, and how dimension closes the gap between curved and flat space."""

from collections.abc import Mapping, Sequence

from engine.figures import palette
from engine.figures.lessons.explanation import Explanation
from engine.figures.morph.disks import Chart, Exhibit, Series, aligned_disks
from engine.runs.curves import Curve
from engine.runs.progress import RunProgress
from engine.studies.comparison import SHARE_OF_TWIN
from engine.studies.lessons import DIMS

Runs = Mapping[str, Sequence[RunProgress]]
"""On the `tree` and on the `grid`."""
_MARKED_CHANGE = 1.5
_SPACES = {1: ("curved", palette.CURVED), 0: ("flat", palette.FLAT)}


def exhibit(runs: Runs, graph: str, dim: int, nodes: int) -> Exhibit:
    first = [run for run in runs[graph] if run.spec.seed == 0]
    disks = zip(first, aligned_disks(first, nodes), strict=True)
    curves = {name: Curve.of(own, "stress") for name, own in runs.items()}
    lines = {name: _lines(curve) for name, curve in curves.items()}
    # The first epochs on one graph must not squash what has been found on the other.
    scaled = [name for name, curve in curves.items() if curve.finished] or curves
    top = 1.1 * max(line.highest for name in scaled for line in lines[name][0]) or 1
    charts = [
        Chart(name.title(), "Dimension", list(map(str, DIMS)), DIMS.index(dim), up, top, pair)
        for name, (pair, up) in lines.items()
    ]
    return Exhibit([disk for run, disk in disks if run.spec.dim == dim], charts)


def _lines(curve: Curve) -> tuple[list[Series], str]:
    part = "test" if curve.finished else "val"
    lines = [Series.of(*look, curve.where(curvature=c).points, part) for c, look in _SPACES.items()]
    return lines, "Test stress ↓" if curve.finished else "Validation stress ↓"


def explanation(runs: Runs, graph: str, dim: int) -> Explanation:
    curves = {name: Curve.of(own, "stress") for name, own in runs.items()}

    def stresses(name: str, dim: int) -> tuple[float, float]:
        curved, flat = (curves[name].where(dim=dim, curvature=c).points[0].test for c in _SPACES)
        return round(curved or 0, 3), round(flat or 0, 3)  # As shown, so that the sums add up.

    def lead(name: str, dim: int) -> str:
        curved, flat = stresses(name, dim)
        if abs(flat - curved) <= SHARE_OF_TWIN * flat:
            return "neither leads"
        return f"{'curved' if curved < flat else 'flat'} leads by **{abs(flat - curved):.3f}**"

    low, high = DIMS[0], DIMS[-1]
    first, last = (flat - curved for curved, flat in (stresses("tree", d) for d in (low, high)))
    answer = change_of(first, last)
    why = "Each dimension gives flat space more room for branches."
    if first <= 0 or answer in ("stays", "widens"):
        why = "Theory has flat space start behind and catch up; these runs do not."
    text = (
        f"On the tree, {lead('tree', low)} in the plane, and {lead('tree', high)} in {high} "
        f"dimensions. {why} A grid is flat by nature: there {lead('grid', low)} in the plane, and "
        f"{lead('grid', high)} in {high}. "
        "The error is stress: the mean squared relative error in distance."
    )
    curved, flat = stresses(graph, dim)
    formula = (
        rf"\begin{{gathered}}\text{{gap}}_{{\text{{{graph}}},\,{dim}}} = "
        r"\text{flat} - \text{curved} \\ "
        rf"= {flat:.3f} - {curved:.3f} = {flat - curved:z.3f}\end{{gathered}}"
    )
    return Explanation(answer, text, formula)


def change_of(first: float, last: float) -> str:
    """What has become of a gap: it `turns` round, `narrows`, `widens` or `stays`."""
    if first * last < 0:
        return "turns"
    if abs(first) > _MARKED_CHANGE * abs(last):
        return "narrows"
    return "widens" if abs(last) > _MARKED_CHANGE * abs(first) else "stays"
