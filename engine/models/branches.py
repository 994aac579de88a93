"""D-HYPR's neighbourhoods: which a run has, how large they are, and message passing over them."""

from collections.abc import Callable

import numpy as np
import torch
from scipy import sparse
from torch import Tensor

from engine.errors import InputError
from engine.graphs.graph import Graph
from engine.graphs.proximity import KINDS, estimate_entries, is_dense, proximity
from engine.models.encoder import Blueprint
from engine.models.neighbours import Neighbours
from engine.spec import RunSpec

MOST_BYTES = 3_000_000_000
_BYTES_AN_ENTRY, _BYTES_A_DENSE_CELL = 100, 6


def branches_of(spec: RunSpec) -> list[tuple[str, int]]:
    """Each branch's kind and order k, in the order in which the authors fuse them."""
    kinds = [kind for kind in KINDS if getattr(spec, kind.replace("-", "_"))]
    return [(kind, k) for k in range(1, spec.orders + 1) for kind in kinds]


def matrix_bytes(graph: Graph, spec: RunSpec) -> int:
    """Estimated before any is built. Those of a graph's training arcs are no larger."""
    nodes, sizes = graph.nodes, (estimate_entries(graph, *branch) for branch in branches_of(spec))
    return sum(
        _BYTES_A_DENSE_CELL * nodes**2
        if is_dense(nodes, size)
        else _BYTES_AN_ENTRY * (size + nodes)
        for size in sizes
    )


def highest_order(graph: Graph, spec: RunSpec, room: float) -> int:
    """The largest K, up to the spec's, whose matrices fit in so many bytes; 0 for none."""
    orders = range(1, spec.orders + 1)
    too_large = (k for k in orders if matrix_bytes(graph, spec.but(orders=k)) > room)
    return next(too_large, spec.orders + 1) - 1


def check_branches(graph: Graph, spec: RunSpec) -> None:
    if not branches_of(spec):
        raise InputError("D-HYPR needs at least one of its four neighbourhoods switched on.")
    if (fitting := highest_order(graph, spec, MOST_BYTES)) < spec.orders:
        remedy = (
            f"orders = {fitting} would fit" if fitting else "Switch off common_in and common_out"
        )
        raise InputError(
            f"With orders = {spec.orders}, the neighbourhoods of {graph.name} would take about "
            f"{matrix_bytes(graph, spec) / 1e9:,.1f} GB, and the limit is {MOST_BYTES / 1e9:g} GB. "
            f"{remedy}."
        )


class BranchNeighbours:
    """For each branch, the mean over a node and its neighbours of that kind and order."""

    def __init__(self, plan: Blueprint) -> None:
        matrices = [proximity(plan.graph, *branch) for branch in branches_of(plan.spec)]
        if all(map(sparse.issparse, matrices)):
            matrices = [sparse.block_diag(matrices, format="csr")]
        self._means = [_mean_over(matrix, plan) for matrix in matrices]

    def aggregate(self, x: Tensor) -> Tensor:
        if len(self._means) == 1:
            return self._means[0](x)
        parts = zip(self._means, x.unbind(1), strict=True)
        return torch.stack([mean(part) for mean, part in parts], dim=1)


def _mean_over(
    matrix: sparse.csr_array | np.ndarray, plan: Blueprint
) -> Callable[[Tensor], Tensor]:
    own = plan.spec.self_weight
    if not isinstance(matrix, np.ndarray):
        return Neighbours(matrix, "mean", self_weight=own, device=plan.device).aggregate
    weights = torch.from_numpy(matrix).to(plan.device, torch.float32)
    weights.diagonal().add_(torch.where(weights.any(dim=1), own, 1))
    weights /= weights.sum(dim=1, keepdim=True)
    return lambda x: x @ weights.T
