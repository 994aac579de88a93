"""A sweep's scores against curvature, or against noise or γ."""

import itertools
import math
from typing import Any

import plotly.graph_objects as go

from engine.analysis.metrics import METRICS
from engine.figures import palette
from engine.figures.wording import describe, number
from engine.runs.curves import OF_THE_EMBEDDING, Curve, CurvePoint, SeedScore

_GAP_BEFORE_FLAT = 0.9
"""Decades between c = 0, which a log axis cannot hold, and the least c above it."""
_BESIDE = 0.05
"""Decades between the seeds and their median, which would hide them."""
_CONDITION_TITLES = {
    "noise": "Deviation of the noise on the features",
    "gamma": "γ, the share of its parent's features that a node inherits",
}


def curvature_curve(curve: Curve) -> go.Figure:
    """Each seed, the median and the best c. Until all runs end, the scores are on validation."""
    part = "test" if curve.finished else "val"
    fixed = {float(p.curvature): p for p in curve.points if p.curvature != "learn"}
    least = min((c for c in fixed if c), default=1)
    place = {c: math.log10(c) if c else math.log10(least) - _GAP_BEFORE_FLAT for c in sorted(fixed)}
    figure = go.Figure()

    def add(name: str, items: list[tuple[float, CurvePoint | SeedScore]], **style: object) -> None:
        if items:
            figure.add_scatter(
                name=name,
                x=[place[c] + _BESIDE * isinstance(item, SeedScore) for c, item in items],
                y=[getattr(item, part) for _, item in items],
                text=[_hover(c, item) for c, item in items],
                hovertemplate="%{text}: %{y:.3g}<extra></extra>",
                **{"mode": "markers"} | style,
            )

    points: list[tuple[float, CurvePoint | SeedScore]] = [(c, fixed[c]) for c in place]
    seeds: list[tuple[float, CurvePoint | SeedScore]] = [
        (c, seed) for c in place for seed in fixed[c].seeds if seed.status != "diverged"
    ]
    colours = [palette.series_colour(c) for c, _ in seeds]
    add("Each seed", seeds, marker={"color": colours, "size": 7, "opacity": 0.4})
    line = {"color": palette.CURVED, "width": 3}
    add("Median", [p for p in points if p[0]], mode="lines+markers", line=line, marker_size=10)
    flat = {"color": palette.FLAT, "size": 13, "symbol": "diamond"}
    add("Flat (c = 0)", [p for p in points if not p[0]], marker=flat)
    limited = {"color": palette.NEUTRAL, "size": 19, "symbol": "square-open", "line_width": 2}
    add("Radius limit decides", [p for p in points if fixed[p[0]].limit_decides], marker=limited)
    best = {"color": palette.ACCENT, "size": 26, "symbol": "circle-open", "line_width": 3}
    add("Best on validation", [p for p in points if p[1] is curve.best], marker=best)

    for c in place:
        if failed := sum(seed.status == "diverged" for seed in fixed[c].seeds):
            figure.add_annotation(
                x=place[c], y=1, yref="paper", text=f"{failed} diverged", showarrow=False
            )
    if 0 in fixed and (level := getattr(fixed[0], part)) is not None:
        figure.add_hline(level, line={"color": palette.FLAT, "width": 1, "dash": "dot"})
    axis = {
        "title": "Curvature magnitude c (log scale)",
        "tickvals": list(place.values()),
        "ticktext": [number(c) if c else "0 (flat)" for c in place],
    }
    return _framed(figure, curve, axis, list(place.values()))


def condition_curve(curve: Curve, along: str) -> go.Figure:
    """A line of medians for each model and curvature, along `noise` or `gamma`, with each seed."""
    part, figure = "test" if curve.finished else "val", go.Figure()
    lines: dict[str, list[CurvePoint]] = {}
    for point in sorted(curve.points, key=lambda point: getattr(point, along)):
        lines.setdefault(describe(point), []).append(point)
    curved = itertools.cycle(palette.CURVED_SERIES)
    for name, points in lines.items():
        colour = next(curved) if points[0].curvature else palette.FLAT
        seeds = [(p, seed) for p in points for seed in p.seeds if seed.status != "diverged"]
        common = {"legendgroup": name, "hovertemplate": "%{text}: %{y:.3g}<extra></extra>"}
        figure.add_scatter(
            x=[getattr(point, along) for point, _ in seeds],
            y=[getattr(seed, part) for _, seed in seeds],
            text=[f"{name}, seed {seed.seed}" for _, seed in seeds],
            mode="markers",
            marker={"color": colour, "size": 7, "opacity": 0.35},
            showlegend=False,
            **common,
        )
        figure.add_scatter(
            name=name,
            x=[getattr(point, along) for point in points],
            y=[getattr(point, part) for point in points],
            text=[f"{name}, median"] * len(points),
            mode="lines+markers",
            line={"color": colour, "width": 3},
            marker_size=10,
            **common,
        )
    places = [getattr(point, along) for point in curve.points]
    return _framed(figure, curve, {"title": _CONDITION_TITLES[along]}, places)


def _framed(
    figure: go.Figure, curve: Curve, axis: dict[str, Any], places: list[float]
) -> go.Figure:
    """With what needs no training, and the axes."""
    rivals = [("Best constant", curve.constant, "dash"), ("Degrees alone", curve.by_degree, "dot")]
    for name, level, dash in rivals:
        if level is not None and places:
            figure.add_scatter(
                name=name,
                x=[min(places), max(places)],
                y=[level] * 2,
                mode="lines",
                line={"color": palette.NEUTRAL, "dash": dash},
                hovertemplate=name + ": %{y:.3g}<extra></extra>",
            )
    metric, unit = METRICS[curve.metric], " (hops)" if curve.metric == "mae" else ""
    data = "" if curve.metric in OF_THE_EMBEDDING else "Test " if curve.finished else "Validation "
    return figure.update_layout(
        xaxis=axis | {"zeroline": False},
        yaxis={
            "title": f"{data}{metric.label}{unit}",
            "rangemode": "tozero" if metric.better == "↓" else "normal",
        },
        legend={"orientation": "h", "y": 1.02, "yanchor": "bottom"},
        margin={"t": 40, "b": 10, "l": 10, "r": 10},
        height=460,
    )


def _hover(c: float, item: CurvePoint | SeedScore) -> str:
    return f"c = {number(c)}, {f'seed {item.seed}' if isinstance(item, SeedScore) else 'median'}"
