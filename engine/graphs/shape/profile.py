"""What a graph is like: degrees, diameter, ball growth, δ and neighbourhoods, under one budget."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.graphs.graph import Graph
from engine.graphs.shape.budget import Budget
from engine.graphs.shape.census import Census, take_census
from engine.graphs.shape.delta import Delta, compile_kernels, gromov_delta
from engine.graphs.shape.diameter import Interval, graph_diameter
from engine.graphs.shape.growth import Growth, ball_growth

_CENSUS_SHARE, _DIAMETER_SHARE, _DELTA_SHARE, _GROWTH_SHARE = 0.1, 0.1, 0.9, 0.1
"""Of the time that is left when each begins."""


@dataclass(frozen=True, eq=False)
class Profile:
    """Degrees, components and distances ignore direction."""

    graph: Graph
    growth: Growth
    diameter: Interval
    delta: Delta
    census: Census | None
    """At k = 1, of a directed graph."""

    @property
    def edges(self) -> int:
        return len(self.graph.links)

    @property
    def reciprocated(self) -> int:
        """The arcs whose reverse is an arc as well."""
        return 2 * (self.edges - len(self.graph.edges))

    @property
    def signs(self) -> dict[str, int] | None:
        if self.graph.signs is None:
            return None
        positive = int((self.graph.signs > 0).sum())
        return {"positive": positive, "negative": self.edges - positive}

    @property
    def component_sizes(self) -> NDArray[np.int64]:
        return np.bincount(self.graph.components)

    @property
    def degrees(self) -> NDArray[np.int32]:
        return self.graph.degrees

    @property
    def relative_delta(self) -> Interval:
        """2δ/diameter, from 0 to 1."""
        return Interval(
            2 * self.delta.lower / self.diameter.upper,
            min(2 * self.delta.upper / self.diameter.lower, 1.0),
        )

    @property
    def witness_names(self) -> list[str] | None:
        witness = self.delta.witness
        return None if witness is None else [self.graph.names[node] for node in witness.nodes]

    @property
    def caveats(self) -> list[str]:
        """What is not exact, and why."""
        caveats = []
        if not self.delta.exact:
            wanted = math.ceil(self.delta.megabytes_wanted)
            cause = f"its table of distances needs {wanted:,} MB" if wanted else "the time ran out"
            caveats.append(f"δ is a proven interval and not the exact value: {cause}.")
        if not self.diameter.exact:
            caveats.append(
                "The diameter is a proven interval: searching from every node would take too long."
            )
        if not self.growth.exact:
            caveats.append(
                f"Mean ball growth is an estimate from {self.growth.centres:,} random nodes: "
                "searching from every node would take too long."
            )
        return caveats + (self.census.caveats if self.census else [])

    def summary(self) -> dict[str, Any]:
        """As `hyperlens inspect --json` prints it."""
        degrees, counts = np.unique(self.degrees, return_counts=True)
        witness = self.delta.witness
        return {
            "graph": self.graph.name,
            "nodes": self.graph.nodes,
            "edges": self.edges,
            "directed": self.graph.directed,
            "reciprocated": self.reciprocated if self.graph.directed else None,
            "signs": self.signs,
            "components": len(self.component_sizes),
            "largest_component": int(self.component_sizes.max()),
            "diameter": _bounds(self.diameter),
            "delta": _bounds(self.delta)
            | {
                "witness": self.witness_names,
                "sums": witness and list(witness.sums),
                "seconds": self.delta.seconds,
            },
            "relative_delta": _bounds(self.relative_delta),
            "degrees": {"values": degrees.tolist(), "counts": counts.tolist()},
            "ball_growth": {
                "mean": self.growth.mean.tolist(),
                "exact": self.growth.exact,
                "centres": self.growth.centres,
                "root": self.graph.names[self.graph.root],
                "around_root": self.growth.around_root.tolist(),
            },
            "neighbourhoods": self.census and self.census.summary(),
            "notes": [*self.graph.notes, *self.caveats],
        }


def inspect_graph(
    graph: Graph, budget: Budget | None = None, announce: Callable[[str], None] = lambda _: None
) -> Profile:
    """`announce` is told of each stage as it begins."""
    announce("Preparing the searches (the first time ever, they take some seconds to compile)")
    compile_kernels()
    budget = (budget or Budget()).begin()

    census = None
    if graph.directed:
        announce("Counting neighbours")
        census = take_census(graph, 1, budget.share(_CENSUS_SHARE))
    announce("Bounding the diameter")
    diameter = graph_diameter(graph, budget.share(_DIAMETER_SHARE))
    announce("Searching for the four nodes that decide δ")
    delta = gromov_delta(graph, budget.share(_DELTA_SHARE))

    # A search from every node settles the diameter as well, which is worth all the time left.
    announce("Measuring ball growth")
    growth = ball_growth(graph, budget.share(_GROWTH_SHARE) if diameter.exact else budget)
    longest = max(diameter.lower, len(growth.mean) - 1)
    diameter = Interval(longest, longest if growth.exact else diameter.upper)
    delta = replace(delta, upper=min(delta.upper, diameter.upper / 2))
    return Profile(graph, growth, diameter, delta, census)


def _bounds(interval: Interval) -> dict[str, Any]:
    return {"lower": interval.lower, "upper": interval.upper, "exact": interval.exact}
