"""The four nodes that decide δ: the paths between them, and their three sums."""

import textwrap
from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse import csgraph, linalg

from engine.figures import palette
from engine.figures.chart_text import as_chart_text
from engine.figures.profile_wording import CORNERS, RANKS, node_label, pair_name
from engine.graphs.graph import Graph
from engine.graphs.shape.witness import PAIRINGS, Witness

_SQUARE = np.array([[-1.0, 1], [1, 1], [1, -1], [-1, -1]])
_PATH_COLOURS = (palette.CATEGORICAL[2], palette.CATEGORICAL[6])
_PATH_WIDTHS = (11, 4)
"""Unequal, so that both show where two paths run together."""
_MOST_DOTS, _LABEL_WIDTH = 160, 22


class Sketch:
    """The six shortest paths, with the four nodes pinned to the corners of a square.

    Every other node sits at the mean of its neighbours (Tutte 1963), as if the edges were rubber
    bands: a tree's paths collapse into a skeleton, while a cycle's stay open.
    """

    def __init__(self, graph: Graph, witness: Witness) -> None:
        nodes = np.unique(np.concatenate(list(witness.paths.values())))
        paths = {pair: np.searchsorted(nodes, path) for pair, path in witness.paths.items()}
        self._corners = np.searchsorted(nodes, witness.nodes)
        self._names = np.array([graph.names[node] for node in nodes], dtype=object)

        steps = np.concatenate([[path[:-1], path[1:]] for path in paths.values()], axis=1)
        taken = sparse.csr_array((np.ones(steps.shape[1]), tuple(steps)), (len(nodes),) * 2)
        bands = (taken + taken.T).sign()
        self._places = _rubber_band_layout(bands, self._corners)

        # Between junctions a path is straight, so a long one needs no other points.
        self._dotted = (bands.sum(axis=1) != 2) | (len(nodes) <= _MOST_DOTS)
        self._dotted[self._corners] = True
        self._paths = {pair: path[self._dotted[path]] for pair, path in paths.items()}

    def figure(self, rank: int) -> go.Figure:
        """With the two paths of one pairing picked out."""
        figure = go.Figure()

        def add(nodes: NDArray[Any], **style: Any) -> None:
            x, y = self._places[nodes].T
            hover = [as_chart_text(name) for name in self._names[nodes]]
            figure.add_scatter(x=x, y=y, hovertext=hover, **style)

        line = {"mode": "lines", "hoverinfo": "skip"}
        for path in self._paths.values():
            add(path, line={"color": palette.NEUTRAL, "width": 1}, **line)
        for pair, colour, width in zip(PAIRINGS[rank], _PATH_COLOURS, _PATH_WIDTHS, strict=True):
            add(
                self._paths[pair],
                line={"color": colour, "width": width},
                name=pair_name(pair),
                **line,
            )
        dots = {"color": "white", "size": 7, "line": {"color": palette.NEUTRAL, "width": 1.5}}
        add(np.flatnonzero(self._dotted), mode="markers", marker=dots, hoverinfo="text")
        colours = [_PATH_COLOURS[corner in PAIRINGS[rank][1]] for corner in range(4)]
        add(
            self._corners,
            name="Witness",
            mode="markers+text",
            text=list(CORNERS),
            textfont={"color": "white", "size": 15, "weight": "bold"},
            marker={"color": colours, "size": 30, "opacity": 1},
            hoverinfo="text",
        )
        for (x, y), name in zip(_SQUARE, self._names[self._corners], strict=True):
            figure.add_annotation(
                x=x, y=y, text=_label(name), showarrow=False, xshift=15 * x, yshift=16 * y,
                xanchor="right" if x > 0 else "left", yanchor="bottom" if y > 0 else "top",
                align="right" if x > 0 else "left", font_size=12,
            )  # fmt: skip
        hidden = {"visible": False, "fixedrange": True}
        return figure.update_layout(
            xaxis=hidden | {"range": [-1.2, 1.2]},
            yaxis=hidden | {"range": [-1.5, 1.5]},
            showlegend=False,
            margin={"t": 0, "b": 0, "l": 0, "r": 0},
            height=320,
        )


def sums_figure(witness: Witness) -> go.Figure:
    """Each sum as its two distances laid end to end, and the gap between the largest two."""
    figure = go.Figure()
    for pairs, colour in zip(zip(*PAIRINGS, strict=True), _PATH_COLOURS, strict=True):
        figure.add_bar(
            x=[witness.hops(pair) for pair in pairs],
            y=RANKS,
            text=[f"{pair_name(pair)} = {witness.hops(pair):,}" for pair in pairs],
            orientation="h",
            marker={"color": colour, "line_width": 0},
            insidetextanchor="middle",
            insidetextfont_color="white",
            textposition="inside",
            textangle=0,
            hovertemplate="%{text}<extra></extra>",
        )
    largest, second, _ = witness.sums
    edge = {"color": palette.ACCENT, "width": 2, "dash": "dot"}
    figure.add_shape(type="rect", x0=second, x1=largest, y0=0.65, y1=1.35, line=edge)
    figure.add_shape(type="line", x0=largest, x1=largest, y0=-0.35, y1=0.65, line=edge)
    figure.add_annotation(
        x=largest, y=1, text=f"<b>gap {largest - second:,}</b>", showarrow=False, xanchor="left",
        xshift=4, font={"color": palette.ACCENT, "size": 15},
    )  # fmt: skip
    return figure.update_layout(
        barmode="stack",
        bargap=0.3,
        xaxis={"title": "Distance (hops)", "range": [0, 1.005 * largest], "fixedrange": True},
        yaxis={"autorange": "reversed", "fixedrange": True},
        showlegend=False,
        margin={"t": 0, "b": 0, "l": 0, "r": 100},  # for the gap's label
        height=170,
    )


def _rubber_band_layout(bands: sparse.csr_array, corners: NDArray[Any]) -> NDArray[np.float64]:
    """Solve for each free node at the mean of its neighbours, and each corner at its pin."""
    pinned, pins = np.zeros(bands.shape[0]), np.zeros((bands.shape[0], 2))
    pinned[corners], pins[corners] = 1, _SQUARE
    balance = sparse.diags_array(1 - pinned) @ csgraph.laplacian(bands) + sparse.diags_array(pinned)
    return linalg.spsolve(balance.tocsc(), pins)


def _label(name: str) -> str:
    lines = textwrap.wrap(node_label(name), _LABEL_WIDTH, max_lines=2, placeholder="…")
    return "<br>".join(as_chart_text(line) for line in lines)
