"""The four nodes that prove δ's lower bound, with all that is needed to check it by eye."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.graphs.shape.searches import Links, Nodes

Pair = tuple[int, int]
"""Two of the four corners, which are numbered 0 to 3 round a square."""

PAIRINGS = (((0, 2), (1, 3)), ((0, 1), (2, 3)), ((0, 3), (1, 2)))
"""The diagonals, then each two opposite sides."""


@dataclass(frozen=True, eq=False)
class Witness:
    """Its nodes are in an order that makes the sums of `PAIRINGS` fall."""

    nodes: tuple[int, ...]
    paths: dict[Pair, Nodes]
    """A shortest path between each two corners. They run together where they can."""

    @classmethod
    def of(cls, links: Links, nodes: Sequence[int]) -> "Witness":
        hops = {node: links.hops_from(node) for node in nodes}

        def sums(corners: Sequence[int]) -> list[int]:
            return [sum(hops[corners[i]][corners[j]] for i, j in pairs) for pairs in PAIRINGS]

        corners = max(itertools.permutations(sorted(nodes)), key=sums)
        paths, trodden = {}, np.zeros(links.nodes, bool)
        for i, j in itertools.chain(*reversed(PAIRINGS)):
            paths[i, j] = links.path(corners[i], hops[corners[j]], trodden)
            trodden[paths[i, j]] = True
        return cls(corners, paths)

    def hops(self, pair: Pair) -> int:
        return len(self.paths[pair]) - 1

    @property
    def sums(self) -> tuple[int, ...]:
        return tuple(self.hops(first) + self.hops(second) for first, second in PAIRINGS)

    @property
    def delta(self) -> float:
        return (self.sums[0] - self.sums[1]) / 2
