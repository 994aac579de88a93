"""A graph's degrees, and the growth of its balls."""

import html
from typing import Any

import numpy as np
import plotly.graph_objects as go

from engine.figures import palette
from engine.figures.profile_wording import mean_ball_name
from engine.graphs.growth import spaced_radii
from engine.graphs.profile import Profile

_WIDE_SPREAD = 30
"""Beyond this degree, the axis is logarithmic."""
_MOST_RADII, _MOST_MARKERS = 1000, 60


def degree_figure(profile: Profile) -> go.Figure:
    degrees, counts = np.unique(profile.degrees, return_counts=True)
    logarithmic = degrees[-1] > _WIDE_SPREAD
    figure = go.Figure()
    figure.add_scatter(
        x=degrees,
        y=counts,
        mode="markers",
        marker={"color": palette.CATEGORICAL[0], "size": 7 if logarithmic else 11},
        hovertemplate="Degree %{x:,}: %{y:,} nodes<extra></extra>",
    )
    name = "Degree (neighbours)"
    if not logarithmic:
        across = {"title": name, "range": [-0.5, degrees[-1] + 1.5], "zeroline": False}
        across["dtick"] = 1 + degrees[-1] // 12
    else:
        across = _log_axis("Degree", degrees[-1], unit="neighbours")
        if degrees[0] == 0:
            figure.add_annotation(
                text=f"Isolated nodes, not drawn: {counts[0]:,}", showarrow=False,
                xref="paper", yref="paper", x=1, y=1,
            )  # fmt: skip
    return _framed(figure, across, _log_axis("Nodes", counts.max()))


def growth_figure(profile: Profile) -> go.Figure:
    growth, graph = profile.growth, profile.graph
    root = html.escape(graph.names[graph.root][:30], quote=False)
    figure = go.Figure()
    for name, sizes, colour, dash in (
        (f"Around node {root}", growth.around_root, palette.CATEGORICAL[0], "solid"),
        (mean_ball_name(profile), growth.mean, palette.CATEGORICAL[1], "dash"),
    ):
        radii = spaced_radii(len(sizes) - 1, _MOST_RADII)
        figure.add_scatter(
            name=name,
            x=radii,
            y=sizes[radii],
            mode="lines+markers" if len(sizes) <= _MOST_MARKERS else "lines",
            line={"color": colour, "width": 3, "dash": dash},
            marker_size=8,
            hovertemplate="Radius %{x:,}: %{y:,.5~r} nodes<extra></extra>",
        )
    across = {"title": "Radius (hops)", "zeroline": False}
    if len(growth.mean) < 12:
        across["dtick"] = 1
    return _framed(figure, across, _log_axis("Nodes within the radius", graph.nodes))


def _log_axis(name: str, most: float, unit: str = "") -> dict[str, Any]:
    """Plotly's own minor ticks read 2, 5, 10, 2, 5, 100, so these are spelled out."""
    steps = (1, 2, 5) if most < 300 else (1,)
    return {
        "title": f"{name} ({unit + ', ' * bool(unit)}log scale)",
        "type": "log",
        "tickvals": [step * 10**power for power in range(7) for step in steps],
        "tickformat": ",d",
    }


def _framed(figure: go.Figure, across: dict[str, Any], up: dict[str, Any]) -> go.Figure:
    return figure.update_layout(
        xaxis=across,
        yaxis=up,
        legend={"x": 1, "y": 0.03, "xanchor": "right", "bgcolor": "rgba(0,0,0,0)"},
        margin={"t": 10, "b": 10, "l": 10, "r": 10},
        height=330,
    )
