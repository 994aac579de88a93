"""The charts that a sweep's axes allow, and the one way to draw any of them."""

import math
from typing import NamedTuple

import plotly.graph_objects as go

from engine.errors import InputError
from engine.figures.sweep_charts import curvature_chart, trend_chart
from engine.figures.sweep_heat_map import heat_map
from engine.figures.sweep_plot import Plot
from engine.runs.curves import CONDITIONS, Curve
from engine.runs.exploring import Pick, pick_run


class View(NamedTuple):
    title: str
    across: tuple[str, ...]


VIEWS = {
    "curvature": View("Curvature", ("curvature",)),
    "dim": View("Dimension", ("dim",)),
    "heat-map": View("Heat map", ("curvature", "dim")),
    "noise": View("Noise", ("noise",)),
    "gamma": View("γ", ("gamma",)),
    "model": View("Model", ("model",)),
}


def views_of(curve: Curve) -> list[str]:
    """Those whose axes take several values."""
    return [view for view in VIEWS if min(_counts(curve, view)) > 1] or ["curvature"]


def first_view(curve: Curve) -> str:
    """The one that shows most. A lone c and its flat twin read better as lines than as cells."""
    paired = len(curve.values("curvature")) <= 2
    views = [v for v in views_of(curve) if not (paired and "curvature" in VIEWS[v].across)]
    return max(views or ["curvature"], key=lambda view: math.prod(_counts(curve, view)))


def held_axes(curve: Curve, view: str) -> list[str]:
    """The swept axes that this view has no room for, and so shows at one value."""
    others = (axis for axis in ("dim", *CONDITIONS) if axis not in VIEWS[view].across)
    return [axis for axis in others if len(curve.values(axis)) > 1]


def shown_part(curve: Curve, view: str, pick: Pick) -> Curve:
    return curve.where(**{axis: pick.point.place[axis] for axis in held_axes(curve, view)})


def sweep_figure(curve: Curve, view: str | None = None, pick: Pick | None = None) -> go.Figure:
    """One of the `VIEWS`, on validation data until every run has ended and then on test data.

    An axis that the view has no room for is held where `pick` is, and the title says so if there is
    none. `curve.where` chooses otherwise.
    """
    view = view or first_view(curve)
    if view not in VIEWS:
        raise InputError(f"view must be one of {', '.join(VIEWS)}, not {view!r:.60}.")
    held = pick or pick_run(curve, {})
    plot = Plot(shown_part(curve, view, held), "test" if curve.finished else "val", pick)
    draw = {"curvature": curvature_chart, "heat-map": heat_map}.get(view)
    figure = draw(plot) if draw else trend_chart(plot, view)
    if pick is None and (axes := held_axes(curve, view)):
        at = ", ".join(f"{axis} = {held.point.place[axis]:g}" for axis in axes)
        figure.update_layout(title_text=f"At {at}", margin_t=50)
    return figure


def _counts(curve: Curve, view: str) -> list[int]:
    return [len(curve.values(axis)) for axis in VIEWS[view].across]
