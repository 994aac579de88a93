"""The pairs whose distance is predicted, and which of them are held out."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from engine.graphs.distances import Distances, all_distances, distances_from, some_linked_nodes
from engine.graphs.graph import Graph
from engine.tasks.splits import NO_PART, Part, Streams, random_split

_GLANCE_PAIRS = 5000


@dataclass(frozen=True)
class PairTargets:
    first: NDArray[np.int64]
    second: NDArray[np.int64]
    true: Distances


class PairSplit:
    """All connected pairs, split 70/15/15; or those of a few `sources`, with the sources so split.

    In training, a held-out source is a node like any other. So its pairs stand for all pairs, which
    further pairs of a training source would not. The control shuffles the distances.

    The tables are the last columns of the upper triangle over the nodes in `order`, which puts the
    sources last.
    """

    def __init__(self, graph: Graph, seed: int, *, control: bool, sources: int = 0) -> None:
        random, shuffler, *_ = Streams.of(seed)
        if sources:
            self.order, self.targets = _to_sources(graph, sources)
            of_nodes = np.full(graph.nodes, NO_PART, dtype=np.uint8)
            of_nodes[-sources:] = random_split(sources, random)
            self.parts = np.minimum.outer(of_nodes, of_nodes[-sources:])
            self.parts[self.targets == 0] = NO_PART
        else:
            self.order, self.targets = np.arange(graph.nodes), np.triu(all_distances(graph))
            self.parts = np.full(self.targets.shape, NO_PART, dtype=np.uint8)
            self.parts[self.targets > 0] = random_split(int((self.targets > 0).sum()), random)
        if control:
            self.targets, connected = self.targets.copy(), self.targets > 0
            self.targets[connected] = shuffler.permutation(self.targets[connected])

    def pairs(self, part: Part, most: int | None = None) -> PairTargets:
        """The part's pairs; past `most`, every so many of them."""
        places = np.flatnonzero(self.parts == part)
        nodes, columns = self.parts.shape
        if most and len(places) > most:
            step = -(-len(places) // most)
            # Rows of sampled pairs repeat one pattern, which an even stride could fall in with.
            jitter = np.random.default_rng(0).integers(step if columns < nodes else 1, size=most)
            picked = np.arange(0, len(places), step)
            places = places[np.minimum(picked + jitter[: len(picked)], len(places) - 1)]
        row, column = np.divmod(places, columns)
        return PairTargets(
            self.order[row], self.order[column - columns], self.targets.ravel()[places]
        )

    @cached_property
    def glanced(self) -> PairTargets:
        return self.pairs(Part.VAL, most=_GLANCE_PAIRS)


@lru_cache(maxsize=1)
def _to_sources(graph: Graph, count: int) -> tuple[NDArray[np.intp], Distances]:
    """The same for every seed."""
    sources = some_linked_nodes(graph, count, seed=0)
    order = np.concatenate([np.delete(np.arange(graph.nodes), sources), sources])
    table = distances_from(graph, sources).T[order]
    table[-count:] = np.triu(table[-count:])
    return order, table
