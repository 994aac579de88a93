"""Still pictures of an embedding in the ball of two or three dimensions."""

import html
from typing import Any

import numpy as np
import plotly.graph_objects as go
import torch
from torch import Tensor

from engine.figures import palette
from engine.geometry.projection import centre_on
from engine.geometry.space import Space
from engine.graphs.graph import Graph

_MOST_EDGES, _STEPS_AN_EDGE = 4000, 10
_RIM_SHOWN_FROM = 0.4


def ball_figure(graph: Graph, space: Space, points: Tensor) -> go.Figure:
    """`(2 or 3, nodes)` normal coordinates, with geodesic edges, coloured by depth."""
    points = centre_on(space, space.clip(points), graph.centre)
    kind = go.Scatter3d if len(points) == 3 else go.Scatter
    figure, nodes = go.Figure(), space.to_ball(points).numpy()

    def add(coordinates: np.ndarray, **style: Any) -> None:
        figure.add_trace(kind(**dict(zip("xyz", coordinates, strict=False)), **style))

    faint = {"mode": "lines", "line": {"color": palette.NEUTRAL, "width": 1}, "hoverinfo": "skip"}
    rim = 1 / float(space.scale)
    if np.abs(nodes).max() > _RIM_SHOWN_FROM * rim:
        add(_broken(rim * _great_circles(len(points))), opacity=0.5, **faint)
    add(_broken(_geodesics(graph, space, points)), **faint)
    add(
        nodes,
        mode="markers",
        text=[html.escape(name) for name in graph.names],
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


def _geodesics(graph: Graph, space: Space, points: Tensor) -> np.ndarray:
    """`(steps, coordinates, edges)` in the ball."""
    first, second = graph.edges[:: -(-len(graph.edges) // _MOST_EDGES)].T
    ways = space.translate(-points[:, first], points[:, second])
    shares = torch.linspace(0, 1, _STEPS_AN_EDGE + 1, dtype=points.dtype)
    return np.stack([space.to_ball(space.translate(points[:, first], t * ways)) for t in shares])


def _great_circles(dim: int) -> np.ndarray:
    """`(steps, coordinates, circles)`: the unit circle in each coordinate plane."""
    angles = np.linspace(0, 2 * np.pi, 121)
    circle = np.column_stack([np.cos(angles), np.sin(angles), np.zeros_like(angles)])[:, :dim]
    return np.stack([np.roll(circle, k, axis=1) for k in range(3 if dim == 3 else 1)], axis=-1)


def _broken(lines: np.ndarray) -> np.ndarray:
    """Many lines as one, with a NaN between them where Plotly lifts the pen."""
    gapped = np.concatenate([lines, np.full_like(lines[:1], np.nan)])
    return gapped.transpose(1, 2, 0).reshape(lines.shape[1], -1)
