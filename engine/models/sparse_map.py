"""Products with a constant sparse matrix, and their gradients."""

import math
from functools import cache
from typing import Any

import numpy as np
import torch
from scipy import sparse
from torch import Tensor

_VECTOR_WIDTH = 8
_SUM_MODE = 0


class SparseMap:
    """A matrix that is applied along the last axis.

    A block-diagonal one takes `(runs, blocks, channels, nodes)`, and applies a block to each.

    Both passes are `embedding_bag`s, over the matrix and its stored transpose. On the CPU that is
    faster than a CSR product, and on CUDA it uses no atomic adds, so runs repeat exactly.
    """

    def __init__(self, matrix: sparse.csr_array, device: torch.device) -> None:
        places = (np.arange(matrix.nnz), matrix.indices, matrix.indptr)
        by_column = sparse.csr_array(places, matrix.shape).T.tocsr()
        self._by_column = torch.tensor(by_column.data, device=device)
        by_column.data = matrix.data[by_column.data]
        self.rows, self.columns = Rows(matrix, device), Rows(by_column, device)

    def __call__(self, x: Tensor, values: Tensor | None = None) -> Tensor:
        """`values` stand in for the matrix's own, in the order of its rows, for one matrix x."""
        return _Product.apply(x, self, values)

    def in_column_order(self, values: Tensor | None) -> Tensor | None:
        return None if values is None else values.index_select(0, self._by_column)


class Rows:
    """A sparse matrix, with no gradient."""

    def __init__(self, matrix: sparse.csr_array, device: torch.device) -> None:
        self._columns = matrix.shape[1]
        self._starts = torch.tensor(matrix.indptr, dtype=torch.int64, device=device)
        self.indices = torch.tensor(matrix.indices, dtype=torch.int64, device=device)
        exact = torch.tensor(matrix.data, device=device)
        self.values = cache(exact.to)
        """Given a dtype."""

    def __len__(self) -> int:
        return len(self._starts) - 1

    def times(self, table: Tensor, values: Tensor | None = None) -> Tensor:
        values = self.values(table.dtype) if values is None else values
        bags = (self.indices, self._starts)
        return torch.embedding_bag(
            table.contiguous(), *bags, False, _SUM_MODE, False, values, True
        )[0]

    def along_last_axis(self, x: Tensor, values: Tensor | None) -> Tensor:
        if x.shape[-1] == self._columns:
            product = self.times(transposed(x.flatten(end_dim=-2)), values)
            return transposed(product).view(*x.shape[:-1], -1)
        runs, blocks, _, nodes = x.shape
        table = transposed(x.transpose(0, 1).flatten(1, 2)).flatten(end_dim=1)
        product = transposed(self.times(table, values).view(blocks, nodes, -1))
        return product.view(blocks, runs, -1, nodes).transpose(0, 1)


def selection(chosen: np.ndarray, among: int) -> sparse.csr_array:
    """The matrix whose row i picks out entry `chosen[i]`."""
    rows = len(chosen)
    return sparse.csr_array((np.ones(rows), chosen, np.arange(rows + 1)), shape=(rows, among))


def transposed(matrices: Tensor) -> Tensor:
    """A contiguous transpose. The CPU vectorises one only as a shuffle of a pixel's channels."""
    *leading, rows, columns = matrices.shape
    if not matrices.is_cpu or min(rows, columns) < _VECTOR_WIDTH:
        return matrices.mT.contiguous()
    size = rows * columns
    pixels = matrices.contiguous().as_strided(
        (math.prod(leading), size, 1, 1), (size, 1, size, size)
    )
    return torch.channel_shuffle(pixels, rows).view(*leading, columns, rows)


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, matrix: SparseMap, values: Tensor | None) -> Tensor:
        ctx.matrix = matrix
        ctx.save_for_backward(x if ctx.needs_input_grad[2] else None, values)
        return matrix.rows.along_last_axis(x.detach(), None if values is None else values.detach())

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, None, Tensor | None]:
        (x, values), matrix, by_values = ctx.saved_tensors, ctx.matrix, None
        if x is not None:
            # torch has this product of rows, taken at the entries alone, only as a derivative.
            with torch.enable_grad():
                free = values.detach().requires_grad_()
                product = matrix.rows.times(transposed(x.detach()), free)
            (by_values,) = torch.autograd.grad(product, free, transposed(gradients[0]))
        in_order = matrix.in_column_order(None if values is None else values.detach())
        return matrix.columns.along_last_axis(gradients[0], in_order), None, by_values
