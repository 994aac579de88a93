"""Each factor of the microscope paper's theory beside MAE, against curvature."""

import math
import statistics
from collections.abc import Sequence
from typing import Any, NamedTuple

import plotly.graph_objects as go
from plotly.subplots import make_subplots

from engine.analysis.metrics import METRICS, ROBUST
from engine.errors import InputError
from engine.figures import palette
from engine.figures.sweep_charts import curvature_places, line_style
from engine.figures.sweep_plot import curvature_label
from engine.figures.theory_wording import figure_text
from engine.results import Scores
from engine.runs.curves import curvature_order
from engine.runs.theory import ScoresByCurvature

PANELS = {
    "mae": "Test MAE",
    "model_distortion": "Model distortion β/α",
    "alpha": "Lower bound α",
    "beta": "Upper bound β",
    "distortion": "Distortion δ",
    "contraction": "Contraction δ<sub>c</sub>",
    "expansion": "Expansion δ<sub>e</sub>",
    "rho": "Alignment ρ",
    "eta": "Outermost point √c·η",
    "room": "Room at the rim 1 − cη²",
    "xi": "Least chord ξ",
    "zeta": "Greatest chord ζ",
}
_LINEAR = ("mae", "eta", "zeta")
_BOUND = "model_distortion_bound"
_ROW_HEIGHT, _ROW_GAP, _LEGEND_HEIGHT = 185, 65, 60
"""In pixels."""
_BESIDE = 0.025
"""Of a panel's width, between a median and its seeds."""
_MOST_TICKS = 4
_LABEL_SHARE = 0.07
"""Of the figure's width, for the name of a curvature."""


class _Mark(NamedTuple):
    curvature: float | str
    value: float
    seed: int | None = None
    """None for the median."""


