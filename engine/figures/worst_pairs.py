"""The pairs that decide a run's distortion, drawn on its disk."""

import numpy as np
import plotly.graph_objects as go
import torch
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from engine.figures import palette
from engine.figures.ball import edge_lines
from engine.figures.chart_text import as_chart_text
from engine.figures.disk import disk_figure
from engine.figures.disk_labels import shortened
from engine.geometry.space import Space
from engine.graphs.distances import shortest_path
from engine.graphs.graph import Graph
from engine.results import RunResult
from engine.runs.theory import Theory

PAIR_COLOURS = {
    "contraction": palette.ACCENT,
    "expansion": palette.CATEGORICAL[2],
    "rho": palette.CATEGORICAL[6],
}
_WIDTHS = {"contraction": 6, "expansion": 4, "rho": 2}
"""Unequal, so that all show where paths run together."""
_CORNERS = np.array([(x, y) for x in (-0.99, 0.99) for y in (-0.93, -0.8, 0.8, 0.93)])
"""Where names go, in a frame from −1 to 1: the worst pairs' nodes often lie on one another."""


def worst_pairs_figure(graph: Graph, result: RunResult, theory: Theory) -> go.Figure:
    """On a grey disk, each pair's two nodes, named, and the shortest path between them."""
    figure = disk_figure(result, graph, labels=0, colour="depth")
    grey = {"color": palette.NEUTRAL, "opacity": 0.5, "showscale": False, "colorbar": None}
    figure.update_traces(marker=grey, selector={"mode": "markers"})
    # WebGL paints over SVG, so the pairs must be drawn as the disk is.
    kind, space = figure.data[0].type, Space(result.curvature)
    points = torch.tensor(result.final.picture.T)
    places = space.to_ball(points).numpy()
    for name, pair in theory.worst.items():
        colour, width = PAIR_COLOURS[name], _WIDTHS[name]
        path = shortest_path(graph, pair.first, pair.second)
        x, y = edge_lines(space, points, np.column_stack([path[:-1], path[1:]]))
        line = {"mode": "lines", "line": {"color": colour, "width": width}, "opacity": 0.75}
        rings = {"symbol": "circle-open", "color": colour, "size": 6 + 2 * width, "line_width": 2}
        ends = dict(zip("xy", places[:, pair[:2]], strict=True), mode="markers", marker=rings)
        for trace in ({"x": x, "y": y, **line}, ends):
            figure.add_trace({"type": kind, "name": name, "hoverinfo": "skip", **trace})

    named = {node: name for name, pair in reversed(theory.worst.items()) for node in pair[:2]}
    frame = np.array([figure.layout.xaxis.range, figure.layout.yaxis.range])
    slots = frame.mean(axis=1) + _CORNERS * np.ptp(frame, axis=1) / 2
    # The shortest pointers never cross.
    _, chosen = linear_sum_assignment(cdist(places.T[list(named)], slots))
    for (node, name), slot in zip(named.items(), chosen, strict=True):
        (x, y), (ax, ay), colour = places[:, node], slots[slot], PAIR_COLOURS[name]
        figure.add_annotation(
            x=x, y=y, ax=ax, ay=ay, axref="x", ayref="y", arrowcolor=colour, arrowhead=0,
            arrowwidth=0.8, standoff=3 + _WIDTHS[name], bgcolor=colour, borderpad=2,
            xanchor="left" if _CORNERS[slot, 0] < 0 else "right",
            text=as_chart_text(shortened(graph.names[node])), font={"color": "white", "size": 12},
        )  # fmt: skip
    return figure.update_layout(showlegend=False, height=460, margin_b=0)
