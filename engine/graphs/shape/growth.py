"""Ball growth: how many nodes lie within each radius of a node."""

import time
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.graphs.graph import Graph
from engine.graphs.shape.budget import Budget
from engine.graphs.shape.kernels import WORD
from engine.graphs.shape.searches import Links

_FAIR_SAMPLE, _STEPS_A_CALL = 512, 80_000_000


@dataclass(frozen=True, eq=False)
class Growth:
    """Ball sizes at radius 0, 1, 2, …, up to where they stop growing."""

    around_root: NDArray[np.int64]
    mean: NDArray[np.float64]
    """Over the `centres`."""
    centres: int
    exact: bool
    """Whether every node was a centre. If not, they are a uniform sample."""


def ball_growth(graph: Graph, budget: Budget) -> Growth:
    """Settles for a sample as soon as it is clear that the time will not do for every node."""
    links, began = Links.of(graph), time.monotonic()
    around_root = np.cumsum(links.search_together(graph.root))
    # Searches share few steps in a deep graph, so a large one gets fewer at a time.
    passes = _STEPS_A_CALL // (links.nodes + 2 * links.edges)
    width = WORD if len(around_root) <= passes else min(passes, WORD)
    # Shuffled, so that the centres are a fair sample wherever the work stops.
    centres = np.random.default_rng(0).permutation(graph.nodes)
    shells, done = np.zeros(graph.nodes, np.int64), 0
    while done < graph.nodes:
        counts = links.search_together(centres[done : done + width])
        shells[: len(counts)] += counts
        done = min(done + width, graph.nodes)
        seconds_needed = (time.monotonic() - began) * (graph.nodes - done) / done
        if budget.spent or (done >= _FAIR_SAMPLE and seconds_needed > budget.seconds_left):
            break
    return Growth(
        around_root=around_root,
        mean=np.cumsum(np.trim_zeros(shells)) / done,
        centres=done,
        exact=done == graph.nodes,
    )


def spaced_radii(largest: int, most: int) -> NDArray[np.int64]:
    """Every radius from 0 to the largest, or at `most` so many: the small ones closest together."""
    if largest < most:
        return np.arange(largest + 1)
    return np.unique(np.geomspace(1, largest + 1, most).round().astype(np.int64)) - 1
