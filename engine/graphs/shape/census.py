"""How many neighbours of each of D-HYPR's four kinds the nodes have."""

import itertools
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.graphs.graph import Graph
from engine.graphs.proximity import KINDS, estimate_entries, neighbour_counts
from engine.graphs.shape.budget import Budget
from engine.graphs.walks import WALKERS

_MOST_CELLS = 3_200_000_000
"""Nodes counted × the graph's nodes and arcs: about a second for each kind."""


@dataclass(frozen=True, eq=False)
class Tally:
    """One kind of neighbourhood."""

    kind: str
    neighbours: NDArray[np.int64]
    """Of every node if `exact`, else of a random sample; in no particular order."""
    pairs: int
    """The sum over all nodes: if not `exact`, an estimate that errs high."""
    exact: bool


@dataclass(frozen=True, eq=False)
class Census:
    k: int
    nodes: int
    tallies: tuple[Tally, ...]
    """In the order of `KINDS`."""

    @property
    def pairs(self) -> int:
        return sum(tally.pairs for tally in self.tallies)

    def share(self, tally: Tally) -> float:
        return tally.pairs / max(self.pairs, 1)

    @property
    def caveats(self) -> list[str]:
        return [
            f"The figures for {tally.kind} neighbours are estimates from {len(tally.neighbours):,} "
            "random nodes: counting from every node would take too long."
            for tally in self.tallies
            if not tally.exact
        ]

    def summary(self) -> dict[str, Any]:
        summary = {}
        for tally in self.tallies:
            values, counts = np.unique(tally.neighbours, return_counts=True)
            summary[tally.kind] = {
                "pairs": tally.pairs,
                "share": self.share(tally),
                "exact": tally.exact,
                "values": values.tolist(),
                "counts": counts.tolist(),
            }
        return summary


def take_census(graph: Graph, k: int, budget: Budget | None = None) -> Census:
    budget = (budget or Budget()).begin()
    tallies = (
        _tally(graph, kind, k, budget.share(1 / (len(KINDS) - done)))
        for done, kind in enumerate(KINDS)
    )
    return Census(k, graph.nodes, tuple(tallies))


def _tally(graph: Graph, kind: str, k: int, budget: Budget) -> Tally:
    size = graph.nodes + len(graph.links)
    shuffled = np.random.default_rng(0).permutation(graph.nodes)
    batches = []
    for batch in itertools.islice(
        neighbour_counts(graph, kind, k, shuffled), _MOST_CELLS // (WALKERS * size)
    ):
        batches.append(batch)
        if budget.spent:
            break
    neighbours = np.concatenate(batches)
    exact = len(neighbours) == graph.nodes
    pairs = int(neighbours.sum()) if exact else estimate_entries(graph, kind, k)
    return Tally(kind, neighbours, pairs, exact)
