"""HyboNet's architecture in flat space: the microscope paper's HyboNet (Eucl.)."""

import math

import torch
from torch import Tensor, nn

from engine.geometry.functions import dot
from engine.geometry.space import Space
from engine.models.encoder import Blueprint, LayeredEncoder, Linear
from engine.models.hybonet import HyboNet
from engine.models.inputs import Implicit


class FlatHyboNetLayer(nn.Module):
    """h = W·x + b, then its mean over neighbours, weighted by Âᵢⱼ.

    Attention multiplies Âᵢⱼ by σ(−‖qᵢ − kⱼ‖²/τ + b).
    """

    def __init__(self, plan: Blueprint, inputs: int, outputs: int) -> None:
        super().__init__()
        self._neighbours, self._attends = plan.neighbours, plan.spec.attention
        self.transform = Linear(plan, inputs, outputs, bound=outputs**-0.5)
        if self._attends:
            self.query = Linear(plan, outputs, outputs, bound=outputs**-0.5)
            self.key = Linear(plan, outputs, outputs, bound=outputs**-0.5)
            self.temperature = plan.randomness.constant(1, math.sqrt(outputs))
            self.gate_bias = plan.randomness.constant(1)
        self._total_weight = plan.neighbours.aggregate(
            torch.ones(1, plan.graph.nodes, dtype=torch.float32, device=plan.device)
        )

    def forward(self, x: Tensor | Implicit) -> Tensor:
        edges, points = self._neighbours, self.transform(x)
        if not self._attends:
            return edges.aggregate(points) / self._total_weight
        apart = edges.targets(self.query(points)) - edges.sources(self.key(points))
        scores = self.gate_bias - apart.square().sum(dim=-2, keepdim=True) / self.temperature
        gates = edges.relative_weights(nn.functional.logsigmoid(scores))
        return edges.gated(points, gates) / edges.collect(gates)


class DistanceReadout(nn.Module):
    """b − ‖z − w‖² for learned points w: HyboNet's head, made flat."""

    def __init__(self, plan: Blueprint, outputs: int) -> None:
        super().__init__()
        dim = plan.spec.dim
        self.anchor = plan.randomness.uniform(outputs, dim, bound=math.sqrt(3 / (dim + 1)))
        self.bias = plan.randomness.constant(outputs)

    def forward(self, points: Tensor, space: Space) -> Tensor:
        z, w = points.float(), self.anchor
        return self.bias - w.square().sum(dim=-1, keepdim=True) + 2 * w @ z - dot(z, z)


class FlatHyboNet(LayeredEncoder):
    title = "HyboNet-flat"
    description = "HyboNet's architecture in flat space."
    settings = HyboNet.settings
    decays_biases = False
    layer = FlatHyboNetLayer

    def readout(self, outputs: int) -> nn.Module:
        return DistanceReadout(self.plan, outputs)
