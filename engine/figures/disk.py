"""The disk as a still, labelled figure."""

from typing import Any

import numpy as np
import plotly.graph_objects as go
import torch

from engine.analysis.scoring import ScoredEmbedding
from engine.errors import InputError
from engine.figures import palette
from engine.figures.ball import edge_lines, rim_line
from engine.figures.chart_text import as_chart_text
from engine.figures.disk_labels import place_labels
from engine.figures.wording import describe, number
from engine.geometry.space import Space
from engine.graphs.graph import Graph
from engine.results import RunResult
from engine.runs.export import graph_of
from engine.tasks.node_classes import classes_of

COLOURINGS = ("class", "depth", "target")
_MOST_EDGES, _MOST_FOR_SVG = 20_000, 5000
_HEIGHT, _FRAME, _FONT = 640, 540, 11
"""In pixels."""
_ROOM_FOR_NAMES = 1.1


def disk_figure(
    result: RunResult | ScoredEmbedding,
    graph: Graph | None = None,
    *,
    labels: int = 40,
    colour: str | None = None,
) -> go.Figure:
    """An embedding in the Poincaré disk, or at c = 0 in the plane, with geodesic edges.

    Up to `labels` nodes are named. `colour` is one of `COLOURINGS`, by default what suits the task.
    A run's graph is by default the store's.
    """
    if isinstance(result, ScoredEmbedding):
        graph, picture, error = result.graph, result.picture, result.projection_error
        title, task, classes = f"{result.name} against {graph.name}", None, "labels"
    else:
        graph = graph_of(result, graph)
        picture, error = result.final.picture, result.final.projection_error
        title = f"{describe(result.spec)} on {graph.name}"
        task, classes = result.spec.task, result.spec.classes

    space, points = Space(result.curvature), torch.tensor(picture.T)
    places = space.to_ball(points).numpy()
    (edges, ink), rim = _drawn_edges(graph, places), rim_line(space, places)
    scatter = go.Scatter if graph.nodes <= _MOST_FOR_SVG else go.Scattergl
    figure = go.Figure()

    def add(at: np.ndarray, **style: Any) -> None:
        figure.add_trace(scatter(x=at[0], y=at[1], **{"showlegend": False} | style))

    line = {"mode": "lines", "hoverinfo": "skip", "line_color": palette.NEUTRAL}
    if rim is not None:
        add(rim, line_width=1.2, **line)
    faintness = np.clip(5 / (1 + ink) ** 0.5, 0.12, 0.7)
    add(edge_lines(space, points, edges), line_width=0.8, opacity=faintness, **line)
    names = np.array([as_chart_text(name) for name in graph.names], dtype=object)
    size = np.clip(32 / graph.nodes**0.28, 1.5, 10)
    for nodes, style in _colouring(graph, colour, task, classes):
        dots = {"mode": "markers", "marker_size": size, "hoverinfo": "text"}
        add(places[:, nodes], hovertext=names[nodes], **style, **dots)

    outline = places if rim is None else rim[:, :-1]
    middle = (outline.max(axis=1) + outline.min(axis=1)) / 2
    reach = _ROOM_FOR_NAMES * (np.ptp(outline, axis=1).max() / 2 or 1)
    font, gap = (2 * pixels / _FRAME for pixels in (_FONT, size / 2 + 2))
    if named := place_labels(graph, (places.T - middle) / reach, font, gap, labels):
        add(
            places[:, [label.node for label in named]],
            mode="markers+text",
            marker={"size": size + 2, "opacity": 0},  # Sets each name off from its dot.
            text=[as_chart_text(label.text) for label in named],
            textposition=[label.side for label in named],
            textfont_size=_FONT,
            hoverinfo="skip",
        )
    notes = _notes(result.curvature, rim is not None, error, len(edges), len(graph.edges))
    x, y = ({"visible": False, "range": [at - reach, at + reach]} for at in middle)
    return figure.update_layout(
        title={"text": as_chart_text(title), "subtitle_text": notes, "font_size": 15},
        xaxis=x | {"constrain": "domain"},
        yaxis=y | {"scaleanchor": "x"},
        legend={
            "orientation": "h",
            "x": 0.5,
            "xanchor": "center",
            "y": 0,
            "itemsizing": "constant",
        },
        modebar_orientation="v",
        plot_bgcolor="rgba(0,0,0,0)",
        margin={"t": 55, "b": 45, "l": 0, "r": 0},
        height=_HEIGHT,
    )


def _drawn_edges(graph: Graph, places: np.ndarray) -> tuple[np.ndarray, float]:
    """A sample that favours those long enough to see, and its length in widths of the picture."""
    lengths = np.hypot(*(places[:, graph.edges[:, 0]] - places[:, graph.edges[:, 1]]))
    chances = lengths / np.random.default_rng(0).exponential(size=len(lengths))
    drawn = np.sort(np.argsort(-chances)[:_MOST_EDGES])
    return graph.edges[drawn], lengths[drawn].sum() / (np.ptp(places, axis=1).max() or 1)


def _colouring(
    graph: Graph, colour: str | None, task: str | None, kind: str
) -> list[tuple[np.ndarray, dict[str, Any]]]:
    """Groups of nodes, each with its style. Those that have no value are grey."""
    classes, most = classes_of(graph, kind), len(palette.CATEGORICAL)
    if colour is None and task == "nr":
        colour = "depth" if graph.targets is None else "target"
    colour = colour or ("class" if task == "nc" or 1 < len(classes.names) <= most else "depth")
    present = {"class": bool(classes.names), "depth": True, "target": graph.targets is not None}
    if not present.get(colour):
        offered = " or ".join(filter(present.get, COLOURINGS))
        raise InputError(f"{graph.name} can be coloured by {offered}, not by {colour!r:.60}.")

    grey: dict[str, Any] = {"marker_color": palette.NEUTRAL}
    if colour == "class":
        largest = np.sort(np.argsort(-classes.sizes, kind="stable")[:most])
        rest = "smaller classes" if len(classes.names) > most else "no class"
        groups = [(~np.isin(classes.of_examples, largest), grey | {"name": rest})]
        for shade, label in zip(palette.CATEGORICAL, largest, strict=False):
            style = {"name": as_chart_text(classes.names[label][:40]), "marker_color": shade}
            groups.append((classes.of_examples == label, style))
        return [(nodes, style | {"showlegend": True}) for nodes, style in groups if nodes.any()]
    depths = np.where(graph.depths >= 0, graph.depths, np.nan)
    values = graph.targets if colour == "target" and graph.targets is not None else depths
    known = np.isfinite(values)
    bar = {"orientation": "h", "thickness": 8, "len": 0.5, "y": 0, "yanchor": "top"}
    marker = {
        "color": values[known],
        "colorscale": list(palette.SEQUENTIAL),
        "colorbar": bar | {"title": "Target" if colour == "target" else "Depth (hops)"},
    }
    return [(~known, grey), (known, {"marker": marker})]


def _notes(curvature: float, whole: bool, error: float | None, drawn: int, edges: int) -> str:
    disk = f"{'Poincaré disk' if whole else 'Middle of the Poincaré disk'}, c = {number(curvature)}"
    notes = [disk if curvature else "Euclidean plane"]
    if error is not None:
        notes.append(f"a projection, with distances off by {error:.0%}")
    if drawn < edges:
        notes.append(f"{drawn:,} of {edges:,} edges")
    return "; ".join(notes)
