"""Hyperbolic graph convolutional network (Chami, Ying, Ré and Leskovec 2019).

The published layer maps to the ball and back between its steps. Those maps cancel, so this one
stays in the tangent space, where only the Möbius bias (and local aggregation) feels curvature.
The ball's log₀ is half a point's normal coordinates, so the layers work in the halved space.
"""

import math
from typing import Any

import torch
from torch import Tensor, nn

from engine.geometry.space import Space
from engine.models.ball_head import BALL_HEAD_ROUTE
from engine.models.encoder import MESSAGE_SETTINGS, NETWORK_SETTINGS, Blueprint, Encoder, Linear
from engine.models.inputs import Features, lengths_of, product
from engine.spec import RunSpec

CLIP_RADIUS = 2 * math.atanh(1 - 4e-3)
"""√c·r at which the authors' float32 code projects points back into the ball."""


class HGCNLayer(nn.Module):
    """hᵢ = (W ⊗ xᵢ) ⊕ exp₀(b), then x′ᵢ = exp₀(Σⱼ Âᵢⱼ·log₀ hⱼ). Dropout acts on W.

    Attention multiplies Âᵢⱼ by σ(aᵀ[log₀ hᵢ ; log₀ hⱼ] + a₀), with no softmax. Local aggregation
    sums in the tangent space at hᵢ.
    """

    def __init__(
        self, plan: Blueprint, inputs: int, outputs: int, neighbours: Any, copies: int = 1
    ) -> None:
        super().__init__()
        self._spec, self._features = plan.spec, plan.features
        self._neighbours, self._copies = neighbours, copies
        self.linear = Linear(
            plan, inputs, copies * outputs, bound=math.sqrt(12 / (inputs + outputs))
        )
        self.dropout = plan.dropout()
        self.gate = None
        if plan.spec.attention:
            self.gate = Linear(plan, outputs, 2, bound=(2 * outputs) ** -0.5, bias=True)

    def forward(self, tangent: Features, space: Space) -> Tensor:
        return self.aggregate(self.transform(tangent, space), space)

    def transform(self, tangent: Features, space: Space) -> Tensor:
        x, bias = self.weigh(tangent)
        if self._spec.clip and tangent is self._features:
            # Clipping the shared features would copy them for each run; scaling commutes with W.
            x = space.clip_image(x, lengths_of(tangent), CLIP_RADIUS)
        x = self._clip(x, space)
        if bias is not None:
            x = self._clip(space.translate(x, self._clip(bias, space)), space)
        return x

    def aggregate(self, x: Tensor, space: Space) -> Tensor:
        return self._clip(self._gather(x, space), space)

    def weigh(self, tangent: Features) -> tuple[Tensor, Tensor | None]:
        """W·x, and b."""
        return product(self.dropout(self.linear.weight), tangent), self.linear.bias

    def _gather(self, x: Tensor, space: Space) -> Tensor:
        edges, gates = self._neighbours, None
        if self.gate is not None:
            as_target, as_source = self.gate(x).split(1, dim=-2)
            gates = torch.sigmoid(edges.targets(as_target) + edges.sources(as_source))
        if not self._spec.local_aggregation:
            return edges.aggregate(x) if gates is None else edges.gated(x, gates)
        # Seen from one another, far-out neighbours differ by less than float32 holds.
        centres = space.clip(x.double())
        offsets = space.translate(-edges.targets(centres), edges.sources(centres))
        step = edges.collect(offsets if gates is None else offsets * gates)
        return space.translate(centres, step).to(x.dtype)

    def _clip(self, x: Tensor, space: Space) -> Tensor:
        return space.clip(x, CLIP_RADIUS) if self._spec.clip else x


class HGCN(Encoder):
    title = "HGCN"
    description = "Graph convolution in the Poincaré ball, by way of its tangent space."
    settings = (
        NETWORK_SETTINGS
        | MESSAGE_SETTINGS
        | {"last_activation", "attention", "local_aggregation", "clip", "head"}
    )
    curved = True
    head_gain = 0.5

    def __init__(self, plan: Blueprint) -> None:
        super().__init__(plan)
        self.layers = nn.ModuleList(self._layers(plan))

    def forward(self, space: Space) -> Tensor:
        return (2 * self._tangents(space)).double()

    def _layers(self, plan: Blueprint) -> list[nn.Module]:
        return [HGCNLayer(plan, *sizes, plan.neighbours) for sizes in plan.layer_widths]

    def _tangents(self, space: Space) -> Tensor:
        """The ball's log₀ of the points."""
        first, *others = self.layers
        x = first(self.plan.features, space.halved)
        for layer in others:
            x = layer(self.activate(x), space.halved)
        return self.activate(x) if self.plan.spec.last_activation else x

    @classmethod
    def curvature_acts_through(cls, spec: RunSpec) -> str:
        routes = {
            "the Möbius bias": spec.bias,
            "the clip on hidden points (√c·r ≤ 6.2)": spec.clip,
            "local aggregation": spec.local_aggregation,
        }
        used = " and ".join(route for route, on in routes.items() if on)
        if spec.head == "ball":
            return f"{BALL_HEAD_ROUTE} " + (
                f"In HGCN's layers, c acts only through {used}."
                if used
                else "With no bias and no clip, that is all that c does."
            )
        if not used:
            return "With no bias and no clip, HGCN's maps cancel and c has no effect."
        return f"HGCN's maps cancel and its head reads log₀, so c acts only through {used}."
