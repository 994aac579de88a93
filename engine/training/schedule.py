"""What changes with the epoch: the step size, and the width left to the spare dimensions."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from engine.spec import RunSpec

_WARM_UP = 0.15
_SHRINK_FROM, _SHRINK_UNTIL = 0.2, 0.6


def learning_rates(spec: RunSpec) -> NDArray[np.float64]:
    """One for each epoch from 0 to `spec.epochs`."""
    if spec.schedule == "constant":
        return np.full(spec.epochs + 1, spec.learning_rate)
    progress = np.linspace(0, 1, spec.epochs + 1)
    rise = 0.04 + 0.96 * _ease(progress / _WARM_UP)
    return spec.learning_rate * rise * (1 - _ease((progress - _WARM_UP) / (1 - _WARM_UP)))


def spare_widths(spec: RunSpec) -> NDArray[np.float64]:
    """For each epoch, the factor on the spare coordinates: from 1 down to exactly 0."""
    progress = np.linspace(0, 1, spec.epochs + 1)
    if not spec.extra_dims:
        return np.zeros_like(progress)
    return np.clip((_SHRINK_UNTIL - progress) / (_SHRINK_UNTIL - _SHRINK_FROM), 0, 1) ** 2


@lru_cache
def settled_from(spec: RunSpec) -> int:
    """The first epoch whose spare coordinates are exactly zero, and so whose figures count."""
    return int(np.count_nonzero(spare_widths(spec)))


def _ease(progress: NDArray[np.float64]) -> NDArray[np.float64]:
    return (1 - np.cos(np.pi * np.clip(progress, 0, 1))) / 2
