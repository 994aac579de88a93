"""D-HYPR's neighbourhood analysis: each kind's share, and how many neighbours a node has."""

import itertools

import numpy as np
import plotly.graph_objects as go

from engine.figures import census_wording as wording
from engine.figures import palette
from engine.figures.profile_charts import framed, log_axis
from engine.graphs.proximity import KINDS
from engine.graphs.shape.census import Census, Tally

COLOURS = dict(zip(KINDS, palette.NEIGHBOURHOODS, strict=True))
_MOST_TICKS, _LEAST_LABELLED = 8, 0.12


def shares_figure(census: Census) -> go.Figure:
    figure = go.Figure()
    for tally in census.tallies:
        fraction, share = census.share(tally), wording.share(census, tally)
        figure.add_bar(
            x=[fraction],
            orientation="h",
            marker_color=COLOURS[tally.kind],
            text=tally.kind.capitalize() if fraction >= _LEAST_LABELLED else None,
            textposition="inside",
            insidetextanchor="middle",
            textfont={"color": "black", "size": 14},
            hovertext=f"{tally.kind.capitalize()}: {share}, {wording.pairs(tally)} pairs",
            hoverinfo="text",
        )
    return figure.update_layout(
        barmode="stack",
        bargap=0,
        showlegend=False,
        xaxis={"visible": False, "range": [0, 1], "fixedrange": True},
        yaxis={"visible": False, "fixedrange": True},
        margin={"t": 0, "b": 0, "l": 0, "r": 0},
        height=40,
    )


def histogram_figure(census: Census, tally: Tally) -> go.Figure:
    """In bins 0, 1, 2 to 3, 4 to 7 and so on. All four kinds get the same axes."""
    most = max(int(other.neighbours.max()) for other in census.tallies)
    edges = np.array([0, *2 ** np.arange(most.bit_length() + 1)])
    nodes = np.histogram(tally.neighbours, edges)[0] * census.nodes / len(tally.neighbours)
    about = "" if tally.exact else "about "
    bars = go.Bar(
        x=np.arange(len(nodes)) + 0.5,
        y=nodes,
        width=0.9,
        marker={"color": COLOURS[tally.kind], "opacity": np.where(edges[:-1], 1, 0.4)},
        customdata=[
            f"{low:,}" if low + 1 == high else f"{low:,} to {high - 1:,}"
            for low, high in itertools.pairwise(edges)
        ],
        hovertemplate=f"%{{customdata}} neighbours: {about}%{{y:,.0f}} nodes<extra></extra>",
    )
    ticks = np.arange(1, len(edges), 1 + len(edges) // _MOST_TICKS)
    across = {
        "title": "Neighbours",
        "range": [0, len(nodes)],
        "tickvals": ticks,
        "ticktext": [f"{edge:,}" for edge in edges[ticks]],
        "tickangle": 0,
        "ticks": "outside",
    }
    up = log_axis("Nodes", census.nodes) | {"range": np.log10([0.6, 1.2 * census.nodes])}
    return framed(go.Figure(bars), across, up).update_layout(height=210)
