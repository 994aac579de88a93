"""How far distances stray from the true ones. It needs no torch, so lessons need not wait."""

import numpy as np
from numpy.typing import NDArray


def distortions(true: np.ndarray, distances: NDArray[np.float64]) -> dict[str, float | None]:
    """Over the given pairs; neither figure changes when the embedding is rescaled.

    `worst_distortion` is the largest expansion times the largest contraction (Sarkar 2011), and
    None where two nodes coincide. `average_distortion` is the mean of |s·d/D − 1| at the scale s
    that makes the mean of s·d/D one.
    """
    ratios = distances / true
    least, mean = ratios.min(), ratios.mean()
    return {
        "worst_distortion": float(ratios.max() / least) if least > 0 else None,
        "average_distortion": float(np.abs(ratios / mean - 1).mean()) if mean > 0 else 1.0,
    }
