"""Link sign prediction (`sp`): is an arc positive or negative?"""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from torch import Tensor, nn

from engine.errors import InputError
from engine.geometry.space import Space
from engine.graphs.graph import Graph
from engine.models.encoder import Encoder, LinearReadout
from engine.models.sparse_map import SparseMap, selection
from engine.spec import RunSpec
from engine.tasks.classification import Classes, Classification
from engine.tasks.task import Columns, mean_by_node


class PairReadout(nn.Module):
    """Linear in [log₀ zᵢ ; log₀ zⱼ] for each arc i → j: one term for each of its ends."""

    def __init__(self, encoder: Encoder, arcs: NDArray[np.int64]) -> None:
        super().__init__()
        plan, (tails, heads) = encoder.plan, arcs.T.copy()
        self.terms, nodes = LinearReadout(plan, outputs=4, gain=0.5), plan.graph.nodes
        ends = selection(tails, 2 * nodes) + selection(nodes + heads, 2 * nodes)
        self._add_ends = SparseMap(ends, plan.device)

    def forward(self, points: Tensor, space: Space) -> Tensor:
        return self._add_ends(self.terms(points, space).view(len(points), 2, -1))


class SignPrediction(Classification):
    """Messages pass along every arc and know no sign. Each sign is split 70/15/15."""

    title = "Sign prediction"
    description = "Predict whether an arc is positive or negative, from the signs of some others."
    target = "sign"

    @classmethod
    def classes(cls, graph: Graph, spec: RunSpec) -> Classes:
        if graph.signs is None:
            raise InputError(
                f"{cls.title} needs signed arcs, and {graph.name} has none. Name a column of "
                "signs, or take digraph or wiki."
            )
        return Classes(("negative", "positive"), (graph.signs > 0).astype(np.int64))

    @classmethod
    def visible(cls, graph: Graph, spec: RunSpec) -> Graph:
        return replace(graph, signs=None)

    @classmethod
    def check(cls, graph: Graph, spec: RunSpec) -> None:
        cls.need(graph, "arcs of each sign", int(cls.classes(graph, spec).sizes.min()))

    def _examples_named(self) -> Columns:
        return dict(zip(("source", "target"), self.graph.links.T, strict=True))

    def _head(self, encoder: Encoder, classes: int) -> nn.Module:
        return PairReadout(encoder, self.graph.links)

    def _node_errors(self, errors: NDArray[np.float32]) -> NDArray[np.float32]:
        tails, heads = self.graph.links.T
        return mean_by_node(tails, heads, errors, self.graph.nodes)
