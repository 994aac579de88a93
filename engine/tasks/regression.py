"""Node regression (`nr`): predict each node's own target, or else its distance from the root."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from engine.errors import InputError
from engine.geometry.space import Space
from engine.graphs.distances import unit_of
from engine.graphs.graph import Graph
from engine.models.ball_head import BallReadout
from engine.models.encoder import Encoder
from engine.spec import RunSpec
from engine.tasks.node_split import NodeSplit, targets_of
from engine.tasks.own_split import check_own_split, own_split_remarks
from engine.tasks.splits import NO_PART, Part, part_names
from engine.tasks.task import Columns, Glance, Report, Task


class NodeRegression(Task):
    """As in the paper, the loss is the mean squared error and validation watches stress.

    A graph's own targets may have any size and sign. So the network sees them standardised on the
    training nodes, and validation watches the absolute error.
    """

    title = "Node regression"
    description = "Predict a number for each node: its own target, or its distance from the root."
    target = "depth"
    settings = frozenset({"head"})

    def __init__(self, graph: Graph, encoder: Encoder, seeds: list[int]) -> None:
        super().__init__(graph, encoder, seeds)
        spec = encoder.plan.spec
        self.head = BallReadout(encoder.plan, 1) if spec.head == "ball" else encoder.readout(1)
        self.splits = [NodeSplit(self.graph, seed, control=spec.control) for seed in seeds]

        targets = np.stack([split.targets for split in self.splits]).astype(np.float64)
        parts = np.stack([split.parts for split in self.splits])
        train, val = (
            (parts == p) / (parts == p).sum(1, keepdims=True) for p in (Part.TRAIN, Part.VAL)
        )
        self._means = np.array([[split.mean] for split in self.splits])
        self._spreads = np.array([[split.spread] for split in self.splits])
        if graph.targets is None:
            squares = np.where(targets > 0, targets, 1) ** 2
            weights = np.stack([train, train / squares, val / squares])
        else:
            weights = np.stack([train, train * self._spreads, val * self._spreads])
        targets = (targets - self._means) / self._spreads * (parts != NO_PART)
        self.targets = nn.Buffer(torch.tensor(targets, dtype=torch.float32), persistent=False)
        self.weights = nn.Buffer(torch.tensor(weights, dtype=torch.float32), persistent=False)

    @classmethod
    def target_of(cls, graph: Graph) -> str:
        return cls.target if graph.targets is None else "target"

    @classmethod
    def unit(cls, graph: Graph) -> str:
        return unit_of(graph) if graph.targets is None else ""

    @classmethod
    def watched_on(cls, graph: Graph) -> str:
        return cls.watched if graph.targets is None else "mae"

    @classmethod
    def memory(cls, graph: Graph, specs: Sequence[RunSpec], device: torch.device) -> int:
        return graph.nodes * len(specs) * 120

    @classmethod
    def check(cls, graph: Graph, spec: RunSpec) -> None:
        targets, known = targets_of(graph)
        examples = "connected nodes" if graph.targets is None else "nodes with a target"
        cls.need(graph, examples, int(known.sum()))
        if not np.ptp(targets[known]):
            raise InputError(
                f"Every node of {graph.name} has the same {cls.target_of(graph)}, "
                f"{targets[known][0]:g}, so there is nothing to predict."
            )
        check_own_split(graph, known, cls.target_of(graph))

    @classmethod
    def remarks(cls, graph: Graph, spec: RunSpec) -> list[str]:
        known = targets_of(graph)[1]
        remarks = own_split_remarks(graph, known)
        if graph.targets is None:
            root = f"The target is the distance from the node {graph.names[graph.root]!r:.60}."
            return [*remarks, root, "Nodes of one depth may gather in one place."]
        without = f"Nodes with no target are left out ({np.count_nonzero(~known):,})."
        return remarks + [without] * (not known.all())

    def forward(self, points: Tensor, space: Space) -> tuple[Tensor, Tensor]:
        errors = self.head(points, space).squeeze(1) - self.targets
        means = (self.weights * errors.square()).sum(dim=-1)
        if self.watched == "mae":
            return means[0], (self.weights[1:] * errors.detach().abs()).sum(dim=-1)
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

    def predictions(self, points: Tensor, space: Space, run: int) -> Columns:
        split = self.splits[run]
        return {
            "node": np.arange(self.graph.nodes),
            "part": part_names(split.parts),
            "true": np.where(split.known, split.targets, np.nan),
            "predicted": self._predict(points, space)[run],
        }

    def _predict(self, points: Tensor, space: Space) -> NDArray[np.float64]:
        outputs = self.head(points, space).squeeze(1).double().cpu().numpy()
        return self._means + self._spreads * outputs
