"""Which nodes of a still disk are named, and on which side, so that no two names overlap."""

import unicodedata
from typing import NamedTuple

import numpy as np

from engine.graphs.graph import Graph

_LONGEST_NAME, _TRIES_A_LABEL = 32, 25
_LETTER, _LINE, _SPACE = 0.62, 1.3, 0.45
"""In font sizes."""
_SIDES = {
    "middle right": (1, 0), "top right": (1, 1), "top center": (0, 1), "top left": (-1, 1),
    "middle left": (-1, 0), "bottom left": (-1, -1), "bottom center": (0, -1),
    "bottom right": (1, -1),
}  # fmt: skip


class Label(NamedTuple):
    node: int
    text: str
    side: str
    """As Plotly's `textposition`."""


def place_labels(
    graph: Graph, places: np.ndarray, font: float, gap: float, most: int
) -> list[Label]:
    """The centre and the hubs first, each facing outwards where there is room.

    `places` is `(nodes, 2)` in a frame from −1 to 1. The font size and the `gap` from a node to
    its name are in that frame too.
    """
    degrees = np.diff(graph.adjacency.indptr).astype(float)
    degrees[graph.centre] = np.inf
    ranked = np.lexsort((np.hypot(*places.T), -degrees))[: _TRIES_A_LABEL * most]
    ways, sides = np.array(list(_SIDES.values())), list(_SIDES)
    labels: list[Label] = []
    middles, halves = np.empty((0, 2)), np.empty((0, 2))
    for node in ranked.tolist():
        if len(labels) == most:
            break
        text = shortened(graph.names[node])
        half, dot = font * np.array([_width(text) + _SPACE, _LINE]) / 2, np.full(2, gap / 2)
        if (np.abs(middles - places[node]) < halves).all(axis=1).any():
            continue
        for way in np.argsort(-(ways @ places[node]) / np.hypot(*ways.T), kind="stable"):
            middle = places[node] + ways[way] * (half + gap)
            touches = (np.abs(middles - middle) < halves + half).all(axis=1).any()
            if not touches and (np.abs(middle) + half <= 1).all():
                labels.append(Label(node, text, sides[way]))
                middles = np.vstack([middles, middle, places[node]])
                halves = np.vstack([halves, half, dot])
                break
    return labels


def shortened(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 1]}…"


def _width(text: str) -> float:
    return sum(1 if unicodedata.east_asian_width(letter) in "WF" else _LETTER for letter in text)
