"""Shortest paths, which ignore direction: in hops, or along the edges' lengths if they have any."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse import csgraph

from engine.graphs.graph import Graph

Distances = NDArray[np.uint16] | NDArray[np.uint32] | NDArray[np.float32]
"""Whole numbers for hops. Nodes of different components are at 0, like a node and itself."""

_CELLS_AT_ONCE = 2**22


def unit_of(graph: Graph) -> str:
    return "hops" if graph.lengths is None else "median lengths"


def all_distances(graph: Graph) -> Distances:
    """`(nodes, nodes)`."""
    return graph.hops if graph.lengths is None else _all_lengths(graph)


def distances_from(graph: Graph, sources: NDArray[np.integer]) -> Distances:
    """`(sources, nodes)`."""
    hops = "uint16" if graph.nodes <= 2**16 else "uint32"
    matrix, kind = _edge_lengths(graph), hops if graph.lengths is None else "float32"
    table, step = np.empty((len(sources), graph.nodes), kind), _CELLS_AT_ONCE // graph.nodes
    for first in range(0, len(sources), step):
        found = csgraph.dijkstra(matrix, indices=sources[first : first + step])
        table[first : first + step] = np.where(found < np.inf, found, 0)
    return table


def shortest_path(graph: Graph, start: int, end: int) -> list[int]:
    """Its nodes, ends included, for two nodes of one component."""
    _, onwards = csgraph.dijkstra(_edge_lengths(graph), indices=end, return_predecessors=True)
    path = [start]
    while onwards[path[-1]] >= 0:
        path.append(int(onwards[path[-1]]))
    return path


def some_linked_nodes(graph: Graph, count: int, *, seed: int) -> NDArray[np.intp]:
    return np.random.default_rng(seed).permutation(linked_nodes(graph))[:count]


def linked_nodes(graph: Graph) -> NDArray[np.intp]:
    return np.flatnonzero(graph.degrees)


def _edge_lengths(graph: Graph) -> sparse.csr_array:
    if graph.lengths is None:
        return graph.adjacency
    ends = tuple(np.vstack([graph.edges, graph.edges[:, ::-1]]).T.astype(np.int32))
    return sparse.csr_array((np.tile(graph.lengths, 2), ends), graph.adjacency.shape)


@lru_cache(maxsize=1)
def _all_lengths(graph: Graph) -> Distances:
    return distances_from(graph, np.arange(graph.nodes))
