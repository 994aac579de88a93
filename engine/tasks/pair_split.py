"""The pairs whose distance is predicted, and which of them are held out."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csgraph

from engine.graphs.graph import Graph
from engine.tasks.task import MIN_EXAMPLES, Part, Streams, random_split

ALL_PAIRS_UP_TO = 10_000
"""Nodes."""
MOST_SAMPLED = 1_000_000
_SAMPLED_A_NODE, _SOURCES, _GLANCE_PAIRS = 12, 200, 5000


@dataclass(frozen=True)
class Pairs:
    first: NDArray[np.int64]
    second: NDArray[np.int64]
    hops: NDArray[np.integer]


class Split:
    targets: np.ndarray
    parts: NDArray[np.uint8]

    def pairs(self, part: Part, most: int | None = None) -> Pairs:
        """The part's pairs; past `most`, every so many of them."""
        places = np.flatnonzero(self.parts == part)
        if most:
            places = places[:: -(-len(places) // most)]
        return Pairs(*self._ends(places), self.targets.ravel()[places])

    @cached_property
    def glanced(self) -> Pairs:
        return self.pairs(Part.VAL, most=_GLANCE_PAIRS)

    def _ends(self, places: NDArray[np.int64]) -> tuple[np.ndarray, np.ndarray]:
        raise NotImplementedError


class PairSplit(Split):
    """All connected pairs i < j, split 70/15/15. The control shuffles their distances."""

    def __init__(self, graph: Graph, seed: int, *, control: bool) -> None:
        random, shuffler, *_ = Streams.of(seed)
        self.targets = np.triu(graph.hops)
        connected = self.targets > 0
        self.parts = np.full(connected.shape, len(Part), dtype=np.uint8)
        self.parts[connected] = random_split(int(connected.sum()), random)
        if control:
            self.targets[connected] = shuffler.permutation(self.targets[connected])

    def _ends(self, places: NDArray[np.int64]) -> tuple[np.ndarray, np.ndarray]:
        return np.divmod(places, len(self.parts))


class SampledSplit(Split):
    """Pairs from a few source nodes, with the sources split 70/15/15.

    In training, a held-out source is a node like any other. So its pairs stand for all pairs, which
    further pairs of a training source would not.
    """

    def __init__(self, graph: Graph, seed: int, *, control: bool) -> None:
        random, shuffler, *_ = Streams.of(seed)
        self.sample = sampled_pairs(graph)
        sources, units = np.unique(self.sample.first, return_inverse=True)
        if len(sources) < MIN_EXAMPLES:
            units = np.arange(len(units))
        self.parts = random_split(units.max() + 1, random)[units]
        self.targets = shuffler.permutation(self.sample.hops) if control else self.sample.hops

    def _ends(self, places: NDArray[np.int64]) -> tuple[np.ndarray, np.ndarray]:
        return self.sample.first[places], self.sample.second[places]


def most_sampled(graph: Graph) -> int:
    return min(_SAMPLED_A_NODE * graph.nodes, MOST_SAMPLED)


@lru_cache(maxsize=1)
def sampled_pairs(graph: Graph) -> Pairs:
    """Distinct connected pairs, the same for every seed."""
    random, taken, rows = np.random.default_rng(0), np.zeros(graph.nodes, dtype=bool), []
    for source in random.permutation(np.unique(graph.edges))[:_SOURCES]:
        taken[source] = True
        hops = csgraph.dijkstra(graph.adjacency, indices=source, unweighted=True)
        reached = np.flatnonzero(np.isfinite(hops) & ~taken)
        ends = random.permutation(reached)[: most_sampled(graph) // _SOURCES]
        rows.append(np.stack([np.full_like(ends, source), ends, hops[ends].astype(np.int64)]))
    return Pairs(*np.hstack(rows))
