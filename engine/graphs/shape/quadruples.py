"""Four nodes and their gap, and quick ways to find four whose gap is wide.

Four nodes pair off in three ways, each with a sum of two distances. Their *gap* is the largest sum
less the second largest, and δ is half the widest gap in the graph.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from engine.graphs.shape.budget import Budget
from engine.graphs.shape.searches import Hops, Links

_MOST_CLIMBS, _NODES_A_CLIMB, _PATIENCE = 16, 4096, 4


class Quadruple(NamedTuple):
    gap: int
    nodes: tuple[int, ...]


NO_GAP = Quadruple(0, ())


def spread_out(links: Links, start: int) -> tuple[int, ...]:
    """Four nodes of a component that has so many, each the furthest from those before it."""
    nodes = [int(links.hops_from(start).argmax())]
    while len(nodes) < 4:
        nodes.append(int(links.hops_from(nodes).argmax()))
    return tuple(nodes)


def wide_quadruple(block: Links, enough: int, budget: Budget) -> Quadruple:
    """The best of a few climbs from seeded starts: a lower bound, and no more."""
    random, best = np.random.default_rng(0), NO_GAP
    for _ in range(min(1 + block.nodes // _NODES_A_CLIMB, _MOST_CLIMBS)):
        start = spread_out(block, int(random.integers(block.nodes)))
        best = max(best, _climb(block, start[:3], random, budget))
        if best.gap >= enough or budget.spent:
            break
    return best


def _climb(
    block: Links, start: Sequence[int], random: np.random.Generator, budget: Budget
) -> Quadruple:
    """Add the best fourth node and drop the oldest, for as long as that widens the gap."""
    nodes, best, failures = list(start), NO_GAP, 0
    rows = [block.hops_from(node) for node in nodes]
    while True:
        gaps = _gaps_with_each_node(nodes, rows)
        fourth = int(random.choice(np.flatnonzero(gaps == gaps.max())))
        failures += 1
        if gaps[fourth] > best.gap:
            best, failures = Quadruple(int(gaps[fourth]), (*nodes, fourth)), 0
        if failures == _PATIENCE or budget.spent:
            return best
        nodes, rows = [*nodes[1:], fourth], [*rows[1:], block.hops_from(fourth)]


def _gaps_with_each_node(nodes: Sequence[int], rows: Sequence[Hops]) -> Hops:
    (_, b, c), (from_a, from_b, from_c) = nodes, rows
    sums = np.stack([from_a[b] + from_c, from_a[c] + from_b, from_b[c] + from_a])
    largest = sums.max(axis=0)
    return largest - (sums.sum(axis=0) - largest - sums.min(axis=0))
