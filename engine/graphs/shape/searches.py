"""Breadth-first searches, from one source or from 64 at once."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.graphs.graph import Graph
from engine.graphs.shape.kernels import count_bits, kernel, lowest_bit

Nodes = NDArray[np.uint32]
"""Unsigned, which spares compiled code a check for negative indices."""
Hops = NDArray[np.int32]
"""One for each node; −1 where there is no path."""
Table = NDArray[Any]
"""Hops within a block, in the smallest unsigned type that holds them."""


@dataclass(frozen=True)
class Links:
    """A bare graph: the neighbours of node v are `targets[starts[v] : starts[v + 1]]`."""

    starts: Nodes
    targets: Nodes

    @classmethod
    def of(cls, graph: Graph) -> "Links":
        return cls(_nodes(graph.adjacency.indptr), _nodes(graph.adjacency.indices))

    @property
    def nodes(self) -> int:
        return len(self.starts) - 1

    @property
    def edges(self) -> int:
        return len(self.targets) // 2

    @property
    def degrees(self) -> Nodes:
        return np.diff(self.starts)

    def hops_from(self, sources: ArrayLike) -> Hops:
        """Hops to the nearest of the sources."""
        return self.search(sources)[0]

    def search(self, sources: ArrayLike) -> tuple[Hops, Nodes]:
        """The same, and the nodes in the order they were reached."""
        hops, queue = np.full(self.nodes, -1, np.int32), np.empty(self.nodes, np.uint32)
        return hops, queue[: _search(self.starts, self.targets, _nodes(sources), hops, queue)]

    def search_together(self, sources: ArrayLike, table: Table | None = None) -> NDArray[np.int64]:
        """How many pairs of a source and a node lie 0, 1, 2, … hops apart, for up to 64 sources.

        With a `table`, the sources must be consecutive, and `table[node, source]` gets the hops.
        """
        counts = np.empty(self.nodes, np.int64)
        return counts[: _search_together(self.starts, self.targets, _nodes(sources), counts, table)]

    def path(self, start: int, hops_to_end: Hops, preferred: NDArray[np.bool_]) -> Nodes:
        """A shortest path, which steps on `preferred` nodes where it has the choice."""
        path = np.full(hops_to_end[start] + 1, start, np.uint32)
        _descend(self.starts, self.targets, hops_to_end, preferred, path)
        return path


def _nodes(numbers: ArrayLike) -> Nodes:
    return np.array(numbers, dtype=np.uint32, ndmin=1)


@kernel
def _search(starts: Nodes, targets: Nodes, sources: Nodes, hops: Hops, queue: Nodes) -> int:
    taken, queued = 0, 0
    for source in sources:
        hops[source], queue[queued] = 0, source
        queued += 1
    while taken < queued:
        node = queue[taken]
        taken += 1
        for link in range(starts[node], starts[node + 1]):
            other = targets[link]
            if hops[other] < 0:
                hops[other], queue[queued] = hops[node] + 1, other
                queued += 1
    return queued


@kernel
def _search_together(
    starts: Nodes, targets: Nodes, sources: Nodes, counts: NDArray[np.int64], table: Table | None
) -> int:
    """Each source owns one bit of a word, so searches that meet share a step (Then et al. 2014)."""
    nodes = len(starts) - 1
    seen, arriving = np.zeros(nodes, np.uint64), np.zeros(nodes, np.uint64)
    reached, reached_count = np.empty(nodes + 1, np.uint32), len(sources)
    front, front_words = np.empty(nodes + 1, np.uint32), np.empty(nodes + 1, np.uint64)
    for bit, source in enumerate(sources):
        reached[bit], arriving[source] = source, np.uint64(1) << np.uint64(bit)

    # Both lists grow by writing first and counting after: a branch there would be unpredictable.
    for hops in range(nodes + 1):
        front_count = 0
        for node in reached[:reached_count]:
            word = arriving[node] & ~seen[node]
            seen[node] |= word
            arriving[node] = 0
            front[front_count], front_words[front_count] = node, word
            front_count += word != 0
        if front_count == 0:
            break
        counts[hops] = reached_count = 0
        for place in range(front_count):
            node, word = front[place], front_words[place]
            counts[hops] += count_bits(word)
            for link in range(starts[node], starts[node + 1]):
                other = targets[link]
                reached[np.uint32(reached_count)] = other
                reached_count += arriving[other] == 0
                arriving[other] |= word
            if table is not None:
                while word:
                    table[node, sources[0] + lowest_bit(word)] = hops
                    word &= word - np.uint64(1)
    return hops


@kernel
def _descend(
    starts: Nodes, targets: Nodes, hops: Hops, preferred: NDArray[np.bool_], path: Nodes
) -> None:
    for step in range(1, len(path)):
        node = path[step - 1]
        for other in targets[starts[node] : starts[node + 1]]:
            if hops[other] < hops[node]:
                path[step] = other
                if preferred[other]:
                    break
