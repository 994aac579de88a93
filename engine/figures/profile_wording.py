"""A graph's profile in words, for the Graph page and `hyperlens inspect` alike."""

import math
from typing import NamedTuple

import numpy as np

from engine.graphs.shape.diameter import Interval
from engine.graphs.shape.profile import Profile
from engine.graphs.shape.witness import PAIRINGS, Pair, Witness

CORNERS = "ABCD"
RANKS = ("Largest sum", "Second sum", "Third sum")

FORMULA = r"\delta = \max_{A,B,C,D} \frac{\text{largest sum} - \text{second sum}}{2}"
FOUR_POINT_RULE = (
    "Four nodes pair off in three ways, and each way gives a sum of two distances. "
    "In a tree the two largest sums are always equal. "
    "δ is half the widest gap between them, over every choice of four nodes."
)
GROWTH_READING = (
    "While a tree keeps branching, a ball grows exponentially, as in hyperbolic space: a straight "
    "line here. In a flat graph the line bends from the start. All level off as the nodes run out."
)

_IN_FULL = ",.10g"
_TREE_LIKE, _GRID_LIKE = 1 / 3, 0.8
"""Bands of 2δ/diameter, for the wording only."""


class Fact(NamedTuple):
    name: str
    value: str
    meaning: str


def facts(profile: Profile) -> list[Fact]:
    sizes = profile.component_sizes
    edges = (
        Fact("Directed edges", f"{profile.edges:,}", "Distinct ordered pairs, without self-loops.")
        if profile.graph.directed
        else Fact("Edges", f"{profile.edges:,}", "Distinct pairs, without self-loops.")
    )
    return [
        Fact("Nodes", f"{profile.graph.nodes:,}", "Isolated nodes count."),
        edges,
        Fact("Components", f"{len(sizes):,}", f"The largest has {sizes.max():,} nodes."),
        _bounded("Diameter", profile.diameter, _IN_FULL, "The longest shortest path, in hops."),
        _bounded(
            "Gromov δ", profile.delta, _IN_FULL, "How far distances are from a tree's, in hops."
        ),
        _bounded("2δ/diameter", profile.relative_delta, ".2f", "0 for a tree; 1 at the most."),
    ]


def reading(profile: Profile) -> str:
    """One line on what δ says about this graph."""
    delta, relative = profile.delta, profile.relative_delta
    if delta.upper == 0:
        return "δ = 0: every distance in this graph is exactly as it would be in a tree."
    if not delta.exact:
        return (
            f"δ is proven to lie in the range {_span(delta, _IN_FULL)}. "
            "It would be 0 for a tree, and half the diameter for a square grid."
        )
    if relative.upper <= _TREE_LIKE:
        likeness = "tree-like at large scale, with only short detours"
    elif relative.lower >= _GRID_LIKE:
        likeness = "about as far from a tree as its diameter allows, like a grid or a cycle"
    else:
        likeness = "between a tree (0) and a square grid (1)"
    share = _span(relative, ".2f")
    return f"2δ/diameter = {share}: at its worst spot, this graph is {likeness}."


def arc_summary(profile: Profile) -> str:
    def counted(arcs: int) -> str:
        return f"{arcs:,} ({arcs / profile.edges:.1%})"

    text = f"Reciprocated arcs: {counted(profile.reciprocated)}."
    if signs := profile.signs:
        text += f" Positive: {counted(signs['positive'])}. Negative: {counted(signs['negative'])}."
    return text


def node_label(name: str) -> str:
    """A bare number would be read as a distance."""
    return f"node {name}" if name.replace(",", "").isdecimal() else name


def root_ball_name(profile: Profile) -> str:
    return f"Around {node_label(profile.graph.names[profile.graph.root])}"


def pair_name(pair: Pair) -> str:
    return "".join(CORNERS[corner] for corner in pair)


def pairing_sum(witness: Witness, rank: int) -> str:
    """As in: AC + BD = 10 + 9 = 19."""
    names = " + ".join(map(pair_name, PAIRINGS[rank]))
    hops = " + ".join(f"{witness.hops(pair):,}" for pair in PAIRINGS[rank])
    return f"{names} = {hops} = {witness.sums[rank]:,}"


def conclusion(profile: Profile) -> str:
    """What the witness shows."""
    delta, witness = profile.delta, profile.delta.witness
    if witness is None:
        return "No component has four nodes, so δ is 0."
    working = f"({witness.sums[0]:,} − {witness.sums[1]:,}) / 2 = {witness.delta:{_IN_FULL}}"
    if not delta.exact:
        return f"δ ≥ {working}. These four are the best found so far; others may have a wider gap."
    if delta.lower == 0:
        return f"δ = {working}. The two largest sums tie, for these four nodes and any others."
    return f"δ = {working}. No four nodes have a wider gap."


def degree_summary(profile: Profile) -> str:
    degrees = profile.degrees
    return (
        f"From {degrees.min():,} to {degrees.max():,}; "
        f"median {np.median(degrees):{_IN_FULL}}, mean {degrees.mean():,.2f}."
    )


def mean_ball_name(profile: Profile) -> str:
    growth = profile.growth
    return "Mean over all nodes" if growth.exact else f"Estimate from {growth.centres:,} nodes"


def _bounded(name: str, interval: Interval, form: str, meaning: str) -> Fact:
    return Fact(name if interval.exact else f"{name} (bounds)", _span(interval, form), meaning)


def _span(interval: Interval, form: str) -> str:
    if interval.exact:
        return format(interval.lower, form)
    # Rounded outwards, so that what is printed is still proven.
    lower, upper = math.floor(100 * interval.lower) / 100, math.ceil(100 * interval.upper) / 100
    return f"{lower:{form}} to {upper:{form}}"
