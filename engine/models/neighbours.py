"""Message passing for a whole stack, over `(runs, channels, nodes)` tensors."""

from functools import cached_property
from typing import Any

import numpy as np
import torch
from scipy import sparse
from torch import Tensor
from torch.nn.functional import embedding_bag

from engine.graphs.graph import Graph
from engine.spec import Aggregation


class Neighbours:
    """A graph's weighted adjacency Â. Edge j → i carries a message from source j to target i."""

    def __init__(
        self, graph: Graph, aggregation: Aggregation, *, self_weight: float, device: torch.device
    ) -> None:
        # A node without neighbours always hears itself; an empty centroid would be undefined.
        loops = np.where(graph.adjacency.sum(axis=1) == 0, 1.0, self_weight)
        matrix = (graph.adjacency + sparse.diags_array(loops)).tocsr()
        matrix.eliminate_zeros()
        degrees = matrix.sum(axis=1)
        to_target, from_source = {"sum": (0, 0), "mean": (-1, 0), "symmetric": (-0.5, -0.5)}[
            aggregation
        ]
        self._targets = np.repeat(np.arange(graph.nodes), np.diff(matrix.indptr))
        matrix.data *= degrees[self._targets] ** to_target * degrees[matrix.indices] ** from_source
        self._matrix, self._device = matrix, device
        self.aggregate = SparseMap(matrix, device)
        """Nodes to nodes: Σⱼ Âᵢⱼ·xⱼ."""

    @cached_property
    def sources(self) -> "SparseMap":
        """Nodes to edges: each edge's source."""
        return SparseMap(self._selection(self._matrix.indices), self._device)

    @cached_property
    def targets(self) -> "SparseMap":
        """Nodes to edges: each edge's target."""
        return SparseMap(self._selection(self._targets), self._device)

    @cached_property
    def collect(self) -> "SparseMap":
        """Edges to nodes: Σⱼ Âᵢⱼ·mᵢⱼ."""
        weighted = self._selection(self._targets).T * self._matrix.data
        return SparseMap(weighted.tocsr(), self._device)

    def gated(self, x: Tensor, gates: Tensor) -> Tensor:
        """Σⱼ Âᵢⱼ·gᵢⱼ·xⱼ, for gates `(runs, 1, edges)`."""
        return self.collect(self.sources(x) * gates)

    def relative_weights(self, logarithms: Tensor) -> Tensor:
        """exp of edge values, scaled so that each node's largest is 1 and cannot underflow.

        For weights that are normalised afterwards, where a common factor drops out.
        """
        targets = self.targets.rows.indices.expand_as(logarithms)
        start = logarithms.new_full((*logarithms.shape[:-1], self._matrix.shape[0]), -torch.inf)
        largest = start.scatter_reduce(-1, targets, logarithms.detach(), "amax")
        return torch.exp(logarithms - largest.gather(-1, targets))

    def _selection(self, nodes: np.ndarray) -> sparse.csr_array:
        edges = len(nodes)
        return sparse.csr_array(
            (np.ones(edges), nodes, np.arange(edges + 1)), shape=(edges, self._matrix.shape[0])
        )


class SparseMap:
    """A constant sparse matrix, applied along the last axis.

    Both passes are `embedding_bag`s, over the matrix and its stored transpose. On the CPU that
    is faster than a CSR product, and on CUDA it uses no atomic adds, so runs repeat exactly.
    """

    def __init__(self, matrix: sparse.csr_array, device: torch.device) -> None:
        self.rows = _Rows(matrix, device)
        self.columns = _Rows(matrix.T.tocsr(), device)

    def __call__(self, x: Tensor) -> Tensor:
        return _Product.apply(x, self)


class _Rows:
    def __init__(self, matrix: sparse.csr_array, device: torch.device) -> None:
        self._starts = torch.tensor(matrix.indptr, dtype=torch.int64, device=device)
        self.indices = torch.tensor(matrix.indices, dtype=torch.int64, device=device)
        self._values = torch.tensor(matrix.data, device=device)

    def times(self, x: Tensor) -> Tensor:
        product = embedding_bag(
            self.indices,
            x.flatten(end_dim=-2).T.contiguous(),
            self._starts,
            mode="sum",
            per_sample_weights=self._values.to(x.dtype),
            include_last_offset=True,
        )
        return product.T.contiguous().view(*x.shape[:-1], -1)


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, matrix: SparseMap) -> Tensor:
        ctx.matrix = matrix
        return matrix.rows.times(x.detach())

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        return ctx.matrix.columns.times(gradients[0]), None
