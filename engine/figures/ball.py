"""Still pictures of an embedding in the ball of two or three dimensions."""

from typing import Any

import numpy as np
import plotly.graph_objects as go
from torch import Tensor

from engine.figures import palette
from engine.figures.chart_text import as_chart_text
from engine.geometry.projection import centre_on
from engine.geometry.space import Space
from engine.graphs.graph import Graph

_MOST_EDGES = 4000
_STEPS_IN_ALL, _FEWEST_STEPS, _MOST_STEPS = 40_000, 10, 40
_RIM_SHOWN_FROM = 0.4
_LOOKS_STRAIGHT = 0.01
"""Of the picture's radius. Most edges of a large graph are shorter, and need only their ends."""


def ball_figure(graph: Graph, space: Space, points: Tensor) -> go.Figure:
    """`(2 or 3, nodes)` normal coordinates, with geodesic edges, coloured by depth."""
    points = centre_on(space, space.clip(points), graph.centre)
    kind = go.Scatter3d if len(points) == 3 else go.Scatter
    figure, nodes = go.Figure(), space.to_ball(points).numpy()

    def add(coordinates: np.ndarray, **style: Any) -> None:
        figure.add_trace(kind(**dict(zip("xyz", coordinates, strict=False)), **style))

    faint = {"mode": "lines", "line": {"color": palette.NEUTRAL, "width": 1}, "hoverinfo": "skip"}
    if (rim := rim_line(space, nodes)) is not None:
        add(rim, opacity=0.5, **faint)
    add(edge_lines(space, points, graph.edges[:: -(-len(graph.edges) // _MOST_EDGES)]), **faint)
    add(
        nodes,
        mode="markers",
        text=[as_chart_text(name) for name in graph.names],
        hoverinfo="text",
        marker={
            "size": 3 if len(points) == 3 else 5,
            "color": graph.depths,
            "colorscale": list(palette.SEQUENTIAL),
            "colorbar": {
                "title": "Depth (hops)",
                "thickness": 10,
                "len": 0.7,
                "orientation": "h",
                "y": -0.1,
            },
        },
    )
    hidden = {"visible": False}
    return figure.update_layout(
        scene={"xaxis": hidden, "yaxis": hidden, "zaxis": hidden, "aspectmode": "data"},
        scene_camera_eye={"x": 1.15, "y": 1.15, "z": 0.8},
        xaxis=hidden,
        yaxis=hidden | {"scaleanchor": "x"},
        showlegend=False,
        margin={"t": 0, "b": 0, "l": 0, "r": 0},
        height=520,
    )


def edge_lines(space: Space, points: Tensor, edges: np.ndarray) -> np.ndarray:
    """`(coordinates, vertices)` in the ball: the geodesics between these pairs of `points`."""
    first, second = points[:, edges[:, 0]], points[:, edges[:, 1]]
    steps = 1 if space.flat else np.clip(_STEPS_IN_ALL // len(edges), _FEWEST_STEPS, _MOST_STEPS)
    ways, shares = space.translate(-first, second), np.linspace(0, 1, steps + 1).tolist()
    paths = np.stack([space.to_ball(space.translate(first, t * ways)) for t in shares])
    short = np.linalg.norm(paths[-1] - paths[0], axis=0) < _LOOKS_STRAIGHT * np.abs(paths).max()
    return np.hstack([_broken(paths[..., ~short]), _broken(paths[[0, -1]][..., short])])


def rim_line(space: Space, nodes: np.ndarray) -> np.ndarray | None:
    """The ball's outline, unless these points of it would be a speck in its middle."""
    rim = 1 / float(space.scale)
    shown = not space.flat and np.abs(nodes).max() > _RIM_SHOWN_FROM * rim
    return _broken(rim * _great_circles(len(nodes))) if shown else None


def _great_circles(dim: int) -> np.ndarray:
    """`(steps, coordinates, circles)`: the unit circle in each coordinate plane."""
    angles = np.linspace(0, 2 * np.pi, 241)
    circle = np.column_stack([np.cos(angles), np.sin(angles), np.zeros_like(angles)])[:, :dim]
    return np.stack([np.roll(circle, k, axis=1) for k in range(3 if dim == 3 else 1)], axis=-1)


def _broken(lines: np.ndarray) -> np.ndarray:
    """Many lines as one, with a NaN between them where Plotly lifts the pen."""
    gapped = np.concatenate([lines, np.full_like(lines[:1], np.nan)])
    return gapped.transpose(1, 2, 0).reshape(lines.shape[1], len(gapped) * lines.shape[2])