def factors_figure(
    table: ScoresByCurvature,
    names: Sequence[str] = tuple(PANELS),
    *,
    robust: bool = False,
    columns: int = 4,
) -> go.Figure:
    """A panel for each of `names` that every run has, with the median and each seed.

    `table` is as `theory_by_curvature` gives it. With `robust`, the robust figures are drawn.
    """
    if unknown := [name for name in names if name not in PANELS]:
        raise InputError(f"The panels are {', '.join(PANELS)}, not {unknown[0]!r:.60}.")
    table = {c: {seed: _with_room(s) for seed, s in seeds.items()} for c, seeds in table.items()}
    runs = [scores for seeds in table.values() for scores in seeds.values()]
    shown = [name for name in names if runs and all(name in scores for scores in runs)]
    if not shown:
        raise InputError(f"These runs have none of {', '.join(names)}.")
    columns = min(columns, len(shown))
    rows = -(-len(shown) // columns)
    figure = make_subplots(
        rows,
        columns,
        subplot_titles=[f"{PANELS[n]} {'↑' if n == 'room' else METRICS[n].better}" for n in shown],
        vertical_spacing=_ROW_GAP / (rows * _ROW_HEIGHT),
        horizontal_spacing=0.06,
    )
    places, traces, layout = curvature_places(sorted(table, key=curvature_order)), [], {}
    for index, name in enumerate(shown):
        panel = _Panel(table, places, name, ROBUST * (robust and name != "mae"))
        traces += [t | {"xaxis": f"x{index + 1}", "yaxis": f"y{index + 1}"} for t in panel.traces()]
        lowest = index + columns >= len(shown)
        layout[f"xaxis{index + 1}"] = _across(places, columns) | {"title": "Curvature c" * lowest}
        layout[f"yaxis{index + 1}"] = panel.axis()
    firsts = {trace["name"]: trace for trace in reversed(traces)}
    figure.add_traces([t | {"showlegend": firsts[t["name"]] is t} for t in traces])
    return figure.update_annotations(font_size=14).update_layout(
        layout,
        legend={"orientation": "h", "yref": "container", "y": 1, "yanchor": "top"},
        margin={"t": _LEGEND_HEIGHT, "b": 10, "l": 10, "r": 10},
        height=rows * _ROW_HEIGHT + _LEGEND_HEIGHT,
        hovermode="closest",
    )


class _Panel:
    """What its axis cannot hold, infinity or a logarithm's zero, sits on its edge as a triangle."""

    def __init__(
        self, table: ScoresByCurvature, places: dict[Any, float], name: str, ending: str
    ) -> None:
        self._places, self._log = places, name not in _LINEAR
        self._seeds, self._medians = _marks(table, places, name + ending)
        self._bounds = _marks(table, places, _BOUND + ending)[1] * (name == "model_distortion")
        self._name = name
        held = [m.value for m in self._seeds + self._bounds if self._holds(m)] or [1.0]
        if self._log:
            room = max((max(held) / min(held)) ** 0.12, 1.3)
            self._low, self._high = min(held) / room, max(held) * room
        else:
            self._low, self._high = 0.0, 1.1 * (1 if name == "eta" else max(held) or 1)

    def axis(self) -> dict[str, Any]:
        ends = [self._low, self._high]
        if not self._log:
            return {"range": ends, "nticks": _MOST_TICKS}
        low, high = map(math.log10, ends)
        ticks: dict[str, Any] = {}
        if high - low > 2:
            ticks["dtick"] = math.ceil((high - low) / _MOST_TICKS)
        elif high - low > 1:  # Plotly would label every digit, one over another.
            ticks["dtick"] = "D2"
        look = {"exponentformat": "power", "minorloglabels": "complete", "nticks": _MOST_TICKS}
        return {"type": "log", "range": [low, high], **look, **ticks}

    def traces(self) -> list[dict[str, Any]]:
        flat = [m for m in self._medians if m.curvature == 0]
        learned = [m for m in self._medians if m.curvature == "learn"]
        fixed = [m for m in self._medians if m not in flat + learned]
        bounds = [m for m in self._bounds if m.curvature not in (0, "learn")]
        dashes = {"color": palette.ACCENT, "width": 2, "dash": "dash"}
        beyond = [m for m in self._seeds + self._medians if not self._holds(m)]
        triangles = {
            "symbol": ["triangle-up" if m.value else "triangle-down" for m in beyond],
            "size": [12 if m.seed is None else 7 for m in beyond],
            "color": _colours(beyond),
        }
        dots = {"color": _colours(self._seeds), "size": 6, "opacity": 0.4}
        traces = [
            self._trace("Median", fixed, **line_style(palette.CURVED)),
            self._trace("Flat (c = 0)", flat, marker=_symbol("diamond", palette.FLAT)),
            self._trace("Learned c", learned, marker=_symbol("star", palette.CURVED)),
            self._trace("Each seed", self._seeds, marker=dots),
            self._trace("Proposition 4.5's bound", bounds, mode="lines", line=dashes),
            self._trace("Infinite, or zero", beyond, marker=triangles)
            | {"y": [self._high if m.value else self._low for m in beyond]},
        ]
        return [trace for trace in traces if any(y is not None for y in trace["y"])]

    def _holds(self, mark: _Mark) -> bool:
        return math.isfinite(mark.value) and (mark.value > 0 or not self._log)

    def _trace(self, name: str, marks: list[_Mark], **style: Any) -> dict[str, Any]:
        shift = _BESIDE * (max(self._places.values()) - min(self._places.values()) or 2)
        return {
            "type": "scatter",
            "name": name,
            "legendgroup": name,
            "mode": "markers",
            "x": [self._places[m.curvature] + shift * (m.seed is not None) for m in marks],
            "y": [m.value if self._holds(m) else None for m in marks],
            "hovertext": [self._hover(m) for m in marks],
            "hoverinfo": "text",
            "cliponaxis": False,
        } | style

    def _hover(self, mark: _Mark) -> str:
        which = "median" if mark.seed is None else f"seed {mark.seed}"
        return f"{curvature_label(mark.curvature)}, {which}: {figure_text(self._name, mark.value)}"


def _with_room(scores: Scores) -> Scores:
    """η is soon all but 1, and what is left of the way to the rim is what the bound divides by."""
    etas = {ending: scores.get(f"eta{ending}") for ending in ("", ROBUST)}
    return scores | {f"room{end}": 1 - eta**2 for end, eta in etas.items() if eta is not None}


def _marks(
    table: ScoresByCurvature, places: dict[Any, float], key: str
) -> tuple[list[_Mark], list[_Mark]]:
    """Each seed's, and the medians."""
    seeds = [
        _Mark(c, value, seed)
        for c in places
        for seed, scores in table[c].items()
        if (value := scores.get(key)) is not None
    ]
    values = {c: [mark.value for mark in seeds if mark.curvature == c] for c in places}
    return seeds, [_Mark(c, statistics.median(some)) for c, some in values.items() if some]


def _across(places: dict[Any, float], columns: int) -> dict[str, Any]:
    """A panel is narrow, so only curvatures that are well apart are named."""
    span = max(places.values()) - min(places.values()) or 2
    named: dict[Any, float] = {}
    for c, x in places.items():
        if x - max(named.values(), default=-math.inf) >= span * _LABEL_SHARE * columns:
            named[c] = x
    ends = [min(places.values()) - 0.06 * span, max(places.values()) + 0.08 * span]
    ticks = {"tickvals": list(named.values()), "ticktext": list(map(curvature_label, named))}
    return {"range": ends, "zeroline": False, "tickangle": 0, **ticks}


def _colours(marks: list[_Mark]) -> list[str]:
    return [palette.series_colour(mark.curvature) for mark in marks]


def _symbol(symbol: str, colour: str) -> dict[str, Any]:
    return {"symbol": symbol, "color": colour, "size": 12}
