"""Graph convolutional network (Kipf and Welling 2017)."""

from torch import Tensor, nn

from engine.models.encoder import (
    MESSAGE_SETTINGS,
    NETWORK_SETTINGS,
    Blueprint,
    LayeredEncoder,
    LayerReadout,
    Linear,
)
from engine.models.inputs import Implicit, product


class GCNLayer(Linear):
    """x′ᵢ = Σⱼ Âᵢⱼ·W·xⱼ + b."""

    def __init__(self, plan: Blueprint, inputs: int, outputs: int) -> None:
        super().__init__(plan, inputs, outputs)
        self._neighbours = plan.neighbours

    def forward(self, x: Tensor | Implicit) -> Tensor:
        return self.add_bias(self._neighbours.aggregate(product(self.weight, x)))


class GCN(LayeredEncoder):
    title = "GCN"
    description = "A flat network that mixes each node with its neighbours."
    settings = NETWORK_SETTINGS | MESSAGE_SETTINGS | {"last_activation"}
    layer = GCNLayer

    def readout(self, outputs: int) -> nn.Module:
        return LayerReadout(self, GCNLayer(self.plan, self.plan.spec.dim, outputs))
