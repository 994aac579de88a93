"""A sweep's median scores over curvature and dimension."""

from typing import Any

import plotly.graph_objects as go

from engine.analysis.metrics import METRICS
from engine.figures import palette
from engine.figures.sweep_plot import Mark, Plot, curvature_label
from engine.figures.wording import number
from engine.models import MODELS

_CORNER, _FRAME = 0.3, 0.48
"""Of a cell, from its middle."""
_DARK_SHARE = 0.25
"""Of the colour scale, on which black cannot be read."""
_WHITE_EDGE = {"color": "white", "width": 1}


def heat_map(plot: Plot) -> go.Figure:
    """A row for each model and dimension. Brighter is better, whichever way the metric runs."""
    curve = plot.curve
    columns, models = curve.values("curvature"), curve.values("model")
    rows = [(model, dim) for model in models for dim in curve.where(model=model).values("dim")]
    marks = [Mark(columns.index(point.curvature), point) for point in curve.points]
    heights = [rows.index((point.place["model"], point.dim)) for point in curve.points]
    scores: list[list[float | None]] = [[None] * len(columns) for _ in rows]
    for mark, height in zip(marks, heights, strict=True):
        scores[height][int(mark.x)] = plot.score(mark)
    plot.traces.append(
        {
            "type": "heatmap",
            "name": "Median",
            "z": scores,
            "colorscale": list(palette.SEQUENTIAL),
            "reversescale": METRICS[curve.metric].better == "↓",
            "colorbar": {"title": {"text": plot.score_title, "side": "right"}, "thickness": 12},
            "xgap": 2,
            "ygap": 2,
            "hoverinfo": "skip",
        }
    )
    _add_cells(plot, marks, heights)
    _add_notes(plot, marks, heights)
    labels = [f"{MODELS[model].title}, " * (len(models) > 1) + str(dim) for model, dim in rows]
    return plot.figure(
        xaxis=_axis("Curvature magnitude c", list(map(curvature_label, columns))),
        yaxis=_axis("Model and dimension" if len(models) > 1 else "Dimension", labels),
        hoverdistance=-1,
    )


def _add_cells(plot: Plot, marks: list[Mark], heights: list[int]) -> None:
    """Plotly reports no selection on a heat map, so each cell's number takes its clicks."""
    sign, scores = METRICS[plot.curve.metric].sign, list(map(plot.score, marks))
    costs = [sign * score for score in scores if score is not None] or [0]
    dark_from = max(costs) - _DARK_SHARE * (max(costs) - min(costs))
    plot.add(
        "Cells",
        marks,
        y=heights,
        mode="markers+text",
        marker={"opacity": 0},
        text=["" if score is None else number(score) for score in scores],
        textfont={"color": ["white" if sign * (s or 0) > dark_from else "black" for s in scores]},
        showlegend=False,
    )


def _add_notes(plot: Plot, marks: list[Mark], heights: list[int]) -> None:
    """A frame round the best cell, and a sign in a corner for all else."""
    cells = list(zip(marks, heights, strict=True))
    for mark, height in (cell for cell in cells if cell[0].point is plot.curve.best):
        x = [mark.x + side * _FRAME for side in (-1, 1, 1, -1, -1)]
        y = [height + side * _FRAME for side in (-1, -1, 1, 1, -1)]
        frame = {"mode": "lines", "line": {"color": palette.ACCENT, "width": 3}}
        plot.traces.append(
            frame | {"name": "Best on validation", "x": x, "y": y, "hoverinfo": "skip"}
        )
    picked = [cell for cell in cells if plot.pick and cell[0].point is plot.pick.point]
    limited = [cell for cell in cells if cell[0].point.limit_decides]
    for name, found, side, symbol, colour in [
        ("In the disk", picked, _CORNER, "circle", palette.ACCENT),
        ("Radius limit decides", limited, -_CORNER, "square", palette.NEUTRAL),
    ]:
        plot.add(
            name,
            [mark._replace(x=mark.x + side) for mark, _ in found],
            y=[height - _CORNER for _, height in found],
            marker={"symbol": symbol, "color": colour, "size": 9, "line": _WHITE_EDGE},
        )
    corners = [mark._replace(x=mark.x - _CORNER) for mark in marks]
    plot.add_diverged(corners, [height + _CORNER for height in heights])


def _axis(title: str, labels: list[str]) -> dict[str, Any]:
    return {
        "title": {"text": title},
        "tickvals": list(range(len(labels))),
        "ticktext": labels,
        "range": [-0.5, len(labels) - 0.5],
        "showgrid": False,
        "zeroline": False,
    }
