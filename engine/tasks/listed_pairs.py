"""Distances of listed pairs, for a whole stack and with a gradient."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from engine.geometry.functions import asinh, dot, haversine, norm
from engine.geometry.space import RADIUS_LIMIT, SHORTEST_DISTANCE, Space
from engine.models.sparse_map import SparseMap, selection, transposed
from engine.spec import RunSpec


class ListedPairs:
    """Pairs name nodes, or from `nodes` up the places in an order that is given with the points.

    `order` has the node at each place, and under that each node's place. Results are
    `(runs, pairs)`, and points past the radius limit count as on it.

    The half-angle form loses no digits, so float32 serves: it is all that the layers give.
    """

    def __init__(self, pairs: np.ndarray, nodes: int, device: torch.device) -> None:
        rows = nodes * (1 + int(pairs.max() >= nodes))
        first, second = (selection(np.ascontiguousarray(ends), rows) for ends in pairs.T)
        self._chords = SparseMap(first - second, device)
        self._ends = SparseMap(selection(pairs.T.ravel(), rows), device)

    @staticmethod
    def memory(pairs: int, specs: Sequence[RunSpec]) -> int:
        """An upper estimate in bytes, with a loss on the pairs."""
        return pairs * (300 + len(specs) * (12 * (specs[0].dim + specs[0].extra_dims) + 200))

    def distances(self, points: Tensor, space: Space, order: Tensor | None = None) -> Tensor:
        haversines, scale = self._haversines(points, space, order)
        return asinh((haversines + (scale * SHORTEST_DISTANCE).square()).sqrt()) * (2 / scale)

    def squares(
        self, points: Tensor, space: Space, order: Tensor | None = None, *, lorentzian: bool
    ) -> Tensor:
        """d², or the squared Lorentzian distance (2·cosh(√c·d) − 2)/c."""
        if lorentzian:
            haversines, scale = self._haversines(points, space, order)
            return haversines * (4 / scale.square())
        distances = self.distances(points, space, order)
        return distances * distances

    def at_ends(self, values: Tensor, order: Tensor | None = None) -> Tensor:
        """`(2, runs, rows, pairs)`: the two ends' values, from `(runs, rows, nodes)`."""
        if order is not None:
            values = torch.cat([values, values.gather(-1, order[0].expand_as(values))], dim=-1)
        return self._ends(values).unflatten(-1, (2, -1)).movedim(-2, 0)

    def _haversines(
        self, points: Tensor, space: Space, order: Tensor | None
    ) -> tuple[Tensor, Tensor]:
        scale = space.scale.float().view(-1, 1)
        lengths, chord_squares = _Triangles.apply(points.float(), order, self._chords, self._ends)
        radii = (scale * lengths).clamp(max=RADIUS_LIMIT)
        return haversine(radii, torch.sinh(radii), chord_squares), scale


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
