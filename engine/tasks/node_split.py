"""The nodes whose target is predicted, and which of them are held out."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from engine.analysis.fit import Fit, fit_of
from engine.graphs.distances import distances_from
from engine.graphs.graph import Graph
from engine.tasks.own_split import own_split
from engine.tasks.splits import NO_PART, VAL_NODES, Part, Streams, random_split, split_by_class
from engine.tasks.task import Glance

TRAIN_PER_DEPTH = 20


@lru_cache(maxsize=2)
def targets_of(graph: Graph) -> tuple[np.ndarray, NDArray[np.bool_]]:
    """Each node's target, and whether it has one. The root has no depth to predict."""
    if graph.targets is not None:
        return graph.targets, ~np.isnan(graph.targets)
    if graph.lengths is not None:
        return distances_from(graph, np.array([graph.root]))[0], graph.depths > 0
    return graph.depths, graph.depths > 0


class NodeSplit:
    """The nodes that have a target. The control shuffles their targets.

    A tree with plenty of nodes at every depth is split as the paper's wide tree: 20 training nodes
    a depth, 500 for validation and the rest for test. Any other graph is split 70/15/15, unless it
    has a split of its own.
    """

    def __init__(self, graph: Graph, seed: int, *, control: bool) -> None:
        random, shuffler, *_ = Streams.of(seed)
        targets, self.known = targets_of(graph)
        values = shuffler.permutation(targets[self.known]) if control else targets[self.known]
        self.targets = np.zeros_like(targets)
        self.targets[self.known] = values
        self.parts = np.full(graph.nodes, NO_PART, dtype=np.uint8)
        if graph.split is not None:
            self.parts[self.known] = own_split(graph.split[self.known], random)
        elif has_few_labels(graph):
            self.parts[self.known] = split_by_class(values, TRAIN_PER_DEPTH, random)
        else:
            self.parts[self.known] = random_split(len(values), random)
        self.mean, self.spread = 0.0, 1.0
        """A prediction is the mean plus the spread times the head's output."""
        if graph.targets is not None:
            shares = (self.parts == Part.TRAIN) / np.count_nonzero(self.parts == Part.TRAIN)
            self.mean = (shares * self.targets).sum()
            self.spread = np.sqrt((shares * (self.targets - self.mean) ** 2).sum()) or 1.0

    def fit(self, part: Part, predicted: NDArray[np.float64]) -> Fit:
        return fit_of(self.targets[self.parts == part], predicted[self.parts == part])

    def glance(self, part: Part, predicted: NDArray[np.float64]) -> Glance:
        errors = np.where(self.known, np.abs(predicted - self.targets), np.nan)
        return Glance(self.fit(part, predicted), errors.astype(np.float32))


def has_few_labels(graph: Graph) -> bool:
    """Whether regression follows the paper's protocol for its wide tree."""
    own = (graph.targets, graph.lengths, graph.split)
    return all(column is None for column in own) and is_wide_tree(graph)


def is_wide_tree(graph: Graph) -> bool:
    widths = np.bincount(graph.depths[graph.depths > 0])[1:]
    return bool(
        len(graph.edges) == widths.sum()
        and widths.min(initial=graph.nodes) >= 2 * TRAIN_PER_DEPTH
        and widths.sum() - TRAIN_PER_DEPTH * len(widths) >= 2 * VAL_NODES
    )
