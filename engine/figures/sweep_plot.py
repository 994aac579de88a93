"""What a sweep's charts share: marks that name their runs, colours, and the frame."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import plotly.graph_objects as go

from engine.analysis.metrics import METRICS
from engine.figures import palette
from engine.figures.wording import describe, number
from engine.models import MODELS
from engine.runs.curves import AXES, OF_THE_EMBEDDING, Curve, CurvePoint, SeedScore
from engine.runs.exploring import Pick

CLICKED = (*AXES, "seed")
"""What a mark's `customdata` holds. A median has no seed."""
_WARM = ("#d55e00", "#e69f00", "#a39a16")
_STRIP = 0.93
"""Diverged runs have no score, so they sit in a strip above this share of the height."""


class Mark(NamedTuple):
    x: float
    point: CurvePoint
    seed: SeedScore | None = None
    """None for the median."""


def model_colours(model: str, *, alone: bool) -> tuple[str, str]:
    """Of its curved and its flat runs. Among others, a model has the same one in every sweep."""
    if alone:
        return palette.CURVED, palette.FLAT
    twins = {kind.flat_twin for kind in MODELS.values()}
    curved = MODELS[model].curved
    alike = [name for name, kind in MODELS.items() if kind.curved == curved and name not in twins]
    colours = palette.CURVED_SERIES if curved else _WARM
    colour = colours[alike.index(model) % len(colours)]
    return colour, colour


def curvature_label(c: float | str) -> str:
    return {0: "flat", "learn": "learned"}.get(c) or number(c)


class Plot:
    """Gathers plain traces, since Plotly is slow to change a figure that exists."""

    def __init__(self, curve: Curve, part: str, pick: Pick | None) -> None:
        self.curve, self.part, self.pick = curve, part, pick
        self.traces: list[dict[str, Any]] = []

    @property
    def score_title(self) -> str:
        curve = self.curve
        data = {"val": "Validation ", "test": "Test "}[self.part]
        data *= curve.metric not in OF_THE_EMBEDDING
        return f"{data}{METRICS[curve.metric].label}" + f" ({curve.unit})" * bool(curve.unit)

    def score(self, mark: Mark) -> float | None:
        return getattr(mark.seed or mark.point, self.part)

    def add(self, name: str, marks: Sequence[Mark], **style: Any) -> None:
        """Marks that can be clicked, by default at the height of their scores."""
        if marks:
            trace = {
                "name": name,
                "mode": "markers",
                "x": [mark.x for mark in marks],
                "y": [self.score(mark) for mark in marks],
                "hovertext": [self._hover(mark) for mark in marks],
                "hoverinfo": "text",
                "cliponaxis": False,
                "customdata": [[*m.point.place.values(), m.seed and m.seed.seed] for m in marks],
            }
            self.traces.append(trace | style)

    def highlight(
        self, name: str, marks: Sequence[Mark], symbol: str, colour: str, size: int
    ) -> None:
        line = {"width": 2, "color": colour}
        marker = {"symbol": symbol, "color": colour, "size": size, "line": line}
        scored = [mark for mark in marks if self.score(mark) is not None]
        self.add(name, scored, marker=marker, hoverinfo="skip")

    def level(self, name: str, y: float | None, span: Sequence[float], **style: Any) -> None:
        if y is not None:
            trace = {"name": name, "mode": "lines", "x": list(span), "y": [y, y]}
            self.traces.append(trace | {"hoverinfo": "skip"} | style)

    def add_diverged(self, marks: Sequence[Mark], heights: Sequence[float], **style: Any) -> None:
        """A cross, with a count, wherever seeds of these points have diverged."""
        groups: dict[tuple[float, float], list[Mark]] = {}
        for mark, height in zip(marks, heights, strict=True):
            for seed in mark.point.seeds:
                if seed.status == "diverged":
                    groups.setdefault((mark.x, height), []).append(mark._replace(seed=seed))
        self.add(
            "Diverged",
            [group[0] for group in groups.values()],
            y=[height for _, height in groups],
            text=[str(len(group)) for group in groups.values()],
            hovertext=["<br>".join(map(self._hover, group)) for group in groups.values()],
            mode="markers+text",
            textposition="middle right",
            marker={"symbol": "x", "color": palette.ACCENT, "size": 10},
            **style,
        )

    def against(self, across: dict[str, Any], marks: Sequence[Mark]) -> go.Figure:
        """Scores up the side, with the rivals that need no training, and any diverged runs."""
        curve, span = self.curve, (min(m.x for m in marks), max(m.x for m in marks))
        margin = 0.06 * (span[1] - span[0]) or 1
        span = (span[0] - margin, span[1] + margin)
        for name, y, dash in [
            ("Best constant", curve.constant, "dash"),
            ("Degrees alone", curve.by_degree, "dashdot"),
        ]:
            self.level(name, y, span, line={"color": palette.NEUTRAL, "dash": dash, "width": 1.5})
        self.add_diverged(marks, [0] * len(marks), yaxis="y2")
        falls = METRICS[curve.metric].better == "↓"
        up = {"title": {"text": self.score_title}, "rangemode": "tozero" if falls else "normal"}
        strip = self.traces[-1]["name"] == "Diverged" if self.traces else False
        return self.figure(
            xaxis=across | {"range": span, "zeroline": False},
            yaxis=up | {"domain": [0, _STRIP if strip else 1]},
            yaxis2={"domain": [_STRIP, 1], "visible": False, "fixedrange": True},
        )

    def figure(self, **layout: Any) -> go.Figure:
        frame = {
            "legend": {"orientation": "h", "yref": "container", "y": 0, "yanchor": "bottom"},
            "showlegend": True,
            "margin": {"t": 30, "b": 10, "l": 10, "r": 10},
            "height": 440,
            "hovermode": "closest",
        }
        return go.Figure(self.traces, frame | layout)

    def _hover(self, mark: Mark) -> str:
        if mark.seed and mark.seed.status == "diverged":
            return f"{describe(mark.point)}, seed {mark.seed.seed}: diverged"
        which = f"seed {mark.seed.seed}" if mark.seed else "median"
        return f"{describe(mark.point)}, {which}: {number(self.score(mark))}"
