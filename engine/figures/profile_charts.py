"""A graph's degree distribution and ball growth."""

import textwrap
from typing import Any

import numpy as np
import plotly.graph_objects as go

from engine.figures import palette
from engine.figures.chart_text import as_chart_text
from engine.figures.profile_wording import mean_ball_name, root_ball_name
from engine.graphs.shape.growth import spaced_radii
from engine.graphs.shape.profile import Profile

_WIDE_SPREAD = 30
_MOST_RADII, _MOST_MARKERS = 1000, 60


def degree_figure(profile: Profile) -> go.Figure:
    """Bars, or where hubs stretch the range, points on log axes."""
    degrees, counts = np.unique(profile.degrees, return_counts=True)
    data = {
        "x": degrees,
        "y": counts,
        "marker_color": palette.CATEGORICAL[0],
        "hovertemplate": "Degree %{x:,}: %{y:,} nodes<extra></extra>",
    }
    if degrees[-1] <= _WIDE_SPREAD:
        bars = go.Bar(**data, width=0.8, texttemplate="%{y:,}", textposition="outside")
        across = {"title": "Degree (neighbours)", "dtick": 1 + degrees[-1] // 16}
        return framed(go.Figure(bars), across, {"title": "Nodes"})
    figure = go.Figure(go.Scatter(**data, mode="markers", marker_size=7))
    if degrees[0] == 0:
        figure.add_annotation(
            text=f"Isolated nodes, not drawn: {counts[0]:,}", showarrow=False,
            xref="paper", yref="paper", x=1, y=1,
        )  # fmt: skip
    across = log_axis("Degree (neighbours, log scale)", degrees[-1])
    return framed(figure, across, log_axis("Nodes (log scale)", counts.max()))


def growth_figure(profile: Profile) -> go.Figure:
    growth, graph = profile.growth, profile.graph
    root = as_chart_text(textwrap.shorten(root_ball_name(profile), 40, placeholder="…"))
    figure = go.Figure()
    for name, sizes, colour, dash in (
        (root, growth.around_root, palette.CATEGORICAL[0], "solid"),
        (mean_ball_name(profile), growth.mean, palette.CATEGORICAL[3], "dash"),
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
    return framed(figure, across, log_axis("Nodes in the ball (log scale)", graph.nodes))


def log_axis(title: str, most: float) -> dict[str, Any]:
    """Plotly's own minor ticks read 2, 5, 10, 2, 5, 100, so these are spelled out."""
    steps = (1, 2, 5) if most < 300 else (1,)
    return {
        "title": title,
        "type": "log",
        "tickvals": [step * 10**power for power in range(7) for step in steps],
        "tickformat": ",d",
    }


def framed(figure: go.Figure, across: dict[str, Any], up: dict[str, Any]) -> go.Figure:
    return figure.update_layout(
        xaxis=across,
        yaxis=up,
        legend={"x": 1, "y": 0.03, "xanchor": "right", "bgcolor": "rgba(0,0,0,0)"},
        margin={"t": 10, "b": 10, "l": 10, "r": 10},
        height=330,
    )
