"""Contraction, expansion and distortion: the microscope paper's Definition 3.1 (Sarkar 2011).

One pair decides each of them. So every figure here is an array of two: that of the worst pair, and
a robust one that sets aside the worst `TAIL` of pairs, and those whose points coincide.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist
from torch import Tensor

from engine.analysis.embedding import measured_pairs
from engine.analysis.metrics import TAIL
from engine.geometry.space import Space
from engine.graphs.graph import Graph

Figures = dict[str, NDArray[np.float64]]
"""By name, [worst, robust]. NaN where there is no pair to take one over."""


class Pair(NamedTuple):
    first: int
    second: int
    in_graph: float
    in_space: float


class Pairs:
    """The measured pairs of `(dim, nodes)` points, as arrays with an entry for each."""

    def __init__(self, graph: Graph, space: Space, points: Tensor) -> None:
        sources, true, counted = measured_pairs(graph)
        self.exact = sources is None
        """Whether these are all the connected pairs, and not a sample."""
        rows, self.second = np.nonzero(counted)
        self.first = rows if sources is None else sources[rows]
        self.in_graph = true[counted]

        self.coordinates = np.ascontiguousarray(space.to_ball(space.clip(points)).numpy().T)
        """`(nodes, dim)`: in the ball, or Euclidean where the space is flat."""
        scale = 0.0 if space.flat else float(space.scale)
        self.radii = scale * np.linalg.norm(self.coordinates, axis=1)
        """Each node's, as a share of the ball's."""
        starts = self.coordinates if sources is None else self.coordinates[sources]
        self.chords = self.in_space = cdist(starts, self.coordinates)[counted]
        if not space.flat:
            # From the chords, since a Lorentz product cannot tell near points from equal ones.
            growth = (1 - self.radii**2) ** -0.5
            sinhs = scale * self.chords * growth[self.first] * growth[self.second]
            self.in_space = np.arcsinh(sinhs) * (2 / scale)

    @cached_property
    def apart(self) -> NDArray[np.bool_]:
        """Which pairs' points do not coincide."""
        return self.chords > 0

    def gaps(self, values: NDArray[np.float64]) -> NDArray[np.float64]:
        """|vᵢ − vⱼ|, from a value for each node."""
        return np.abs(values[self.first] - values[self.second])

    def at(self, index: int | np.integer) -> Pair:
        ends = int(self.first[index]), int(self.second[index])
        return Pair(*ends, float(self.in_graph[index]), float(self.in_space[index]))


@dataclass(frozen=True)
class Measured:
    figures: Figures
    worst: dict[str, Pair]
    """The pair that decides a figure, by the figure's name."""


def embedding_distortion(pairs: Pairs) -> Measured:
    """Of several pairs that coincide, the worst is the one furthest apart in the graph."""
    stretches = pairs.in_space / pairs.in_graph
    least, expansion = extremes(stretches[pairs.apart])
    contraction, distortion, squeezed = 1 / least, expansion / least, stretches.argmin()
    if not pairs.apart.all():
        contraction[0], distortion[0], expansion[0] = np.inf, np.inf, stretches.max()
        squeezed = (pairs.in_graph * ~pairs.apart).argmax()
    return Measured(
        {"contraction": contraction, "expansion": expansion, "distortion": distortion},
        {"contraction": pairs.at(squeezed), "expansion": pairs.at(stretches.argmax())},
    )


def extremes(values: NDArray[np.float64]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The least and the greatest, each as [worst, robust]."""
    ordered = np.sort(values) if len(values) else np.array([np.nan])
    ranks = np.array([0, int(TAIL * len(values))])
    return ordered[ranks], ordered[-1 - ranks]
