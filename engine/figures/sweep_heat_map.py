"""A sweep's median scores over curvature and dimension."""

from typing import Any

import plotly.graph_objects as go

from engine.analysis.metrics import METRICS
from engine.figures import palette
from engine.figures.sweep_plot import Mark, Plot, curvature_label
from engine.figures.wording import number
from engine.models import MODELS
from engine.runs.curves import CurvePoint

_CORNER = 0.3
"""Of a cell, from its middle."""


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
            "text": [["" if score is None else number(score) for score in row] for row in scores],
            "texttemplate": "%{text}",
            "colorscale": list(palette.SEQUENTIAL),
            "reversescale": METRICS[curve.metric].better == "↓",
            "colorbar": {"title": {"text": plot.score_title, "side": "right"}, "thickness": 12},
            "xgap": 2,
            "ygap": 2,
            "hoverinfo": "skip",
        }
    )
    # Plotly reports no selection on a heat map, so an unseen mark in each cell takes the clicks.
    plot.add("Cells", marks, y=heights, marker={"opacity": 0}, showlegend=False)

    def outline(name: str, point: CurvePoint | None, reach: float, line: dict[str, Any]) -> None:
        for mark, height in zip(marks, heights, strict=True):
            if mark.point is point:
                x = [mark.x + side * reach for side in (-1, 1, 1, -1, -1)]
                y = [height + side * reach for side in (-1, -1, 1, 1, -1)]
                trace = {"name": name, "x": x, "y": y, "mode": "lines", "hoverinfo": "skip"}
                plot.traces.append(trace | {"line": line})

    outline("Best on validation", curve.best, 0.48, {"color": palette.ACCENT, "width": 3})
    shown = {"color": "white", "width": 2, "dash": "dot"}
    outline("In the disk", plot.pick and plot.pick.point, 0.42, shown)
    corners = [mark._replace(x=mark.x - _CORNER) for mark in marks]
    limited = [at for at, mark in enumerate(marks) if mark.point.limit_decides]
    plot.add(
        "Radius limit decides",
        [corners[at] for at in limited],
        y=[heights[at] - _CORNER for at in limited],
        marker={"symbol": "square", "color": "white", "size": 8, "line": {"width": 1}},
    )
    plot.add_diverged(corners, [height + _CORNER for height in heights])
    labels = [f"{MODELS[model].title}, " * (len(models) > 1) + str(dim) for model, dim in rows]
    return plot.figure(
        xaxis=_cells("Curvature magnitude c", list(map(curvature_label, columns))),
        yaxis=_cells("Model and dimension" if len(models) > 1 else "Dimension", labels),
        hoverdistance=-1,
    )


def _cells(title: str, labels: list[str]) -> dict[str, Any]:
    return {
        "title": {"text": title},
        "tickvals": list(range(len(labels))),
        "ticktext": labels,
        "range": [-0.5, len(labels) - 0.5],
        "showgrid": False,
        "zeroline": False,
    }
