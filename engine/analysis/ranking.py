"""How well scores put true pairs ahead of false ones."""

from dataclasses import dataclass, field

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

_CURVE_POINTS = 80


@dataclass(frozen=True)
class Ranking:
    """The ROC and precision-recall curves, thinned, and the areas under the whole ones."""

    false_positive_rate: tuple[float, ...]
    recall: tuple[float, ...]
    precision: tuple[float, ...]
    auc: float
    ap: float
    constant: dict[str, float]
    """The `auc` and `ap` of one score for all pairs."""
    further: dict[str, float | None] = field(default_factory=dict)
    """Scores of direction, and what rules on degrees reach."""

    @property
    def scores(self) -> dict[str, float | None]:
        return {"auc": self.auc, "ap": self.ap} | self.further


def ranking_of(positives: NDArray[np.float64], negatives: NDArray[np.float64]) -> Ranking:
    """From scores that should be higher for `positives`. Tied pairs are accepted together."""
    thresholds = np.unique(np.concatenate([positives, negatives]))[::-1]
    found, false = (
        len(scores) - np.searchsorted(np.sort(scores), thresholds)
        for scores in (positives, negatives)
    )
    recall, rate = (np.append(0, count / count[-1]) for count in (found, false))
    precision = found / (found + false)
    # Evenly along the ROC curve, whose length in these steps is 2.
    shown = np.unique(np.searchsorted(recall + rate, np.linspace(0, 2, _CURVE_POINTS)))
    curves = np.stack([rate, recall, np.append(precision[0], precision)])[:, shown].round(4)
    return Ranking(
        false_positive_rate=tuple(curves[0].tolist()),
        recall=tuple(curves[1].tolist()),
        precision=tuple(curves[2].tolist()),
        auc=float(np.trapezoid(recall, rate)),
        ap=float(np.diff(recall) @ precision),
        constant={"auc": 0.5, "ap": float(precision[-1])},
    )


def share_won(scores: np.ndarray, rivals: np.ndarray) -> float | None:
    """How often a score beats its own rival. A tie counts half."""
    wins = np.count_nonzero(scores > rivals) + np.count_nonzero(scores >= rivals)
    return float(wins / (2 * len(scores))) if len(scores) else None


def share_outscored(positives: Tensor, negatives: Tensor) -> Tensor:
    """For each positive, the share of negatives below it along the last axis; a tie counts half.

    Its mean is the AUC. It stays on the device, for the training loop.
    """
    ordered, positives = negatives.sort().values, positives.contiguous()
    below = torch.searchsorted(ordered, positives)
    return (below + torch.searchsorted(ordered, positives, right=True)) / (2 * ordered.shape[-1])
