"""The inputs that a model is given."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from engine.graphs.graph import Graph

_WALK_LENGTHS, _COLUMNS_EACH = (0, 4, 16, 64), 32


def input_width(graph: Graph, kind: str) -> int:
    """The columns that `input_features` gives."""
    given = graph.features.shape[1] if graph.features is not None and kind != "structural" else 0
    return given + (len(_WALK_LENGTHS) * _COLUMNS_EACH if kind != "given" else 0)


def input_features(graph: Graph, kind: str) -> NDArray[np.float32]:
    """`(nodes, columns)`: the `given` features, the `structural` ones, or `both`."""
    parts = [] if kind == "given" else [structural_features(graph)]
    if graph.features is not None and kind != "structural":
        parts.insert(0, graph.features)
    return np.hstack(parts)


def structural_features(graph: Graph) -> NDArray[np.float32]:
    """Noise averaged along lazy random walks of several lengths.

    Short walks tell a node from its neighbours and long ones tell regions apart, at a cost linear
    in the edges. They use nothing but the edges, which message passing sees anyway.
    """
    random = np.random.default_rng(0)
    degrees = np.maximum(graph.adjacency.sum(axis=1), 1)
    walk = (sparse.eye_array(graph.nodes) + graph.adjacency / degrees[:, None]).tocsr() / 2
    parts = []
    for length in _WALK_LENGTHS:
        noise = random.standard_normal((graph.nodes, _COLUMNS_EACH))
        for _ in range(length):
            noise = walk @ noise
        noise -= noise.mean(axis=0)
        # The floor keeps rounding from being blown up where a walk has mixed completely.
        parts.append(noise / np.maximum(noise.std(axis=0), 1e-3))
    return (np.hstack(parts) * 0.3).astype(np.float32)
