"""HyboNet, the fully hyperbolic network (Chen et al. 2022).

Its layer is defined on the unit hyperboloid. At curvature −c, inputs are scaled by √c and the
output's lengths by 1/√c, which is valid for every c > 0 but has no limit at zero.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from engine.geometry.functions import lorentz_dot, norm
from engine.geometry.space import Space
from engine.models.encoder import MESSAGE_SETTINGS, NETWORK_SETTINGS, Blueprint, Encoder, Linear
from engine.models.inputs import Identity, Implicit, SparseFeatures
from engine.spec import RunSpec


@dataclass(frozen=True)
class _LiftedFeatures:
    """Sparse features on the hyperboloid: a time, and each node's features times its stretch."""

    time: Tensor
    stretch: Tensor
    features: SparseFeatures | Identity

    def dropped(self, dropout: Callable[[Tensor], Tensor]) -> "_LiftedFeatures":
        return _LiftedFeatures(dropout(self.time), self.stretch, self.features.dropped(dropout))

    def mapped_by(self, weight: Tensor) -> Tensor:
        on_time, on_space = weight.split([1, len(self.features)], dim=-1)
        return torch.addcmul(self.features.mapped_by(on_space) * self.stretch, on_time, self.time)


class LorentzLinear(nn.Module):
    """u = W·x + b; the time is t = eˢ·σ(u₀) + 1.1, and u₁: is rescaled to length √(t² − 1).

    Widths count space coordinates; tensors carry time as well, first.
    """

    def __init__(self, plan: Blueprint, inputs: int, outputs: int) -> None:
        super().__init__()
        self.linear = Linear(plan, inputs + 1, outputs + 1, bound=(outputs + 1) ** -0.5)
        self.linear.weight.data[..., 0] = 0
        self.log_reach = plan.randomness.constant(1, math.log(10))

    def forward(self, x: Tensor | Implicit, dtype: torch.dtype) -> Tensor:
        u = self.linear(x).to(dtype)
        time = self.log_reach.exp() * torch.sigmoid(u[:, :1]) + 1.1
        # A zero u₁: has no direction; this gives it one, so that it too lands on the hyperboloid.
        direction = u[:, 1:] + 1e-12
        length = (direction * direction).sum(dim=-2, keepdim=True).clamp(min=1e-24).sqrt()
        return torch.cat([time, direction * ((time * time - 1).sqrt() / length)], dim=-2)


class HyboNetLayer(nn.Module):
    """A Lorentz linear map, then the centroid v/√|⟨v, v⟩| of v = Σⱼ Âᵢⱼ·hⱼ.

    Attention multiplies Âᵢⱼ by σ((2 + 2⟨qᵢ, kⱼ⟩)/τ + b), with no softmax.
    """

    def __init__(self, plan: Blueprint, inputs: int, outputs: int) -> None:
        super().__init__()
        self._neighbours, self._attends = plan.neighbours, plan.spec.attention
        self.transform = LorentzLinear(plan, inputs, outputs)
        if self._attends:
            self.query = LorentzLinear(plan, outputs, outputs)
            self.key = LorentzLinear(plan, outputs, outputs)
            self.temperature = plan.randomness.constant(1, math.sqrt(outputs + 1))
            self.gate_bias = plan.randomness.constant(1, 20)

    def forward(self, x: Tensor | Implicit, dtype: torch.dtype = torch.float32) -> Tensor:
        edges, points = self._neighbours, self.transform(x, dtype)
        if self._attends:
            queries, keys = self.query(points.float(), dtype), self.key(points.float(), dtype)
            closeness = 2 + 2 * lorentz_dot(edges.targets(queries), edges.sources(keys))
            scores = closeness / self.temperature + self.gate_bias
            total = edges.gated(points, edges.relative_weights(nn.functional.logsigmoid(scores)))
        else:
            total = edges.aggregate(points)
        time, length = total[:, :1], norm(total[:, 1:])
        gap = torch.maximum(time - length, time * torch.finfo(dtype).eps)
        return total * (gap * (time + length)).rsqrt()


class LorentzReadout(nn.Module):
    """b − (squared Lorentzian distance to learned points w) = b + (2 + 2⟨z, w⟩)/c."""

    def __init__(self, plan: Blueprint, outputs: int) -> None:
        import geoopt  # A second to import, and no other model needs it.

        super().__init__()
        dim = plan.spec.dim
        tangent = plan.randomness.uniform(dim, outputs, bound=math.sqrt(3 / (dim + 1))).data
        self.anchor = geoopt.ManifoldParameter(
            Space(1.0).to_lorentz(tangent.double()).mT.contiguous(),
            manifold=geoopt.Lorentz(torch.ones((), dtype=torch.float64, device=plan.device)),
        )
        self.bias = plan.randomness.constant(outputs)

    def forward(self, points: Tensor, space: Space) -> Tensor:
        z, w = space.to_lorentz(space.clip(points)) * space.scale, self.anchor
        closeness = 2 + 2 * (w @ z - 2 * z[:, :1] * w[..., :1])
        return (closeness / space.curvature).float() + self.bias


class HyboNet(Encoder):
    title = "HyboNet"
    description = "Works on the hyperboloid throughout, and averages neighbours by their centroid."
    # The centroid ignores each row's scale, so mean and sum aggregation are the same here.
    settings = NETWORK_SETTINGS | MESSAGE_SETTINGS | {"attention", "head"}
    curved = True
    flat_twin = "hybonet-flat"
    decays_biases = False
    lorentzian = True

    def __init__(self, plan: Blueprint) -> None:
        super().__init__(plan)
        self.dropout = plan.dropout()
        self.layers = nn.ModuleList(HyboNetLayer(plan, *sizes) for sizes in plan.layer_widths)
        self._inputs = None if plan.spec.curvature == "learn" else self._lift_features(plan.space)

    def forward(self, space: Space) -> Tensor:
        inputs = self._lift_features(space) if self._inputs is None else self._inputs
        for layer in self.layers:
            last = layer is self.layers[-1]
            x = layer(self.dropout(inputs), torch.float64 if last else torch.float32)
            inputs = x if last else self.activate(x)
        return space.lower(x[:, 1:])

    def _lift_features(self, space: Space) -> Tensor | Implicit:
        features = self.plan.features
        if isinstance(features, Tensor):
            rise, space_part = space.lift(space.clip(features))
            return torch.cat([1 + rise, space_part], dim=-2)
        rise, length = space.lift(space.clip(features.lengths))
        return _LiftedFeatures(1 + rise, length / features.lengths, features)

    def readout(self, outputs: int) -> nn.Module:
        return LorentzReadout(self.plan, outputs)

    @classmethod
    def curvature_acts_through(cls, spec: RunSpec) -> str:
        read = "ball coordinates" if spec.head == "ball" else "distances"
        return (
            "HyboNet's layers are the same at every c, which only scales the inputs by √c and "
            f"the head's {read} by 1/√c. At c = 0 it is replaced by HyboNet-flat."
        )
