"""Squared distances of listed pairs, for a whole stack and with a gradient."""

import numpy as np
import torch
from torch import Tensor

from engine.geometry.functions import haversine, norm
from engine.geometry.space import Space
from engine.models.sparse_map import SparseMap, selection
from engine.tasks.edge_split import Pairs

_SHORTEST_DISTANCE = 1e-6
"""Twin nodes coincide, and at zero a square root has no slope."""


class PairSquares:
    """Pairs name nodes, or from `nodes` up the places in an order that is given with the points.

    Directions are float32, which is all that the layers give them; radii stay float64.
    """

    def __init__(self, pairs: Pairs, nodes: int, device: torch.device, *, lorentzian: bool) -> None:
        rows = nodes * (1 + int(pairs.max() >= nodes))
        first, second = (selection(np.ascontiguousarray(ends), rows) for ends in pairs.T)
        self._chords = SparseMap(first - second, device)
        self._ends = SparseMap(selection(pairs.T.ravel(), rows), device)
        self._lorentzian = lorentzian

    def __call__(self, points: Tensor, space: Space, order: Tensor | None = None) -> Tensor:
        """`(runs, pairs)`: d², or the squared Lorentzian distance (2·cosh(√c·d) − 2)/c."""
        runs, length = len(points), norm(points)
        radius = space.scale * length
        directions = (points / length).float().flatten(end_dim=1).T.contiguous()
        polar = torch.cat([radius, torch.sinh(radius)], dim=1)
        if order is not None:
            directions = torch.cat([directions, directions.index_select(0, order)])
            polar = torch.cat([polar, polar.gather(-1, order.expand_as(polar))], dim=-1)
        chords = self._chords.times(directions).unflatten(1, (runs, -1))
        radii, sinhs = self._ends(polar).view(runs, 2, 2, 1, -1).permute(1, 2, 0, 3, 4)
        haversines = haversine(radii, sinhs, (chords * chords).sum(dim=-1).T.unsqueeze(1))
        if self._lorentzian:
            return (haversines * (4 / space.scale.square())).squeeze(1)
        floor = (space.scale * _SHORTEST_DISTANCE).square()
        return space.distance_of(haversines + floor).square().squeeze(1)
