"""Gromov's δ, in hops and over all components: exact, or else a proven interval."""

import time
from dataclasses import dataclass
from functools import cache

import numpy as np
import psutil

from engine.graphs.graph import Graph
from engine.graphs.shape.blocks import Blocks
from engine.graphs.shape.budget import Budget
from engine.graphs.shape.diameter import Interval, bound_diameter
from engine.graphs.shape.far_apart import narrow, table_bytes
from engine.graphs.shape.quadruples import NO_GAP, Quadruple, spread_out, wide_quadruple
from engine.graphs.shape.searches import Links, Nodes
from engine.graphs.shape.witness import Witness

_SMALL_BLOCK = 256
"""Up to so many nodes, solving a block is quicker than bounding it."""


@dataclass(frozen=True)
class Delta(Interval):
    witness: Witness | None
    """Attains `lower`. None where no component has four nodes."""
    seconds: float
    megabytes_wanted: float
    """The table of the largest block left open for want of memory, or 0."""


def gromov_delta(graph: Graph, budget: Budget | None = None) -> Delta:
    """Compilation, on first use, is not taken from the budget."""
    compile_kernels()
    began = time.perf_counter()
    links = Links.of(graph)
    search = _Search(links, (budget or Budget()).begin())
    search.run()
    witness = _witness(graph, links, search.best)
    lower = witness.delta if witness else 0.0
    return Delta(
        lower=lower,
        upper=max(lower, int(search.limits.max()) / 2),
        witness=witness,
        seconds=time.perf_counter() - began,
        megabytes_wanted=search.bytes_wanted / 1e6,
    )


@cache
def compile_kernels() -> None:
    """By running each on a square: some seconds the first time, then read from numba's cache."""
    square = Links.of(Graph.from_edges("square", [(0, 1), (1, 2), (2, 3), (3, 0)]))
    block, _ = Blocks(square).cut_out(0)
    block.search_together([0])
    Witness.of(square, range(4))
    for diameter_bound in (2, 256):  # tables of one and of two bytes a distance
        list(narrow(block, diameter_bound, 0))


class _Search:
    """The widest gap found so far, and for each block a limit on any wider gap in it."""

    def __init__(self, links: Links, budget: Budget) -> None:
        self._blocks, self._budget = Blocks(links), budget
        self._bytes = min(budget.megabytes * 1e6, psutil.virtual_memory().available)
        self._diameters = self._blocks.diameter_bounds.copy()
        self.best = NO_GAP
        self.limits = np.where(self._blocks.sizes < 4, 0, self._diameters)

    def run(self) -> None:
        """Every block is bounded before a large one is solved, so that a stop finds all bounded."""
        for visit in (self._bound, self._solve):
            for index in np.argsort(-self.limits, kind="stable"):
                if self.limits[index] <= self.best.gap or self._budget.spent:
                    break
                visit(index, *self._blocks.cut_out(index))

    @property
    def bytes_wanted(self) -> int:
        unsolved = np.flatnonzero(self.limits > self.best.gap)
        if not len(unsolved):
            return 0
        wanted = self._table_bytes(unsolved[self._blocks.sizes[unsolved].argmax()])
        return wanted if wanted > self._bytes else 0

    def _bound(self, index: int, block: Links, members: Nodes) -> None:
        if 2 * block.edges == block.nodes * (block.nodes - 1):  # a clique
            self.limits[index] = 0
            return
        if block.edges == block.nodes:  # a cycle, whose best four nodes are evenly spaced
            self.limits[index] = 2 * (block.nodes // 4) - (block.nodes % 4 == 1)
        if block.nodes <= _SMALL_BLOCK and self._table_bytes(index) <= self._bytes:
            self._solve(index, block, members)
            return
        ceilings = np.full(block.nodes, self._diameters[index])
        self._diameters[index] = bound_diameter(block, ceilings, self._budget.share(0.5)).upper
        limit = int(min(self.limits[index], self._diameters[index]))
        self._record(index, members, wide_quadruple(block, limit, self._budget), limit)

    def _solve(self, index: int, block: Links, members: Nodes) -> None:
        if self._table_bytes(index) > self._bytes:
            return
        for found, limit in narrow(block, self._diameters[index], self.best.gap):
            self._record(index, members, found, limit)
            if self.limits[index] <= self.best.gap or self._budget.spent:
                return

    def _record(self, index: int, members: Nodes, found: Quadruple, limit: int) -> None:
        self.limits[index] = min(self.limits[index], limit)
        if found.gap > self.best.gap:
            self.best = Quadruple(found.gap, tuple(members[list(found.nodes)].tolist()))

    def _table_bytes(self, index: int) -> int:
        return table_bytes(int(self._blocks.sizes[index]), self._diameters[index])


def _witness(graph: Graph, links: Links, best: Quadruple) -> Witness | None:
    """Where no gap was found any four nodes would do, and far-flung ones show the most."""
    if best.nodes:
        return Witness.of(links, best.nodes)
    largest = np.flatnonzero(graph.components == np.bincount(graph.components).argmax())
    return Witness.of(links, spread_out(links, largest[0])) if len(largest) >= 4 else None
