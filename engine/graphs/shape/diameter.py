"""The longest shortest path, bounded from both sides by a few searches."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.graphs.graph import Graph
from engine.graphs.shape.budget import Budget
from engine.graphs.shape.searches import Links

_FEWEST_SEARCHES, _MOST_SEARCHES, _NODES_A_SEARCH = 16, 256, 512


@dataclass(frozen=True)
class Interval:
    """Proven to hold the true value."""

    lower: float
    upper: float

    @property
    def exact(self) -> bool:
        return self.lower == self.upper


def graph_diameter(graph: Graph, budget: Budget) -> Interval:
    """The greatest over all components."""
    links, sizes = Links.of(graph), np.bincount(graph.components)
    # Searches rule nothing out on a cycle, where all nodes are alike.
    cycles = np.bincount(graph.components, links.degrees != 2) == 0
    return bound_diameter(links, np.where(cycles, sizes // 2, sizes - 1)[graph.components], budget)


def bound_diameter(links: Links, ceilings: NDArray[np.int64], budget: Budget) -> Interval:
    """`ceilings` holds, for each node, a known limit on its eccentricity.

    A search from v puts the eccentricity of w between d(v, w) and ecc(v) + d(v, w). Sources
    alternate between the rim and the middle, after Takes and Kosters (2011).
    """
    floors, ceilings = np.zeros(links.nodes, np.int64), ceilings.copy()
    unsearched = np.ones(links.nodes, bool)
    source = int(ceilings.argmax())
    for turn in range(min(_FEWEST_SEARCHES + links.nodes // _NODES_A_SEARCH, _MOST_SEARCHES)):
        hops = links.hops_from(source)
        reached, eccentricity = hops >= 0, hops.max()
        unsearched[source] = False
        np.maximum(floors, np.maximum(hops, eccentricity - hops), out=floors, where=reached)
        np.minimum(ceilings, eccentricity + hops, out=ceilings, where=reached)
        if floors.max() == ceilings.max() or budget.spent:
            break
        middles = np.flatnonzero(reached & unsearched)
        if turn % 2 and len(middles):
            source = int(middles[floors[middles].argmin()])
        else:
            source = int((ceilings + floors / links.nodes).argmax())  # Floors only break ties.
    return Interval(int(floors.max()), int(ceilings.max()))
