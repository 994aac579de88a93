"""Which edges a link predictor may see, and the pairs that it is scored on."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from engine.graphs.graph import Graph
from engine.tasks.task import Streams

Pairs = NDArray[np.int64]
"""`(pairs, 2)`, each with its lesser node first."""

MIN_EDGES = 20
"""The fewest of which 5% is a whole edge."""


@dataclass(frozen=True)
class Examples:
    """As many non-edges as edges."""

    edges: Pairs
    non_edges: Pairs


@dataclass(frozen=True)
class EdgeSplit:
    """Edges split 85/5/10. An edge is one unordered pair, so it leaves in both directions."""

    graph: Graph
    seed: int
    control: bool = False
    """Whether the pairs to predict are drawn at random. Messages still follow the true edges."""

    @cached_property
    def visible(self) -> Graph:
        """Made afresh from the training edges, so that not even its root knows of the others."""
        bare = Graph.from_edges(self.graph.name, self._true_parts[0], names=self.graph.names)
        return replace(bare, features=self.graph.features)

    @property
    def train(self) -> Pairs:
        return self._target_parts[0]

    @cached_property
    def held_out(self) -> tuple[Examples, Examples]:
        """For validation and for test. Non-edges are distinct, and in one of the two only."""
        _, val, test = self._target_parts
        random, edges = Streams.of(self.seed).held_out_negatives, np.concatenate(self._target_parts)
        negatives = draw_non_edges(self.graph.nodes, edges, len(val) + len(test), random)
        return Examples(val, negatives[: len(val)]), Examples(test, negatives[len(val) :])

    @cached_property
    def _true_parts(self) -> list[Pairs]:
        return split_edges(self.graph.edges, self.seed)

    @cached_property
    def _target_parts(self) -> list[Pairs]:
        if not self.control:
            return self._true_parts
        edges, random = self.graph.edges, Streams.of(self.seed).control
        return split_edges(
            draw_non_edges(self.graph.nodes, edges[:0], len(edges), random), self.seed
        )


def held_out_sizes(edges: int) -> tuple[int, int]:
    return edges // 20, edges // 10


def split_edges(edges: Pairs, seed: int) -> list[Pairs]:
    """Those for training, validation and test."""
    val, test = held_out_sizes(len(edges))
    return np.split(Streams.of(seed).split.permutation(edges), [-val - test, -test])


def draw_non_edges(nodes: int, edges: Pairs, count: int, random: np.random.Generator) -> Pairs:
    """Distinct pairs that are not among `edges`, uniformly; fewer only if there are no more.

    Pairs are numbered, and enough numbers are drawn to outlast every edge. So a dense graph
    cannot make it loop, and no rounding can name a node that does not exist.
    """
    firsts = np.append(0, np.cumsum(np.arange(nodes - 1, 0, -1)))
    drawn = random.choice(firsts[-1], min(count + len(edges), firsts[-1]), replace=False)
    taken = firsts[edges[:, 0]] + edges[:, 1] - edges[:, 0] - 1
    numbers = drawn[~np.isin(drawn, taken)][:count]
    lesser = np.searchsorted(firsts, numbers, side="right") - 1
    return np.column_stack([lesser, numbers - firsts[lesser] + lesser + 1])
