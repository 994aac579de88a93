"""Where walks end whose every step runs along an arc or against one, found 64 walkers at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from engine.graphs.graph import Graph

WALKERS = 64
"""One to each bit of a word."""
ALONG, AGAINST = 0, 1


class Step:
    """Row i of `matrix` marks the nodes that lie one step from i."""

    def __init__(self, matrix: sparse.csr_array) -> None:
        self.matrix = matrix
        self._ends = matrix.indices.astype(np.intp)
        self._movers = np.flatnonzero(np.diff(matrix.indptr))
        self._first_ends = matrix.indptr[self._movers].astype(np.intp)

    def gather(self, words: NDArray[np.uint64]) -> NDArray[np.uint64]:
        """For each node, the union of the words that lie one step from it."""
        unions = np.zeros_like(words)
        unions[self._movers] = np.bitwise_or.reduceat(words.take(self._ends), self._first_ends)
        return unions


_steps: WeakKeyDictionary[Graph, tuple[Step, Step]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Walk:
    graph: Graph
    directions: tuple[int, ...]
    """`ALONG` or `AGAINST` for each step."""

    @property
    def steps(self) -> list[Step]:
        if self.graph not in _steps:
            arcs = _arc_matrix(self.graph)
            _steps[self.graph] = Step(arcs), Step(arcs.T.tocsr())
        return [_steps[self.graph][direction] for direction in self.directions]

    @property
    def step_cost(self) -> int:
        """The words that one step of 64 walkers touches."""
        return self.steps[0].matrix.nnz + self.graph.nodes

    def gather(self, words: NDArray[np.uint64]) -> NDArray[np.uint64]:
        """For each node, the union of the words that lie where its walks end."""
        for step in reversed(self.steps):
            words = step.gather(words)
        return words

    def ends(
        self, starts: NDArray[np.intp]
    ) -> Iterator[tuple[NDArray[np.intp], NDArray[np.bool_]]]:
        """For each 64 of the distinct `starts`: those, and a row for each that marks its ends."""
        way_back = Walk(self.graph, tuple(1 - direction for direction in self.directions[::-1]))
        for first in range(0, len(starts), WALKERS):
            walkers = starts[first : first + WALKERS]
            words = np.zeros(self.graph.nodes, np.uint64)
            words[walkers] = 1 << np.arange(len(walkers), dtype=np.uint64)
            yield walkers, _bit_rows(way_back.gather(words))[: len(walkers)]

    def count_ends(self, starts: NDArray[np.intp]) -> NDArray[np.int64]:
        batches = (count_marks(rows) for _, rows in self.ends(starts))
        return np.concatenate([np.zeros(0, np.int64), *batches])


def count_marks(rows: NDArray[np.bool_]) -> NDArray[np.int64]:
    """Row by row, since NumPy's fast count takes no axis."""
    return np.array([np.count_nonzero(row) for row in rows], dtype=np.int64)


def _arc_matrix(graph: Graph) -> sparse.csr_array:
    if graph.arcs is None:
        return graph.adjacency.astype(bool)
    ends = tuple(graph.arcs.T.astype(np.int32, order="C"))
    return sparse.csr_array((np.ones(len(graph.arcs), bool), ends), shape=(graph.nodes,) * 2)


def _bit_rows(words: NDArray[np.uint64]) -> NDArray[np.bool_]:
    """Row b holds bit b of every word. Four times as fast as transposing `np.unpackbits`."""
    octets = words.astype("<u8", copy=False).view(np.uint8).reshape(-1, 8).T.copy()
    masks = 1 << np.arange(8, dtype=np.uint8)
    return (octets[:, None] & masks[:, None]).astype(bool).reshape(WALKERS, -1)
