"""Products with a constant sparse matrix, and their gradients."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from scipy import sparse
from torch import Tensor
from torch.nn.functional import embedding_bag


class SparseMap:
    """Both passes are `embedding_bag`s, over the matrix and its stored transpose.

    On the CPU that is faster than a CSR product, and on CUDA it uses no atomic adds, so runs
    repeat exactly.
    """

    def __init__(self, matrix: sparse.csr_array, device: torch.device) -> None:
        self.shape = matrix.shape
        places = sparse.csr_array(
            (np.arange(matrix.nnz), matrix.indices, matrix.indptr), self.shape
        )
        transposed = places.T.tocsr()
        self.rows, self.columns = _Bags(matrix, device), _Bags(transposed, device)
        self.values = torch.tensor(matrix.data, device=device)
        self._by_column = torch.tensor(transposed.data, device=device)
        self._typed: dict[torch.dtype, tuple[Tensor, Tensor]] = {}

    def __call__(self, x: Tensor, values: Tensor | None = None) -> Tensor:
        """Applied along the last axis. `values` stand in for the matrix's own."""
        weights = self._own(x.dtype) if values is None else self._in_both_orders(values)
        return _Product.apply(x, self, _Bags.along_last_axis, weights)

    def times(self, table: Tensor) -> Tensor:
        """The plain matrix product, which spares two transposes."""
        return _Product.apply(table, self, _Bags.times, self._own(table.dtype))

    def _own(self, dtype: torch.dtype) -> tuple[Tensor, Tensor]:
        if dtype not in self._typed:
            self._typed[dtype] = self._in_both_orders(self.values.to(dtype))
        return self._typed[dtype]

    def _in_both_orders(self, values: Tensor) -> tuple[Tensor, Tensor]:
        return values, values.index_select(0, self._by_column)


def selection(chosen: np.ndarray, among: int) -> sparse.csr_array:
    """The matrix whose row i picks out entry `chosen[i]`."""
    rows = len(chosen)
    return sparse.csr_array((np.ones(rows), chosen, np.arange(rows + 1)), shape=(rows, among))


class _Bags:
    def __init__(self, matrix: sparse.csr_array, device: torch.device) -> None:
        self._starts = torch.tensor(matrix.indptr, dtype=torch.int64, device=device)
        self.indices = torch.tensor(matrix.indices, dtype=torch.int64, device=device)

    def times(self, table: Tensor, values: Tensor) -> Tensor:
        return embedding_bag(
            self.indices,
            table.contiguous(),
            self._starts,
            mode="sum",
            per_sample_weights=values,
            include_last_offset=True,
        )

    def along_last_axis(self, x: Tensor, values: Tensor) -> Tensor:
        return self.times(x.flatten(end_dim=-2).T, values).T.contiguous().view(*x.shape[:-1], -1)


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any,
        x: Tensor,
        matrix: SparseMap,
        multiply: Callable[[_Bags, Tensor, Tensor], Tensor],
        weights: tuple[Tensor, Tensor],
    ) -> Tensor:
        ctx.transposed = lambda gradient: multiply(matrix.columns, gradient, weights[1])
        return multiply(matrix.rows, x.detach(), weights[0])

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        return ctx.transposed(gradients[0]), None, None, None
