"""Predicted values against true ones, where the true ones are whole numbers of hops."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Values = NDArray[np.float64]
Hops = NDArray[np.integer]


@dataclass(frozen=True)
class Fit:
    """The spread of predictions at each true value, and the least-squares line through them all."""

    true: tuple[int, ...]
    mean: tuple[float, ...]
    deviation: tuple[float, ...]
    count: tuple[int, ...]
    slope: float
    intercept: float
    stress: float
    """Mean of (predicted − true)² / true²."""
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


def fit_of(true: Hops, predicted: Values) -> Fit:
    errors = predicted - true
    counts = np.bincount(true)
    levels = np.flatnonzero(counts)
    counts = counts[levels]
    bias = np.bincount(true, errors)[levels] / counts
    square = np.bincount(true, errors * errors)[levels] / counts
    means, shares = levels + bias, counts / len(true)

    centred = levels - shares @ levels
    variance = shares @ centred**2
    varied = len(levels) > 1
    slope = shares @ (centred * means) / variance if varied else 0.0
    return Fit(
        true=tuple(levels.tolist()),
        mean=tuple(means.tolist()),
        deviation=tuple(np.sqrt(np.maximum(square - bias**2, 0)).tolist()),
        count=tuple(counts.tolist()),
        slope=float(slope),
        intercept=float(shares @ means - slope * (shares @ levels)),
        stress=float(shares @ (square / levels**2)),
        mae=float(np.abs(errors).mean()),
        r2=float(1 - shares @ square / variance) if varied else None,
        r2_means=_squared_correlation(levels, means) if varied else None,
        constant=_best_constant(levels, shares),
    )


def _best_constant(levels: Hops, shares: Values) -> dict[str, float]:
    median = levels[np.searchsorted(np.cumsum(shares), 0.5)]
    return {
        "stress": float(max(1 - (shares @ levels**-1.0) ** 2 / (shares @ levels**-2.0), 0)),
        "mae": float(shares @ np.abs(levels - median)),
    }


def best_head(true: Hops, distances: Values) -> tuple[float, float]:
    """The a and b for which a·distance + b has the least stress."""
    design = np.column_stack([distances, np.ones_like(distances)]) / true[:, None]
    slope, intercept = np.linalg.lstsq(design, np.ones_like(distances))[0]
    return float(slope), float(intercept)


def _squared_correlation(x: Hops, y: Values) -> float:
    return float(np.corrcoef(x, y)[0, 1] ** 2) if np.ptp(y) > 1e-12 * np.abs(y).max() else 0.0
