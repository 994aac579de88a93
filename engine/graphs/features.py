"""The inputs that a model is given."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse import csgraph

from engine.graphs.graph import Graph

Table = NDArray[np.float32]
"""`(nodes, columns)`."""

_WALK_LENGTHS, _COLUMNS_EACH = (0, 4, 16, 64), 32
_DEGREE_COLUMNS = {"none": 0, "log": 1, "one-hot": 6}
_SPARSE_FROM_COLUMNS, _SPARSE_UP_TO_SHARE = 256, 0.15


def varied(graph: Graph, *, gamma: float, noise: float, random: np.random.Generator) -> Graph:
    """The graph with its own features changed, as the microscope paper's experiments do.

    Going down a tree, each node adds `gamma` times its parent's features to its own (Katsman and
    Gilbert 2025). Then every value gets Gaussian noise of deviation `noise`.
    """
    if graph.features is None or not (gamma or noise):
        return graph
    table = graph.features.copy()
    if gamma:
        order, parents = csgraph.breadth_first_order(graph.adjacency, graph.root)
        for node in order[1:]:
            table[node] += gamma * table[parents[node]]
    if noise:
        table += noise * random.standard_normal(table.shape, dtype=np.float32)
    return replace(graph, features=table)


def input_features(
    graph: Graph, kind: str, *, scaling: str = "none", degree: str = "none"
) -> Table:
    """The `given` features, the `structural` ones, or `both`; then the degree's columns."""
    parts = [] if kind == "given" else [structural_features(graph)]
    if graph.features is not None and kind != "structural":
        parts.insert(0, scaled(graph.features, scaling))
    if degree != "none":
        parts.append(degree_features(graph, degree))
    return parts[0] if len(parts) == 1 else np.hstack(parts)


def input_size(
    graph: Graph, kind: str, *, scaling: str, degree: str, noisy: bool
) -> tuple[int, int]:
    """The columns that `input_features` gives, and the most values of them that are not zero."""
    if kind == "identity":
        return graph.nodes, graph.nodes
    columns = len(_WALK_LENGTHS) * _COLUMNS_EACH * (kind != "given")
    filled = graph.nodes * (columns + (1 + graph.directed) * (degree != "none"))
    if graph.features is not None and kind != "structural":
        columns += graph.features.shape[1]
        filled += graph.features.size if noisy or scaling == "standard" else _filled(graph)
    return columns + _DEGREE_COLUMNS[degree] * (1 + graph.directed), filled


def is_sparse(shape: tuple[int, ...], filled: int) -> bool:
    """Whether a table is worth multiplying by its non-zero values alone, as a bag of words is."""
    nodes, columns = shape
    return columns >= _SPARSE_FROM_COLUMNS and filled <= _SPARSE_UP_TO_SHARE * nodes * columns


def scaled(table: Table, scaling: str) -> Table:
    match scaling:
        case "sum":
            return _divided(table, np.abs(table).sum(axis=1, keepdims=True))
        case "length":
            return _divided(table, np.sqrt(np.einsum("ij,ij->i", table, table))[:, None])
        case "tf-idf":
            rarity = 1 + np.log((1 + len(table)) / (1 + np.count_nonzero(table, axis=0)))
            return scaled(table * rarity.astype(np.float32), "length")
        case "standard":
            centred = table - table.mean(axis=0, dtype=np.float64)
            return _divided(centred, centred.std(axis=0)).astype(np.float32)
    return table


def degree_features(graph: Graph, kind: str) -> Table:
    """The standardised `log`, or the `one-hot` columns that HGCN's authors give Airport.

    A directed graph has them for the out-degree and for the in-degree.
    """
    ends = graph.links.T if graph.directed else [graph.edges.ravel()]
    degrees = np.column_stack([np.bincount(end, minlength=graph.nodes) for end in ends])
    if kind == "log":
        return scaled(np.log(np.maximum(degrees, 1), dtype=np.float32), "standard")
    columns = _DEGREE_COLUMNS[kind]
    return np.eye(columns, dtype=np.float32)[np.minimum(degrees, columns - 1)].reshape(
        graph.nodes, -1
    )


def structural_features(graph: Graph) -> Table:
    """Noise averaged along lazy random walks of several lengths.

    Short walks tell a node from its neighbours and long ones tell regions apart, at a cost linear
    in the edges. They use nothing but the edges, which message passing sees anyway.
    """
    random = np.random.default_rng(0)
    degrees = np.maximum(graph.degrees, 1)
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


@lru_cache(maxsize=4)
def _filled(graph: Graph) -> int:
    return 0 if graph.features is None else int(np.count_nonzero(graph.features))


def _divided(table: np.ndarray, divisors: np.ndarray) -> np.ndarray:
    return table / np.where(divisors > 0, divisors, 1)
