"""Graph attention network (Veličković et al. 2018)."""

import math

from torch import Tensor, nn
from torch.nn.functional import leaky_relu

from engine.models.encoder import (
    NETWORK_SETTINGS,
    Blueprint,
    LayeredEncoder,
    LayerReadout,
    Linear,
)
from engine.models.inputs import Implicit, product
from engine.models.neighbours import Neighbours


class GATLayer(Linear):
    """x′ᵢ = Σⱼ αᵢⱼ·W·xⱼ + b, with αᵢ the softmax of LeakyReLU(aᵀ[W·xᵢ ; W·xⱼ]) over neighbours.

    Heads share the outputs out equally, so a layer has as many as divide its width.
    """

    def __init__(
        self, plan: Blueprint, inputs: int, outputs: int, heads: int | None = None
    ) -> None:
        super().__init__(plan, inputs, outputs)
        self._heads = math.gcd(heads or plan.spec.heads, outputs)
        width = outputs // self._heads
        bound = math.sqrt(6 / (self._heads + width))
        self.score_weight = plan.randomness.uniform(2 * self._heads, width, bound=bound)
        self._neighbours = Neighbours(
            plan.graph.adjacency, "sum", self_weight=plan.spec.self_weight, device=plan.device
        )

    def forward(self, x: Tensor | Implicit) -> Tensor:
        edges, by_head = self._neighbours, (self._heads, -1)
        messages = product(self.weight, x).unflatten(1, by_head)
        as_target, as_source = (self.score_weight.unflatten(1, by_head) @ messages).split(1, dim=-2)
        scores = leaky_relu(edges.targets(as_target) + edges.sources(as_source), 0.2)
        weights = edges.relative_weights(scores)
        return self.add_bias(
            (edges.gated(messages, weights) / edges.collect(weights)).flatten(1, 2)
        )


class GAT(LayeredEncoder):
    title = "GAT"
    description = "A flat network that learns how much to listen to each neighbour."
    settings = NETWORK_SETTINGS | {"self_weight", "last_activation", "heads"}
    layer = GATLayer

    def readout(self, outputs: int) -> nn.Module:
        layer = GATLayer(self.plan, self.plan.spec.dim, outputs, heads=1)
        return LayerReadout(self, layer, activated=self.plan.spec.last_activation)
