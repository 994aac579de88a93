"""The curvatures of a stack of runs, fixed or learned."""

import math
from collections.abc import Sequence

import torch
from torch import nn

from engine.geometry import MAX_CURVATURE, MIN_CURVATURE
from engine.geometry.space import Space


class Curvature(nn.Module):
    """One c a run. A learned c is held as its logarithm: it stays positive and can near zero."""

    def __init__(self, values: Sequence[float], device: torch.device, *, learned: bool) -> None:
        super().__init__()
        start = torch.tensor(values, dtype=torch.float64, device=device).view(-1, 1, 1)
        self._fixed = Space(start, flat=not any(values))
        self.logarithm = nn.Parameter(start.log()) if learned else None

    def forward(self) -> Space:
        if self.logarithm is None:
            return self._fixed
        return Space(self.logarithm.exp().clamp(max=MAX_CURVATURE))

    def keep_in_bounds(self) -> None:
        """Call after each update."""
        if self.logarithm is not None:
            self.logarithm.data.clamp_(math.log(MIN_CURVATURE), math.log(MAX_CURVATURE) - 1e-12)
