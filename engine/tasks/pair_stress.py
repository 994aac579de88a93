"""Stress over all pairs, and its gradient, in one pass.

In Lorentz coordinates every distance comes from one matrix product. The upper triangle is worked
through in bands of rows small enough to stay in cache, and each band is turned into its share of
the gradient at once, so no n × n matrix is kept for a backward pass.
"""

import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from engine.geometry.space import SHORTEST_DISTANCE, Space
from engine.tasks.splits import Part

Table = tuple[np.ndarray, NDArray[np.uint8]]
"""Targets, 0 where there is no pair, and each pair's `Part`: the upper triangle's last columns."""

_CPU_BAND, _CUDA_BAND = 80_000, 2**25
"""Pairs in a band: on the CPU for one run, on CUDA over all runs."""
_ROUNDING_MARGIN = 1 + 1e-15


class PairStress:
    """One `Table` a run, and points of up to `width` coordinates.

    A band takes tens of microseconds, about as long as slicing its operands would. So the inputs
    are copied into fixed buffers, of which every band holds ready-made views.
    """

    def __init__(self, tables: Sequence[Table], width: int, device: torch.device) -> None:
        runs, (nodes, columns) = len(tables), tables[0][0].shape
        self.left, self.right, self.by_left, self.by_right = torch.zeros(
            4, runs, width + 2, nodes, dtype=torch.float64, device=device
        )
        self.head = torch.zeros(3, runs, 1, 1, dtype=torch.float32, device=device)
        """Slope, intercept, and the least cosh d − 1 that is told from zero."""

        together = device.type == "cuda"
        spans = _spans(nodes, columns, _CUDA_BAND // runs if together else _CPU_BAND)
        self.sums = self.head.new_zeros(len(spans), 4, runs)
        largest = max((last - first) * min(nodes - first, columns) for first, last in spans)
        self.exact = self.left.new_empty(largest * (runs if together else 1))
        self.rough = self.head.new_empty(4, len(self.exact))

        distinct = {id(table[1]): table for table in tables}
        cut = {key: _cut(table, spans, device) for key, table in distinct.items()}
        of_runs = [cut[id(parts)] for _, parts in tables]
        if together:
            groups = [
                (slice(None), [torch.stack(band, dim=1) for band in zip(*of_runs, strict=True)])
            ]
        else:
            groups = list(enumerate(of_runs))  # type: ignore[arg-type]
        self.bands = [
            _Band(self, run, slice(*span), sums[:, run], weighted)
            for run, bands in groups
            for span, sums, weighted in zip(spans, self.sums, bands, strict=True)
        ]

    @staticmethod
    def memory(cells: int, runs: int, seeds: int, device: torch.device) -> int:
        """An upper estimate in bytes, for tables of which half the `cells` are pairs."""
        if device.type != "cuda":
            return 7 * cells * seeds + 50 * _CPU_BAND
        return 12 * cells * (runs + seeds) + 32 * min(cells * runs, _CUDA_BAND)

    def __call__(
        self, points: Tensor, space: Space, slope: Tensor, intercept: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Training stress (with a gradient) and validation stress of slope·d + intercept."""
        if dropped := self.left.shape[1] - 2 - points.shape[1]:
            points = torch.nn.functional.pad(points, (0, 0, 0, dropped))
        floor = (space.scale.detach() * SHORTEST_DISTANCE).square() / 2
        head = torch.stack([(slope / space.scale).float(), intercept, floor.float()])
        return _Stress.apply(*space.gram_factors(points), head, self, torch.is_grad_enabled())


class _Band:
    """Some rows against all columns from their first one on, for one run or for all."""

    def __init__(
        self, owner: PairStress, run: int | slice, rows: slice, sums: Tensor, tables: Tensor
    ) -> None:
        columns = slice(-tables.shape[-1], None)
        self._targets, self._train_weights, self._val_weights = tables
        self._slope, self._intercept, self._floor = owner.head[:, run]
        self._left, self._by_left = owner.left[run, :, rows], owner.by_left[run, :, rows]
        self._right, self._by_right = owner.right[run, :, columns], owner.by_right[run, :, columns]
        shape, size = self._targets.shape, self._targets.numel()
        self._exact = owner.exact[:size].view(shape)
        self._rough = owner.rough[:, :size].view(4, *shape).unbind()
        self._sums = sums.unbind()
        if isinstance(run, int):
            self._total, self._add_product = _dot, self._by_right.addmm_
        else:
            self._total, self._add_product = _dots, self._by_right.baddbmm_

    def measure(self, *, with_gradient: bool) -> None:
        exact, (distance, sinh, error, pull) = self._exact, self._rough
        train, val, by_slope, by_intercept = self._sums
        rise = distance.copy_(torch.matmul(self._left.mT, self._right, out=exact))
        rise.clamp_(min=self._floor)
        torch.add(rise, 2, out=sinh).mul_(rise).sqrt_()
        rise.add_(sinh).log1p_()  # now the distance, on the unit hyperboloid
        torch.sub(self._intercept, self._targets, out=error).addcmul_(distance, self._slope)
        self._total(torch.mul(error, self._val_weights, out=pull), error, val)
        self._total(torch.mul(error, self._train_weights, out=pull), error, train)
        if with_gradient:
            self._total(pull, distance, by_slope)
            torch.sum(pull, dim=(-2, -1), out=by_intercept)
            exact.copy_(pull.div_(sinh))
            self._by_left.copy_(self._right @ exact.mT)
            self._add_product(self._left, exact)


class _Stress(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, left: Tensor, right: Tensor, head: Tensor, pairs: PairStress, with_gradient: bool
    ) -> tuple[Tensor, Tensor]:
        pairs.left.copy_(left)
        # Far out, rounding could push coincident points' product below zero, where the slope of
        # acosh is unbounded. A few last places on the positive terms prevent that.
        pairs.right.copy_(right)[:, -2:].mul_(_ROUNDING_MARGIN)
        pairs.head.copy_(head)
        if with_gradient:
            pairs.by_right.zero_()
        for band in pairs.bands:
            band.measure(with_gradient=with_gradient)
        sums = pairs.sums.sum(dim=0)
        by_head = torch.cat([sums[2:], torch.zeros_like(sums[:1])]).view_as(head)
        ctx.save_for_backward(pairs.by_left * head[0], pairs.by_right * head[0], by_head)
        train, val = sums[0].clone(), sums[1].clone()
        ctx.mark_non_differentiable(val)
        return train, val

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        factor = 2 * gradients[0].view(-1, 1, 1)
        return *(saved * factor for saved in ctx.saved_tensors), None, None


def _spans(nodes: int, columns: int, size: int) -> list[tuple[int, int]]:
    """Each band's first row, and the row after its last."""
    ends = [0]
    while ends[-1] < nodes:
        ends.append(min(ends[-1] + max(size // min(nodes - ends[-1], columns), 32), nodes))
    return list(itertools.pairwise(ends))


def _cut(table: Table, spans: list[tuple[int, int]], device: torch.device) -> list[Tensor]:
    """For each band: the targets D, then 1/(D²·pairs) on training and on validation pairs."""
    targets, parts = table
    counts = {part: int(np.count_nonzero(parts == part)) for part in (Part.TRAIN, Part.VAL)}
    bands = []
    for first, last in spans:
        cells = np.s_[first:last, first - len(parts) :]
        true, part_of = targets[cells].astype(np.float32, order="C"), parts[cells]
        squares = np.where(true > 0, true * true, 1)
        weights = [(part_of == part) / (squares * count) for part, count in counts.items()]
        bands.append(torch.from_numpy(np.stack([true, *weights])).to(device))
    return bands


def _dot(x: Tensor, y: Tensor, out: Tensor) -> None:
    torch.dot(x.view(-1), y.view(-1), out=out)


def _dots(x: Tensor, y: Tensor, out: Tensor) -> None:
    torch.sum(x * y, dim=(-2, -1), out=out)
