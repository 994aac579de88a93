"""Synthetic graphs."""

import itertools
import operator
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from engine.graphs.graph import Graph, check_size

FEATURE_COLUMNS, FEATURE_DENSITY = 100, 0.1

_CHOICES, _OWN_COMMUNITY, _RETURNED, _CONTRARY = 4, 0.92, 0.15, 0.03
"""Of `digraph`: the arcs that a newcomer draws, and three chances for each."""
_STANDINGS = (0, 1, 0, -1, 0, 1)
"""Well liked (1) or disliked (−1). Dealt in order of popularity, so every size has the same mix."""


def tree(name: str, branching: Sequence[int]) -> Graph:
    """A tree whose nodes at depth k have `branching[k]` children. Labels name the top branches."""
    widths = [1, *itertools.accumulate(branching, operator.mul)]
    nodes = sum(widths)
    check_size(nodes, nodes - 1)
    parents = np.repeat(np.arange(nodes - widths[-1]), np.repeat(branching, widths[:-1]))
    branches = [np.arange(width) * widths[1] // width + 1 for width in widths[1:]]
    return Graph.from_edges(
        name,
        np.column_stack([parents, np.arange(1, nodes)]),
        features=sparse_gaussian_features(nodes),
        labels=["root", *(f"branch {branch}" for branch in np.concatenate(branches))],
        root=0,
    )


def tree1111(name: str) -> Graph:
    """Katsman and Gilbert's tree at γ = 0, where a node's features owe nothing to its parent's."""
    shape = tree(name, [10, 10, 10])
    noise = np.random.default_rng(0).standard_normal((shape.nodes, 1000), dtype=np.float32)
    return replace(shape, features=noise)


def grid(name: str, rows: int, columns: int) -> Graph:
    """A lattice, rooted at its middle. Labels name the quadrants."""
    check_size(rows * columns, 2 * rows * columns - rows - columns)
    node = np.arange(rows * columns).reshape(rows, columns)
    across = np.column_stack([node[:, :-1].ravel(), node[:, 1:].ravel()])
    down = np.column_stack([node[:-1].ravel(), node[1:].ravel()])
    cells = list(itertools.product(range(rows), range(columns)))
    return Graph.from_edges(
        name,
        np.concatenate([across, down]),
        names=[f"{row},{column}" for row, column in cells],
        features=sparse_gaussian_features(rows * columns),
        labels=[f"quadrant {1 + 2 * (2 * i >= rows) + (2 * j >= columns)}" for i, j in cells],
        root=int(node[rows // 2, columns // 2]),
    )


def digraph(name: str, nodes: int, communities: int) -> Graph:
    """Communities that grow by preferential attachment, with signed arcs and no features.

    An arc is positive if it runs to a well-liked node, or within a community to one that is not
    disliked. A few signs are then flipped.
    """
    random = np.random.default_rng(0)
    arcs = np.array(_attach(nodes, communities, random))
    standing = np.empty(nodes, int)
    by_popularity = np.argsort(-np.bincount(arcs[:, 1], minlength=nodes), kind="stable")
    standing[by_popularity] = np.resize(_STANDINGS, nodes)
    within = arcs[:, 0] % communities == arcs[:, 1] % communities
    positive = (within + standing[arcs[:, 1]] > 0) ^ (random.random(len(arcs)) < _CONTRARY)
    return Graph.from_edges(
        name,
        arcs,
        labels=[f"community {node % communities + 1}" for node in range(nodes)],
        directed=True,
        signs=np.where(positive, 1, -1),
    )


def _attach(nodes: int, communities: int, random: np.random.Generator) -> list[tuple[int, int]]:
    """Nodes join the communities in turn, and point to earlier ones by their popularity."""
    # A node has a ticket in its community's urn, and one more for each time it was chosen.
    urns = [[founder] for founder in range(communities)]
    arcs = [(founder, (founder + 1) % communities) for founder in range(communities)]
    for node in range(communities, nodes):
        away = random.integers(1, communities, _CHOICES)
        visited = (node + away * (random.random(_CHOICES) > _OWN_COMMUNITY)) % communities
        for chosen in sorted({urns[urn][random.integers(len(urns[urn]))] for urn in visited}):
            arcs.append((node, chosen))
            urns[chosen % communities].append(chosen)
            if random.random() < _RETURNED:
                arcs.append((chosen, node))
        urns[node % communities].append(node)
    return arcs


def sparse_gaussian_features(nodes: int) -> NDArray[np.float32]:
    """Pure noise, a tenth of it non-zero; as in the paper, the same for every seed."""
    random = np.random.default_rng(0)
    shape = (nodes, FEATURE_COLUMNS)
    values = random.standard_normal(shape, dtype=np.float32)
    values[random.random(shape, dtype=np.float32) >= FEATURE_DENSITY] = 0
    return values
