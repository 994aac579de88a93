"""Graph attention network with one head (Veličković et al. 2018)."""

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
from engine.models.neighbours import Neighbours


class GATLayer(Linear):
    """x′ᵢ = Σⱼ αᵢⱼ·W·xⱼ + b, with αᵢ the softmax of LeakyReLU(aᵀ[W·xᵢ ; W·xⱼ]) over neighbours."""

    def __init__(self, plan: Blueprint, inputs: int, outputs: int) -> None:
        super().__init__(plan, inputs, outputs)
        self.score_weight = plan.randomness.uniform(2, outputs, bound=math.sqrt(6 / (1 + outputs)))
        self._neighbours = Neighbours(
            plan.graph, "sum", self_weight=plan.spec.self_weight, device=plan.device
        )

    def forward(self, x: Tensor) -> Tensor:
        edges, messages = self._neighbours, self.weight @ x
        as_target, as_source = (self.score_weight @ messages).split(1, dim=-2)
        scores = leaky_relu(edges.targets(as_target) + edges.sources(as_source), 0.2)
        weights = edges.relative_weights(scores)
        return self.add_bias(edges.gated(messages, weights) / edges.collect(weights))


class GAT(LayeredEncoder):
    title = "GAT"
    description = "A flat network that learns how much to listen to each neighbour."
    settings = NETWORK_SETTINGS | {"self_weight", "last_activation"}
    layer = GATLayer

    def readout(self) -> nn.Module:
        return LayerReadout(self, activated=self.plan.spec.last_activation)
