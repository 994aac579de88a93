"""How faithful an embedding is to its graph, whatever it was trained for."""

import numpy as np
from numpy.typing import NDArray

from engine.graphs.graph import Graph


def distortions(
    hops: NDArray[np.integer], distances: NDArray[np.float64]
) -> dict[str, float | None]:
    """Over the given pairs; neither figure changes when the embedding is rescaled.

    `worst_distortion` is the largest expansion times the largest contraction (Sarkar 2011), and
    None where two nodes coincide. `average_distortion` is the mean of |s·d/D − 1| at the scale s
    that makes the mean of s·d/D one.
    """
    ratios = distances / hops
    least, mean = ratios.min(), ratios.mean()
    return {
        "worst_distortion": float(ratios.max() / least) if least > 0 else None,
        "average_distortion": float(np.abs(ratios / mean - 1).mean()) if mean > 0 else 1.0,
    }


def reconstruction(graph: Graph, distances: NDArray[np.float64]) -> dict[str, float]:
    """How well each node's nearest points are its neighbours (Nickel and Kiela 2017).

    `map` is the mean over nodes of average precision. `mean_rank` is the mean over edges of a
    neighbour's rank among non-neighbours, 1 at best. Ties count against the embedding, and nodes
    of other components are left out.
    """
    starts, neighbours = graph.adjacency.indptr, graph.adjacency.indices
    precisions, intruders = [], []
    for node in np.flatnonzero(np.diff(starts)):
        near = neighbours[starts[node] : starts[node + 1]]
        to_neighbours = np.sort(distances[node, near])
        rivals = distances[node, (graph.hops[node] > 1) & (distances[node] <= to_neighbours[-1])]
        ahead = np.searchsorted(np.sort(rivals), to_neighbours, side="right")
        found = np.arange(1, len(near) + 1)
        precisions.append((found / (found + ahead)).sum() / len(near))
        intruders.append(ahead)
    return {
        "map": float(np.mean(precisions)),
        "mean_rank": float(np.concatenate(intruders).mean() + 1),
    }
