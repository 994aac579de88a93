"""Free points: no network, just one position a node. It shows what the geometry alone can do."""

import torch
from torch import Tensor, nn

from engine.geometry.space import RADIUS_LIMIT, Space
from engine.graphs.layout import tree_depth, tree_layout
from engine.models.encoder import Blueprint, Encoder

_LONGEST_EDGE = 4.0
"""The length of a laid-out edge at learned scale, where the radius limit leaves room for it."""
_JITTER = 0.01


class Points(Encoder):
    """Point i is startᵢ ⊕ offsetᵢ, and the offsets are learned.

    An offset is measured at its point, so a step of Adam moves a point at the rim as far as one
    at the centre. In global coordinates it would move it eʳ times as far.
    """

    title = "Free points"
    description = "No network: each node's position is learned directly."
    settings = frozenset({"start"})
    curved = True
    tasks = frozenset({"pdp", "lp"})

    def __init__(self, plan: Blueprint) -> None:
        super().__init__(plan)
        self.starts_laid_out = plan.spec.start == "layout"
        jitter = _JITTER if self.starts_laid_out else 1.0
        offsets = plan.randomness.uniform(plan.output_width, plan.graph.nodes, bound=jitter)
        self.offsets = nn.Parameter(offsets.data.double())
        starts = torch.zeros_like(self.offsets.data)
        if self.starts_laid_out:
            for start, curvature in zip(
                starts, plan.space.curvature.flatten().tolist(), strict=True
            ):
                start[:2] = self._layout(Space(curvature))[: len(start)]
        self.starts = nn.Buffer(starts)
        # Flat points must cross the whole graph; curved ones would leap branches at that stride.
        self.stride = nn.Buffer((1 / plan.space.scale).clamp(max=plan.graph.radius / 2))

    def forward(self, space: Space) -> Tensor:
        return space.translate(self.starts, self.offsets * self.stride)

    def _layout(self, space: Space) -> Tensor:
        graph = self.plan.graph
        room = (RADIUS_LIMIT - 0.5) / (tree_depth(graph) * float(space.scale))
        spec = self.plan.spec
        stretches = spec.task == "pdp" and spec.scale == "learned" and not space.flat
        wanted = _LONGEST_EDGE if stretches else 1.0
        return tree_layout(graph, space, min(wanted, room))
