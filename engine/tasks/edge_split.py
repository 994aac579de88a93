"""Which links a link predictor may see, and the pairs that it is scored on.

A link is an edge of an undirected graph, or an arc of a directed one.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from engine.graphs.folds import Fold
from engine.graphs.graph import Graph
from engine.tasks.splits import Streams

Pairs = NDArray[np.int64]
"""`(pairs, 2)`: an arc's tail first, or else the lesser node."""

MIN_EDGES = 20
"""The fewest of which 5% is a whole edge."""


@dataclass(frozen=True)
class Examples:
    """As many non-edges as edges."""

    edges: Pairs
    non_edges: Pairs


@dataclass(frozen=True)
class EdgeSplit:
    """Linked pairs split 85/5/10, so that opposite arcs leave together; or a published fold."""

    graph: Graph
    seed: int
    control: bool = False
    """Whether the pairs to predict are drawn at random. Messages still follow the true links."""

    @property
    def fold(self) -> Fold | None:
        folds = self.graph.folds
        return folds[self.seed % len(folds)] if folds else None

    @cached_property
    def visible(self) -> Graph:
        """Made afresh from the training links, so that not even its root knows of the others."""
        graph, links = self.graph, self._true_parts[0]
        bare = Graph.from_edges(graph.name, links, names=graph.names, directed=graph.directed)
        return replace(bare, features=graph.features)

    @property
    def train(self) -> Pairs:
        return self._target_parts[0]

    @cached_property
    def held_out(self) -> tuple[Examples, Examples]:
        """For validation and for test. Non-edges are distinct, and in one of the two only."""
        _, val, test = self._target_parts
        if (fold := self.fold) and not self.control:
            return Examples(val, fold.val_negatives), Examples(test, fold.test_negatives)
        random, links = Streams.of(self.seed).held_out_negatives, np.vstack(self._target_parts)
        negatives = self._unlinked(links, len(val) + len(test), random)
        return Examples(val, negatives[: len(val)]), Examples(test, negatives[len(val) :])

    @cached_property
    def _true_parts(self) -> list[Pairs]:
        if fold := self.fold:
            return [fold.train, fold.val, fold.test]
        parts, arcs = split_edges(self.graph.edges, self.seed), self.graph.arcs
        if arcs is None:
            return parts
        both_ways = (np.hstack([part, part[:, ::-1]]).reshape(-1, 2) for part in parts)
        return [pairs[is_among(pairs, arcs, self.graph.nodes)] for pairs in both_ways]

    @cached_property
    def _target_parts(self) -> list[Pairs]:
        if not self.control:
            return self._true_parts
        edges, random = self.graph.edges, Streams.of(self.seed).control
        return split_edges(self._unlinked(edges[:0], len(edges), random), self.seed)

    def _unlinked(self, links: Pairs, count: int, random: np.random.Generator) -> Pairs:
        pairs = draw_non_edges(self.graph.nodes, links, count, random)
        return random.permuted(pairs, axis=1) if self.graph.directed else pairs


def held_out_sizes(edges: int) -> tuple[int, int]:
    return edges // 20, edges // 10


def split_edges(edges: Pairs, seed: int) -> list[Pairs]:
    """Those for training, validation and test."""
    val, test = held_out_sizes(len(edges))
    return np.split(Streams.of(seed).split.permutation(edges), [-val - test, -test])


def draw_non_edges(nodes: int, links: Pairs, count: int, random: np.random.Generator) -> Pairs:
    """Distinct pairs that are linked in neither direction, uniformly; all, if there are too few.

    Pairs are numbered, and enough numbers are drawn to outlast every link. So a dense graph
    cannot make it loop, and no rounding can name a node that does not exist.
    """
    firsts, (low, high) = np.append(0, np.cumsum(np.arange(nodes - 1, 0, -1))), np.sort(links).T
    drawn = random.choice(firsts[-1], min(count + len(links), firsts[-1]), replace=False)
    numbers = drawn[~np.isin(drawn, firsts[low] + high - low - 1)][:count]
    lesser = np.searchsorted(firsts, numbers, side="right") - 1
    return np.column_stack([lesser, numbers - firsts[lesser] + lesser + 1])


def is_among(pairs: Pairs, others: Pairs, nodes: int) -> NDArray[np.bool_]:
    return np.isin(pairs @ [nodes, 1], others @ [nodes, 1])


def is_one_way(arcs: Pairs, every_arc: Pairs, nodes: int) -> NDArray[np.bool_]:
    return ~is_among(arcs[:, ::-1], every_arc, nodes)
