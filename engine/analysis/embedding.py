"""How faithful an embedding is to its graph, whatever it was trained for."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from torch import Tensor

from engine.analysis.stretch import distortions
from engine.geometry.space import Space
from engine.graphs.distances import Distances, all_distances, distances_from, some_linked_nodes
from engine.graphs.graph import Graph

ALL_PAIRS_UP_TO = 4000
"""Nodes."""
_SOURCES = 32


def faithfulness(
    graph: Graph, space: Space, points: Tensor, *, exact: bool | None = None
) -> dict[str, float | None]:
    """Distortion and reconstruction of `(dim, nodes)`: by default `exact` on a small graph.

    Estimates come from a few nodes' distances, which say nothing of the worst pair.
    """
    sources, true, counted = measured_pairs(graph, exact=exact)
    if sources is None:
        distances = space.all_distances(points).numpy()
        return distortions(true[counted], distances[counted]) | reconstruction(graph, distances)
    distances = space.cross_distances(points[:, sources], points).numpy()
    average = distortions(true[counted], distances[counted])["average_distortion"]
    return {"average_distortion": average} | reconstruction(graph, distances, sources)


def measured_pairs(
    graph: Graph, *, exact: bool | None = None
) -> tuple[NDArray[np.intp] | None, Distances, NDArray[np.bool_]]:
    """Sources (None for all nodes), their distances to every node, and which of those count."""
    if graph.nodes <= ALL_PAIRS_UP_TO if exact is None else exact:
        true = all_distances(graph)
        return None, true, np.triu(true > 0)
    sources, true = _sample(graph)
    return sources, true, true > 0


def reconstruction(
    graph: Graph, distances: NDArray[np.float64], sources: NDArray[np.intp] | None = None
) -> dict[str, float]:
    """How well each node's nearest points are its neighbours (Nickel and Kiela 2017).

    `map` is the mean over nodes of average precision. `mean_rank` is the mean over edges of a
    neighbour's rank among non-neighbours, 1 at best. Ties count against the embedding, and nodes
    of other components are left out. `distances` has a row for each node, or each of `sources`.
    """
    starts, neighbours = graph.adjacency.indptr, graph.adjacency.indices
    precisions, intruders = [], []
    for node, row in zip(
        range(graph.nodes) if sources is None else sources, distances, strict=True
    ):
        if not len(near := neighbours[starts[node] : starts[node + 1]]):
            continue
        to_neighbours = np.sort(row[near])
        is_rival = (graph.components == graph.components[node]) & (row <= to_neighbours[-1])
        is_rival[near] = is_rival[node] = False
        rivals = row[is_rival]
        ahead = np.searchsorted(np.sort(rivals), to_neighbours, side="right")
        found = np.arange(1, len(near) + 1)
        precisions.append((found / (found + ahead)).sum() / len(near))
        intruders.append(ahead)
    return {
        "map": float(np.mean(precisions)),
        "mean_rank": float(np.concatenate(intruders).mean() + 1),
    }


@lru_cache(maxsize=1)
def _sample(graph: Graph) -> tuple[NDArray[np.intp], Distances]:
    sources = some_linked_nodes(graph, _SOURCES, seed=1)  # Seed 0 draws those of training.
    return sources, distances_from(graph, sources)
