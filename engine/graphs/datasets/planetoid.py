"""Planetoid's pickles, which hold the test nodes apart from the others."""

from pathlib import Path

import numpy as np
from scipy import sparse

from engine.graphs.datasets.parts import neighbour_pairs, numbered_classes, whole_numbers
from engine.graphs.datasets.pickles import unpickle
from engine.graphs.graph import NO_CLASS, Graph


def citations(
    name: str,
    *,
    neighbours: Path,
    test_nodes: Path,
    labels: Path,
    test_labels: Path,
    features: Path | None = None,
    test_features: Path | None = None,
) -> Graph:
    pairs = neighbour_pairs(unpickle(neighbours))
    count, tested = pairs.max() + 1, whole_numbers(test_nodes)

    def by_node(first: np.ndarray, test: np.ndarray) -> np.ndarray:
        """Citeseer has nodes that are in neither part; their rows stay zero."""
        table = np.zeros((count, first.shape[1]), dtype=np.float32)
        table[: len(first)], table[tested] = first, test
        return table

    one_hot = by_node(unpickle(labels), unpickle(test_labels))
    classed = one_hot.any(axis=1)
    words = by_node(_dense(features), _dense(test_features)) if features and test_features else None
    return Graph.from_edges(
        name,
        pairs,
        features=words,
        labels=np.where(classed, numbered_classes(one_hot.argmax(axis=1)), NO_CLASS).tolist(),
        remarks=[] if classed.all() else [f"{(~classed).sum()} nodes have no class and no words."],
    )


def _dense(path: Path) -> np.ndarray:
    state = unpickle(path).state
    parts = state["data"], state["indices"], state["indptr"]
    return sparse.csr_array(parts, shape=state["_shape"]).toarray()
