"""Message passing for a whole stack, over `(runs, channels, nodes)` tensors."""

from functools import cached_property

import numpy as np
import torch
from scipy import sparse
from torch import Tensor

from engine.models.sparse_map import SparseMap, selection
from engine.spec import Aggregation

_MANY_CHANNELS = 16


class Neighbours:
    """A graph's weighted adjacency Â. Edge j → i carries a message from source j to target i."""

    def __init__(
        self,
        adjacency: sparse.csr_array,
        aggregation: Aggregation,
        *,
        self_weight: float,
        device: torch.device,
    ) -> None:
        # A node without neighbours always hears itself; an empty centroid would be undefined.
        loops = np.where(adjacency.sum(axis=1) == 0, 1.0, self_weight)
        matrix = (adjacency + sparse.diags_array(loops)).tocsr()
        matrix.eliminate_zeros()
        degrees = matrix.sum(axis=1)
        to_target, from_source = {"sum": (0, 0), "mean": (-1, 0), "symmetric": (-0.5, -0.5)}[
            aggregation
        ]
        self._targets = np.repeat(np.arange(len(degrees)), np.diff(matrix.indptr))
        matrix.data *= degrees[self._targets] ** to_target * degrees[matrix.indices] ** from_source
        self._matrix, self._device = matrix, device
        self.aggregate = SparseMap(matrix, device)
        """Nodes to nodes: Σⱼ Âᵢⱼ·xⱼ."""

    @cached_property
    def sources(self) -> SparseMap:
        """Nodes to edges: each edge's source."""
        return SparseMap(self._selection(self._matrix.indices), self._device)

    @cached_property
    def targets(self) -> SparseMap:
        """Nodes to edges: each edge's target."""
        return SparseMap(self._selection(self._targets), self._device)

    @cached_property
    def collect(self) -> SparseMap:
        """Edges to nodes: Σⱼ Âᵢⱼ·mᵢⱼ."""
        weighted = self._selection(self._targets).T * self._matrix.data
        return SparseMap(weighted.tocsr(), self._device)

    def gated(self, x: Tensor, gates: Tensor) -> Tensor:
        """Σⱼ Âᵢⱼ·gᵢⱼ·xⱼ, for gates `(runs, 1, edges)`."""
        if not x.is_cpu or x.shape[-2] < _MANY_CHANNELS:
            return self.collect(self.sources(x) * gates)
        # A product for each run spares a CPU the copy of x for every edge.
        weights = gates.flatten(end_dim=-2) * self.aggregate.rows.values(x.dtype)
        runs = zip(x.flatten(end_dim=-3), weights, strict=True)
        return torch.stack([self.aggregate(*run) for run in runs]).view_as(x)

    def relative_weights(self, logarithms: Tensor) -> Tensor:
        """exp of edge values, scaled so that each node's largest is 1 and cannot underflow.

        For weights that are normalised afterwards, where a common factor drops out.
        """
        targets = self.targets.rows.indices.expand_as(logarithms)
        start = logarithms.new_full((*logarithms.shape[:-1], self._matrix.shape[0]), -torch.inf)
        largest = start.scatter_reduce(-1, targets, logarithms.detach(), "amax")
        return torch.exp(logarithms - largest.gather(-1, targets))

    def _selection(self, nodes: np.ndarray) -> sparse.csr_array:
        return selection(nodes, among=self._matrix.shape[0])
