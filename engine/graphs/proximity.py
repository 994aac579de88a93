"""D-HYPR's four kinds of neighbourhood, as 0/1 matrices whose row i marks the neighbours of i.

With A the matrix of arcs and P = [Aᵏ > 0], which marks the walks of exactly k steps:

    diffusion-in    Pᵀ           j reaches i
    diffusion-out   P            i reaches j
    common-in       [PᵀP > 0]    some node reaches both, and j ≠ i
    common-out      [PPᵀ > 0]    both reach some node, and j ≠ i

An undirected edge counts as two arcs.
"""

from collections.abc import Iterator
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from engine.errors import InputError
from engine.graphs.graph import Graph
from engine.graphs.walk_estimate import estimate_pairs
from engine.graphs.walks import AGAINST, ALONG, WALKERS, Walk, count_marks

_LEGS = {
    "diffusion-in": (AGAINST,),
    "diffusion-out": (ALONG,),
    "common-in": (AGAINST, ALONG),
    "common-out": (ALONG, AGAINST),
}
"""Each kind as a walk, with k steps to a leg."""
KINDS = tuple(_LEGS)
MAX_ORDER = 3

_DENSE_SHARE = 1 / 8

_estimates: WeakKeyDictionary[Graph, dict[tuple[str, int], int]] = WeakKeyDictionary()


def proximity(graph: Graph, kind: str, k: int) -> sparse.csr_array | NDArray[np.bool_]:
    """Of booleans: an array if `is_dense` holds for the estimate, else CSR with sorted indices."""
    nodes = np.arange(graph.nodes)
    if is_dense(graph.nodes, estimate_entries(graph, kind, k)):
        matrix = np.empty((graph.nodes, graph.nodes), bool)
        for block, rows in _rows(graph, kind, k, nodes):
            matrix[block] = rows
        return matrix
    if (product := _multiplied(graph, kind, k)) is not None:
        return product
    return sparse.vstack([_compressed(rows) for _, rows in _rows(graph, kind, k, nodes)])


def estimate_entries(graph: Graph, kind: str, k: int) -> int:
    """The entries of `proximity`, without building it: exact on small graphs, else erring high."""
    walk, known = _walk(graph, kind, k), _estimates.setdefault(graph, {})
    if len(walk.steps) == 1:
        return walk.steps[0].matrix.nnz
    if (kind, k) not in known:
        pairs, starts = estimate_pairs(walk)
        # A walk there and back joins only nodes that can start it, and each of them to itself.
        known[kind, k] = max(min(pairs, starts**2) - starts, 0) if _is_common(kind) else pairs
    return known[kind, k]


def is_dense(nodes: int, entries: int) -> bool:
    """Whether a dense float32 product beats lists of indices, in memory and in time."""
    return entries > _DENSE_SHARE * nodes**2


def neighbourhood(graph: Graph, kind: str, k: int, node: int) -> NDArray[np.intp]:
    """The sorted neighbours of one node."""
    if not 0 <= node < graph.nodes:
        raise InputError(f"The node must be a number from 0 to {graph.nodes - 1}, not {node}.")
    _, rows = next(_rows(graph, kind, k, np.array([node])))
    return np.flatnonzero(rows[0])


def neighbour_counts(
    graph: Graph, kind: str, k: int, nodes: NDArray[np.intp]
) -> Iterator[NDArray[np.int64]]:
    """How many neighbours each of the distinct `nodes` has, in batches, so a caller can stop."""
    steps = _walk(graph, kind, k).steps
    if len(steps) == 1:
        yield np.diff(steps[0].matrix.indptr)[nodes].astype(np.int64)
    else:
        yield from (count_marks(rows) for _, rows in _rows(graph, kind, k, nodes))


def _walk(graph: Graph, kind: str, k: int) -> Walk:
    if kind not in KINDS:
        raise InputError(f"There is no neighbourhood {kind!r}. Choose from {', '.join(KINDS)}.")
    if k not in range(1, MAX_ORDER + 1):
        raise InputError(f"The order k must be from 1 to {MAX_ORDER}, not {k!r}.")
    return Walk(graph, tuple(np.repeat(_LEGS[kind], k).tolist()))


def _is_common(kind: str) -> bool:
    return len(_LEGS[kind]) == 2


def _rows(
    graph: Graph, kind: str, k: int, nodes: NDArray[np.intp]
) -> Iterator[tuple[NDArray[np.intp], NDArray[np.bool_]]]:
    for block, rows in _walk(graph, kind, k).ends(nodes):
        if _is_common(kind):
            rows[np.arange(len(block)), block] = False
        yield block, rows


def _multiplied(graph: Graph, kind: str, k: int) -> sparse.csr_array | None:
    """By sparse products, unless hubs make one of them slower than walking from every node."""
    walk = _walk(graph, kind, k)
    affordable = graph.nodes / WALKERS * walk.step_cost * len(walk.steps)
    step = walk.steps[0].matrix
    product = step.copy()
    for factor in range(1, k + _is_common(kind)):
        right = step if factor < k else product.T.tocsr()
        if np.diff(right.indptr)[product.indices].sum(dtype=np.int64) > affordable:
            return None
        product = product @ right
    if _is_common(kind):
        product = product > sparse.eye_array(graph.nodes, dtype=bool, format="csr")
    product.sort_indices()
    return product


def _compressed(rows: NDArray[np.bool_]) -> sparse.csr_array:
    """Several times as fast as `csr_array(rows)`, which searches in two dimensions."""
    marked, width = np.flatnonzero(rows), rows.shape[1]
    starts = np.searchsorted(marked, width * np.arange(len(rows) + 1)).astype(np.int32)
    columns = (marked % width).astype(np.int32)
    return sparse.csr_array((np.ones(len(marked), bool), columns, starts), shape=rows.shape)
