"""What a first layer reads: a `(columns, nodes)` tensor, or features that are mostly zero."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np
import torch
from numpy.typing import NDArray
from scipy import sparse
from torch import Tensor

from engine.geometry.functions import norm
from engine.graphs.features import is_sparse
from engine.models.sparse_map import SparseMap


class Implicit(Protocol):
    """A matrix that is never written out, since a layer only drops from it and multiplies it."""

    def dropped(self, dropout: Callable[[Tensor], Tensor]) -> "Implicit": ...

    def mapped_by(self, weight: Tensor) -> Tensor: ...


@dataclass(frozen=True)
class SparseFeatures:
    matrix: SparseMap
    lengths: Tensor
    """`(1, nodes)`, before any dropout."""
    values: Tensor | None = None
    """`(runs, 1, non-zeros)`: what dropout has left to each run."""

    def __len__(self) -> int:
        return len(self.matrix.columns)

    def dropped(self, dropout: Callable[[Tensor], Tensor]) -> "SparseFeatures":
        return replace(self, values=dropout(self.matrix.rows.values(torch.float32).view(1, -1)))

    def mapped_by(self, weight: Tensor) -> Tensor:
        if self.values is None:
            return self.matrix(weight)
        return torch.stack(
            [self.matrix(*of_run) for of_run in zip(weight, self.values[:, 0], strict=True)]
        )


@dataclass(frozen=True)
class Identity:
    """A one-hot column for each node. Multiplying by it leaves the weights as they are."""

    lengths: Tensor
    kept: Tensor | None = None

    def __len__(self) -> int:
        return self.lengths.shape[-1]

    def dropped(self, dropout: Callable[[Tensor], Tensor]) -> "Identity":
        return replace(self, kept=dropout(self.lengths))

    def mapped_by(self, weight: Tensor) -> Tensor:
        return weight if self.kept is None else weight * self.kept


Features = Tensor | SparseFeatures | Identity


def as_inputs(table: NDArray[np.float32], device: torch.device) -> Tensor | SparseFeatures:
    """From `(nodes, columns)`."""
    places = np.flatnonzero(table != 0)
    if not is_sparse(table.shape, len(places)):
        return torch.tensor(table.T.copy(), device=device)
    matrix = sparse.csr_array(
        (table.ravel()[places], np.divmod(places, table.shape[1])), table.shape
    )
    lengths = norm(torch.tensor(np.sqrt((matrix * matrix).sum(axis=1))[None], device=device))
    return SparseFeatures(SparseMap(matrix, device), lengths)


def product(weight: Tensor, x: Tensor | Implicit) -> Tensor:
    return weight @ x if isinstance(x, Tensor) else x.mapped_by(weight)


def lengths_of(x: Features) -> Tensor:
    return norm(x) if isinstance(x, Tensor) else x.lengths
