"""The stress of any embedding against its graph's distances, whatever it was trained for."""

from functools import lru_cache

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from engine.analysis.fit import best_head
from engine.geometry.space import Space
from engine.graphs.distances import all_distances, distances_from
from engine.graphs.graph import Graph

EXACT_STRESS_UP_TO = 1024
"""Nodes. Past it, stress is estimated from a few sources' distances to this many nodes."""
_MOST_SOURCES, _FEWEST_SOURCES, _SEARCH_STEPS = 256, 16, 2**23


class GraphStress:
    """Every run on a graph is measured on the same connected pairs."""

    def __init__(self, graph: Graph, features: NDArray[np.float32] | None) -> None:
        self._sources, self._targets, self._counted, self._true = _pairs(graph)
        self._of_features = None
        if features is not None:
            ends = (torch.tensor(features[at].T).double() for at in (self._sources, self._targets))
            self._of_features = self._stress(Space(0), *ends)

    def scores(self, space: Space, points: Tensor) -> dict[str, float | None]:
        """For one run's `(dim, nodes)`. Without features there is nothing to normalise by."""
        stress = self._stress(space, points[:, self._sources], points[:, self._targets])
        normalised = stress / self._of_features if self._of_features else None
        return {"embedding_stress": stress, "normalised_stress": normalised}

    def _stress(self, space: Space, sources: Tensor, targets: Tensor) -> float:
        distances = space.cross_distances(sources, targets).numpy()[self._counted]
        if not (len(distances) and np.isfinite(distances).all()):
            return np.nan
        slope, intercept = best_head(self._true, distances)
        return float(np.square((slope * distances + intercept) / self._true - 1).mean())


@lru_cache(maxsize=2)
def _pairs(graph: Graph) -> tuple[np.ndarray, ...]:
    """Sources, targets, which of their pairs count, and those pairs' distances in the graph."""
    if graph.nodes <= EXACT_STRESS_UP_TO:
        sources = targets = np.arange(graph.nodes)
        true = np.triu(all_distances(graph))
    else:
        random = np.random.default_rng(0)
        affordable = _SEARCH_STEPS // (graph.nodes + len(graph.edges))
        sources, targets = (
            random.choice(graph.nodes, count, replace=False)
            for count in (min(max(affordable, _FEWEST_SOURCES), _MOST_SOURCES), EXACT_STRESS_UP_TO)
        )
        true = distances_from(graph, sources)[:, targets]
    return sources, targets, true > 0, true[true > 0]
