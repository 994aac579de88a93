"""A directed graph's neighbourhoods in words, for the page and the terminal alike."""

import numpy as np

from engine.graphs.shape.census import Census, Tally

INTRODUCTION = (
    "Direction gives a node four kinds of neighbour, and D-HYPR gives each its own encoder. "
    "The bar shows their shares of all neighbour pairs, and each histogram how many a node has."
)
HISTOGRAM_READING = (
    "Each bin is twice as wide as the last, and the heights are on a log scale, so bars that fall "
    "along a straight line suggest a power law. The faint bar holds the nodes with none."
)

_MEANINGS = {
    "diffusion-in": ("←", "Node j points to i", "Node j reaches i"),
    "diffusion-out": ("→", "Node i points to j", "Node i reaches j"),
    "common-in": ("←→", "Some node points to both", "Some node reaches both"),
    "common-out": ("→←", "Both point to some node", "Both reach some node"),
}


def pattern(kind: str, k: int) -> str:
    """As in: i → • ← j."""
    return f"i {' • '.join(arrow for arrow in _MEANINGS[kind][0] for _ in range(k))} j"


def meaning(kind: str, k: int) -> str:
    _, in_one_step, in_several = _MEANINGS[kind]
    return in_one_step if k == 1 else f"{in_several} in {k} steps"


def share(census: Census, tally: Tally) -> str:
    """One estimate makes every share an estimate."""
    fraction = census.share(tally)
    if 0 < fraction < 0.0005:
        return "< 0.1%"
    return f"{'≈ ' if census.caveats else ''}{fraction:.1%}"


def pairs(tally: Tally) -> str:
    return f"{tally.pairs:,}" if tally.exact else f"≈ {float(f'{tally.pairs:.2g}'):,.0f}"


def spread(tally: Tally) -> str:
    """Of the neighbours that a node has."""
    median, most = f"{np.median(tally.neighbours):,.10g}", f"{tally.neighbours.max():,}"
    return f"median {median}, most {most}" if tally.exact else f"median ≈ {median}, most ≥ {most}"
