"""A small graph with edges added, to see what they do to δ."""

import itertools
import math
from collections.abc import Iterable

import numpy as np

from engine.graphs.graph import Graph

FILLS = 20
"""Steps from no random edge to all of them. The first are the smallest, since they do the most."""


def with_shortcuts(graph: Graph, chosen: Iterable[Iterable[int]] = (), fill: int = 0) -> Graph:
    """With the `chosen` pairs joined, and random ones, among which are those of any lower fill."""
    present = set(map(tuple, graph.edges.tolist()))
    missing = [p for p in itertools.combinations(range(graph.nodes), 2) if p not in present]
    count = math.ceil(len(missing) * fill**2 / FILLS**2)
    drawn = np.random.default_rng(0).permutation(missing)[:count]
    edges = [*graph.edges, *map(list, chosen), *drawn]
    return Graph.from_edges(graph.name, edges, names=graph.names, root=graph.root)
