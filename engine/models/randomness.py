"""Random numbers for a stack, each run drawing from generators of its own."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from engine.models.inputs import Implicit


class Randomness:
    """A run gets the same numbers alone as in any stack, whatever other threads are doing."""

    def __init__(self, seeds: Sequence[int], device: torch.device) -> None:
        self.runs = len(seeds)
        # Weights are drawn on the CPU, so that a seed starts alike on every device.
        self._for_weights = [torch.Generator().manual_seed(seed) for seed in seeds]
        self.for_dropout = [torch.Generator(device).manual_seed(seed + 2**31) for seed in seeds]

    def uniform(self, rows: int, columns: int, *, bound: float) -> nn.Parameter:
        """A `(runs, rows, columns)` parameter, uniform in ±`bound`."""
        draws = [
            torch.rand(rows, columns, generator=generator, dtype=torch.float32)
            for generator in self._for_weights
        ]
        return nn.Parameter((2 * torch.stack(draws) - 1) * bound)

    def constant(self, rows: int, value: float = 0.0) -> nn.Parameter:
        """A `(runs, rows, 1)` parameter that starts at `value`."""
        return nn.Parameter(torch.full((self.runs, rows, 1), value, dtype=torch.float32))


class Dropout(nn.Module):
    """Dropout on `(runs, rows, columns)`, or on one matrix that the runs share."""

    def __init__(self, share: float, randomness: Randomness) -> None:
        super().__init__()
        self._share = share
        self._generators = randomness.for_dropout

    def forward(self, x: Tensor | Implicit) -> Tensor | Implicit:
        if not (self.training and self._share):
            return x
        return self._thinned(x) if isinstance(x, Tensor) else x.dropped(self._thinned)

    def _thinned(self, x: Tensor) -> Tensor:
        # Generating is the cost, so every 64 random bits serve four values.
        runs, shape = len(self._generators), x.shape[-2:]
        words = x.new_empty(runs, -(-shape.numel() // 4), dtype=torch.int64)
        for row, generator in zip(words, self._generators, strict=True):
            row.random_(-(2**63), None, generator=generator)
        draws = words.view(torch.int16)[:, : shape.numel()].to(x.dtype).view(runs, *shape)
        return x * draws.ge_((self._share - 0.5) * 2**16).mul_(1 / (1 - self._share))
