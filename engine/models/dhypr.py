"""D-HYPR, the digraph hyperbolic network (Zhou et al. 2022).

Each kind and order of neighbourhood has an HGCN of its own. These branches lie along one more
tensor axis, `(runs, branches, coordinates, nodes)`, so a layer is one layer for them all.
"""

import functools

from torch import Tensor, nn

from engine.geometry.space import Space
from engine.graphs.graph import Graph
from engine.models.ball_head import BALL_HEAD_ROUTE
from engine.models.branches import BranchNeighbours, branches_of, check_branches, matrix_bytes
from engine.models.encoder import NETWORK_SETTINGS, Blueprint
from engine.models.hgcn import CLIP_RADIUS, HGCN, HGCNLayer
from engine.models.inputs import Features, product
from engine.spec import RunSpec

_AUTHORS_SHARE = 1 / 8
"""Of each branch in their Möbius sum, however many there are."""


class BranchLayer(HGCNLayer):
    def weigh(self, tangent: Features) -> tuple[Tensor, Tensor | None]:
        by_branch, weight = (self._copies, -1), self.dropout(self.linear.weight)
        bias = None if self.linear.bias is None else self.linear.bias.unflatten(1, by_branch)
        if isinstance(tangent, Tensor) and tangent is not self._features:
            return weight.unflatten(1, by_branch) @ tangent, bias
        return product(weight, tangent).unflatten(1, by_branch), bias


class DHYPR(HGCN):
    """The point is exp₀ of the mean of log₀ over the branches' points and their fusion."""

    title = "D-HYPR"
    description = "For directed graphs: an HGCN for each of four kinds of neighbour, fused."
    settings = NETWORK_SETTINGS | {
        *("self_weight", "last_activation", "clip", "orders", "fusion", "head"),
        *("diffusion_in", "diffusion_out", "common_in", "common_out"),
    }
    follows_arcs = True

    def _layers(self, plan: Blueprint) -> list[nn.Module]:
        neighbours, count = BranchNeighbours(plan), len(branches_of(plan.spec))
        return [BranchLayer(plan, *sizes, neighbours, count) for sizes in plan.layer_widths]

    def forward(self, space: Space) -> Tensor:
        tangents, space = self._tangents(space.with_branch_axis), space.halved
        if self.plan.spec.fusion == "midpoint":
            fused = space.midpoint(tangents)
        else:
            fused = functools.reduce(space.translate, (tangents * _AUTHORS_SHARE).unbind(1))
        if self.plan.spec.clip:
            fused = space.clip(fused, CLIP_RADIUS)
        return ((tangents.sum(dim=1) + fused) * (2 / (tangents.shape[1] + 1))).double()

    def branch_points(self, space: Space) -> Tensor:
        return 2 * self._tangents(space.with_branch_axis).double()

    @classmethod
    def copies(cls, spec: RunSpec) -> int:
        return len(branches_of(spec))

    @classmethod
    def memory(cls, graph: Graph, spec: RunSpec) -> int:
        return matrix_bytes(graph, spec)

    @classmethod
    def check(cls, graph: Graph, spec: RunSpec) -> None:
        check_branches(graph, spec)

    @classmethod
    def curvature_acts_through(cls, spec: RunSpec) -> str:
        routes = "its Möbius biases, fusion and regularisers"
        if spec.head == "ball":
            return f"{BALL_HEAD_ROUTE} In D-HYPR itself, c acts through {routes}."
        return f"D-HYPR's maps cancel, so c acts through {routes}."
