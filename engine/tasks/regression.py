"""Node regression (`nr`): predict each node's distance from the root."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from engine.analysis.fit import Fit, fit_of
from engine.geometry.space import Space
from engine.graphs.graph import Graph
from engine.models.encoder import Encoder
from engine.spec import RunSpec
from engine.tasks.task import (
    VAL_NODES,
    Glance,
    Part,
    Report,
    Streams,
    Task,
    random_split,
    split_by_class,
)

TRAIN_PER_DEPTH = 20


class NodeSplit:
    """The nodes that the root reaches, less the root. The control shuffles their targets.

    A tree with plenty of nodes at every depth is split as the paper's wide tree: 20 training nodes
    a depth, 500 for validation and the rest for test. Any other graph is split 70/15/15.
    """

    def __init__(self, graph: Graph, seed: int, *, control: bool) -> None:
        random, shuffler, *_ = Streams.of(seed)
        labelled = np.flatnonzero(graph.depths > 0)
        depths = graph.depths[labelled]
        if control:
            depths = shuffler.permutation(depths)
        self.targets = np.zeros(graph.nodes, dtype=np.int64)
        self.targets[labelled] = depths
        self.parts = np.full(graph.nodes, len(Part), dtype=np.uint8)
        self.parts[labelled] = (
            split_by_class(depths, TRAIN_PER_DEPTH, random)
            if is_wide_tree(graph)
            else random_split(len(labelled), random)
        )

    def fit(self, part: Part, predicted: NDArray[np.float64]) -> Fit:
        return fit_of(self.targets[self.parts == part], predicted[self.parts == part])

    def glance(self, part: Part, predicted: NDArray[np.float64]) -> Glance:
        errors = np.where(self.targets > 0, np.abs(predicted - self.targets), np.nan)
        return Glance(self.fit(part, predicted), errors.astype(np.float32))


class NodeRegression(Task):
    """As in the paper, the loss is the mean squared error and validation watches stress."""

    title = "Node regression"
    description = "Predict how many hops each node lies from the root."
    target = "depth"

    def __init__(self, graph: Graph, encoder: Encoder, seeds: list[int]) -> None:
        super().__init__(graph, encoder, seeds)
        self.head = encoder.readout(1)
        control = encoder.plan.spec.control
        self.splits = [NodeSplit(self.graph, seed, control=control) for seed in seeds]

        targets = np.stack([split.targets for split in self.splits])
        parts = np.stack([split.parts for split in self.splits])
        train, val = ((parts == p) / (parts == p).sum(1, keepdims=True) for p in list(Part)[:2])
        squares = np.maximum(targets, 1) ** 2
        weights = np.stack([train, train / squares, val / squares])
        self.targets = nn.Buffer(torch.tensor(targets, dtype=torch.float32), persistent=False)
        self.weights = nn.Buffer(torch.tensor(weights, dtype=torch.float32), persistent=False)

    @classmethod
    def memory(cls, graph: Graph, specs: Sequence[RunSpec], device: torch.device) -> int:
        return graph.nodes * len(specs) * 120

    @classmethod
    def check(cls, graph: Graph, spec: RunSpec) -> None:
        cls.need(graph, "connected nodes", int((graph.depths > 0).sum()))

    @classmethod
    def remarks(cls, graph: Graph, spec: RunSpec) -> list[str]:
        return ["Only depth is asked for, so nodes of one depth may gather in one place."]

    def forward(self, points: Tensor, space: Space) -> tuple[Tensor, Tensor]:
        errors = self.head(points, space).squeeze(1) - self.targets
        means = (self.weights * errors.square()).sum(dim=-1)
        return means[0], means[1:].detach()

    def glance(self, points: Tensor, space: Space, runs: list[int]) -> list[Glance]:
        predicted = self._predict(points, space)
        return [self.splits[run].glance(Part.VAL, predicted[run]) for run in runs]

    def report(self, points: Tensor, space: Space, runs: list[int]) -> list[Report]:
        predicted = self._predict(points, space)
        return [
            Report(
                val=self.splits[run].fit(Part.VAL, predicted[run]),
                embedding={},
                test=self.splits[run].glance(Part.TEST, predicted[run]),
            )
            for run in runs
        ]

    def _predict(self, points: Tensor, space: Space) -> NDArray[np.float64]:
        return self.head(points, space).squeeze(1).double().cpu().numpy()


def is_wide_tree(graph: Graph) -> bool:
    widths = np.bincount(graph.depths[graph.depths > 0])[1:]
    return bool(
        len(graph.edges) == widths.sum()
        and widths.min(initial=graph.nodes) >= 2 * TRAIN_PER_DEPTH
        and widths.sum() - TRAIN_PER_DEPTH * len(widths) >= 2 * VAL_NODES
    )
