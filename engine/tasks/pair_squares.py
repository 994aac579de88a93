"""Squared distances of listed pairs, for a whole stack and with a gradient."""

from typing import Any

import numpy as np
import torch
from torch import Tensor

from engine.geometry.functions import asinh, dot, haversine, norm
from engine.geometry.space import RADIUS_LIMIT, Space
from engine.models.sparse_map import SparseMap, selection, transposed
from engine.tasks.edge_split import Pairs

_SHORTEST_DISTANCE = 1e-5
"""Twin nodes coincide, and at zero a square root has no slope."""


class PairSquares:
    """Pairs name nodes, or from `nodes` up the places in an order that is given with the points.

    The half-angle form loses no digits, so float32 serves: it is all that the layers give.
    """

    def __init__(self, pairs: Pairs, nodes: int, device: torch.device, *, lorentzian: bool) -> None:
        rows = nodes * (1 + int(pairs.max() >= nodes))
        first, second = (selection(np.ascontiguousarray(ends), rows) for ends in pairs.T)
        self._chords = SparseMap(first - second, device)
        self._ends = SparseMap(selection(pairs.T.ravel(), rows), device)
        self._lorentzian = lorentzian

    def __call__(self, points: Tensor, space: Space, order: Tensor | None = None) -> Tensor:
        """`(runs, pairs)`: d², or the squared Lorentzian distance (2·cosh(√c·d) − 2)/c.

        Points past the radius limit count as on it. `order` has the node at each place, and under
        that each node's place.
        """
        scale = space.scale.float().view(-1, 1)
        lengths, chord_squares = _Triangles.apply(points.float(), order, self._chords, self._ends)
        radii = (scale * lengths).clamp(max=RADIUS_LIMIT)
        haversines = haversine(radii, torch.sinh(radii), chord_squares)
        if self._lorentzian:
            return haversines * (4 / scale.square())
        sinh = (haversines + (scale * _SHORTEST_DISTANCE).square()).sqrt()
        distances = asinh(sinh) * (2 / scale)
        return distances * distances


class _Triangles(torch.autograd.Function):
    """Each pair's two lengths `(2, runs, pairs)`, and the squared chord between its directions.

    This is all the work on whole vectors. By hand, its derivative needs no copy for each pair.
    """

    @staticmethod
    def forward(
        ctx: Any, points: Tensor, order: Tensor | None, chords: SparseMap, ends: SparseMap
    ) -> tuple[Tensor, Tensor]:
        runs, dim, _ = points.shape
        length = norm(points)
        directions = points / length
        tables = [transposed(directions.flatten(end_dim=1)), length.squeeze(1).T]
        if order is not None:
            tables = [torch.cat([table, table.index_select(0, order[0])]) for table in tables]
        differences = chords.rows.times(tables[0]).view(-1, runs, dim)
        lengths = tables[1].T.gather(1, ends.rows.indices.expand(runs, -1))
        ctx.kept = differences, directions, length, order, chords, ends
        chord = transposed(torch.linalg.vector_norm(differences, dim=-1))
        return lengths.view(runs, 2, -1).transpose(0, 1), chord * chord

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        differences, directions, length, order, chords, ends = ctx.kept
        del ctx.kept  # The differences are overwritten, so there can be no second pass.
        (by_lengths, by_squares), nodes = gradients, length.shape[-1]
        pulls = differences.mul_(2 * transposed(by_squares).unsqueeze(-1))
        tables = [
            chords.columns.times(pulls.flatten(1)),
            ends.columns.times(by_lengths.mT.flatten(end_dim=1)),
        ]
        if order is not None:
            tables = [table[nodes:].index_select(0, order[1]) + table[:nodes] for table in tables]
        across = transposed(tables[0]).view_as(directions).div_(length)
        along = tables[1].T.unsqueeze(1) - dot(across, directions)
        return across.addcmul_(directions, along), None, None, None
