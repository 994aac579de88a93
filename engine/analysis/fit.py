"""Predicted values against true ones."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Values = NDArray[np.float64]

_BINS = 30


@dataclass(frozen=True)
class Fit:
    """The spread of predictions at each true value, and the least-squares line through them all.

    Whole numbers of hops each have an entry. Other values are gathered in bins of equal width.
    """

    true: tuple[float, ...]
    mean: tuple[float, ...]
    deviation: tuple[float, ...]
    count: tuple[int, ...]
    slope: float
    intercept: float
    stress: float | None
    """Mean of (predicted − true)² / true². None unless all true values are positive."""
    mae: float
    r2: float | None
    """1 − Σ(predicted − true)² / Σ(true − mean)². None where all true values are equal."""
    r2_means: float | None
    """The paper's R²: of a line through the mean at each true value, which hides the spread."""
    constant: dict[str, float]
    """The lowest `stress` and the lowest `mae` that any one number reaches on these true values."""

    @property
    def scores(self) -> dict[str, float | None]:
        return {"stress": self.stress, "mae": self.mae, "r2": self.r2, "r2_means": self.r2_means}


def fit_of(true: np.ndarray, predicted: Values) -> Fit:
    groups, true = _groups(true), true.astype(np.float64)
    errors, counts = predicted - true, np.bincount(groups)
    levels, bias, square = (
        np.bincount(groups, values)[counts > 0] / counts[counts > 0]
        for values in (true, errors, errors * errors)
    )
    centred, varied, positive = true - true.mean(), len(levels) > 1, true.min() > 0
    variance = np.square(centred).mean()
    slope = (centred * predicted).mean() / variance if varied else 0.0
    constant = {"mae": float(np.abs(true - np.median(true)).mean())}
    if positive:
        inverse = 1 / true
        constant["stress"] = float(inverse.var() / np.square(inverse).mean())
    return Fit(
        true=tuple(levels.tolist()),
        mean=tuple((levels + bias).tolist()),
        deviation=tuple(np.sqrt(np.maximum(square - bias**2, 0)).tolist()),
        count=tuple(counts[counts > 0].tolist()),
        slope=float(slope),
        intercept=float(predicted.mean() - slope * true.mean()),
        stress=float(np.square(errors / true).mean()) if positive else None,
        mae=float(np.abs(errors).mean()),
        r2=float(1 - np.square(errors).mean() / variance) if varied else None,
        r2_means=_squared_correlation(levels, levels + bias) if varied else None,
        constant=constant,
    )


def best_head(true: np.ndarray, distances: Values) -> tuple[float, float]:
    """The a and b for which a·distance + b has the least stress."""
    design = np.column_stack([distances, np.ones_like(distances)]) / true[:, None]
    slope, intercept = np.linalg.lstsq(design, np.ones_like(distances))[0]
    return float(slope), float(intercept)


def _groups(true: np.ndarray) -> NDArray[np.intp]:
    if true.dtype.kind in "iu":
        return true.astype(np.intp)
    shares = (true - true.min()) / (np.ptp(true) or 1)
    return (shares * (_BINS - 1)).round().astype(np.intp)


def _squared_correlation(x: Values, y: Values) -> float:
    return float(np.corrcoef(x, y)[0, 1] ** 2) if np.ptp(y) > 1e-12 * np.abs(y).max() else 0.0
