"""Predicted classes against true ones."""

from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor


@dataclass(frozen=True)
class Confusion:
    counts: tuple[tuple[int, ...], ...]
    """Rows are true classes, and columns predicted ones."""
    macro_f1: float
    accuracy: float
    constant: dict[str, float]
    """The `macro_f1` and `accuracy` of always naming the commonest of these true classes."""

    @property
    def scores(self) -> dict[str, float | None]:
        return {"macro_f1": self.macro_f1, "accuracy": self.accuracy}


def confusion_of(true: NDArray[np.int64], predicted: NDArray[np.int64], classes: int) -> Confusion:
    def count(named: NDArray[np.int64]) -> Tensor:
        cells = np.bincount(true * classes + named, minlength=classes**2)
        return torch.from_numpy(cells).view(classes, classes)

    counts = count(predicted)
    constant = _scores(count(np.full_like(true, np.bincount(true).argmax())))
    return Confusion(tuple(map(tuple, counts.tolist())), **_scores(counts), constant=constant)


def macro_f1(counts: Tensor) -> Tensor:
    """Of confusion matrices on the last two axes, over the classes that occur or are predicted."""
    named = counts.sum(dim=-1) + counts.sum(dim=-2)
    hits = counts.diagonal(dim1=-2, dim2=-1)
    return (2 * hits / named.clamp(min=1)).sum(dim=-1) / named.count_nonzero(dim=-1)


def _scores(counts: Tensor) -> dict[str, float]:
    accuracy = int(counts.trace()) / int(counts.sum())
    return {"macro_f1": float(macro_f1(counts.double())), "accuracy": accuracy}
