"""What draws an arc to a node under gravity, besides nearness.

Masses are `(runs, terms, nodes)`. The first term is the mass itself, which attracts arcs. A second
is the node's prominence, which makes arcs likelier at either end.
"""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from engine.models.encoder import Blueprint, Linear
from engine.tasks.edge_split import Pairs

_GAIN = 8.0
"""These few weights have far to go, so they move faster than the encoder's."""


def attraction(at_ends: Tensor, *, directed: bool) -> Tensor:
    """For pairs, from the masses at their tails and at their heads `(2, ..., terms, pairs)`."""
    # An edge without a direction has two heads, and takes their mean.
    mass = at_ends[1, ..., 0, :] if directed else at_ends[..., 0, :].mean(dim=0)
    return mass if at_ends.shape[-2] == 1 else mass + at_ends[..., 1, :].sum(dim=0)


class PointMass(nn.Module):
    """Linear in the ball's log₀ of a node's point, as in D-HYPR."""

    def __init__(self, plan: Blueprint) -> None:
        super().__init__()
        self.linear = Linear(plan, plan.output_width, 1, bias=True)
        self._positive = plan.spec.mass == "positive"

    def forward(self, points: Tensor) -> Tensor:
        weight = self.linear.weight[..., : points.shape[1]] / 2
        masses = self.linear.add_bias(weight @ points.float())
        return torch.relu(masses) if self._positive else masses

    def as_if_held_out(self, at_ends: Tensor) -> Tensor:
        return at_ends


class DegreeMass(nn.Module):
    """Mass and prominence, linear in a few functions of a node's degrees in the training links.

    A held-out link does not count towards its ends' degrees, so in training no link counts towards
    its own. Otherwise a head always has an arc coming in, and that is all that would be learned.
    """

    def __init__(self, plan: Blueprint, links: Pairs) -> None:
        super().__init__()
        nodes, (tails, heads) = plan.graph.nodes, links.T
        degrees = np.stack([np.bincount(ends, minlength=nodes) for ends in (tails, heads)])
        own = np.eye(2, dtype=np.int64)
        if not plan.graph.directed:
            degrees, own = degrees + degrees[::-1], np.ones_like(own)
        described = _described(degrees)
        changes = [
            _described(degrees[:, ends] - less[:, None]) - described[:, ends]
            for ends, less in zip((tails, heads), own, strict=True)
        ]
        self.described = nn.Buffer(torch.tensor(described), persistent=False)
        self.changes = nn.Buffer(torch.tensor(np.stack(changes)[:, None]), persistent=False)
        self.linear = Linear(plan, len(described), 2, bound=1e-3, bias=False)

    def forward(self, points: Tensor) -> Tensor:
        return _GAIN * self.linear.weight @ self.described

    def as_if_held_out(self, at_ends: Tensor) -> Tensor:
        """For pairs that start with the training links, in their order."""
        changes = _GAIN * self.linear.weight @ self.changes
        return at_ends + nn.functional.pad(changes, (0, at_ends.shape[-1] - changes.shape[-1]))


def _described(degrees: NDArray[np.int64]) -> NDArray[np.float32]:
    """From the out- and in-degrees `(2, nodes)`."""
    total = degrees.sum(axis=0)
    rows = [*np.log1p(degrees), *(degrees == 0), *(degrees == 1), total == 0, np.ones_like(total)]
    return np.array(rows, dtype=np.float32)
