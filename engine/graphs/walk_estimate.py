"""How many ordered pairs of nodes a walk joins, from a sample of its starts.

A few nodes may hold most of the pairs, and degrees do not always tell which. So a sketch first
guesses every node's count, and nodes are then drawn in proportion to the guess and counted exactly.
"""

import numpy as np
from numpy.typing import NDArray

from engine.graphs.walks import WALKERS, Walk

_WORDS_A_STEP = 2_000_000
_STANDARD_ERRORS = 3
_BITS_AN_E_FOLD = 4.5
"""Spreads the counts of the largest graph, up to about e¹³, over the 64 bits of a sketch."""


def estimate_pairs(walk: Walk) -> tuple[int, int]:
    """The pairs, exact or erring high, and the exact number of nodes that the walk can start at."""
    random = np.random.default_rng(0)
    guesses = _guess_counts(walk, random)
    starts = np.flatnonzero(guesses)
    draws = WALKERS * max(_WORDS_A_STEP // walk.step_cost, 1)
    if len(starts) <= draws:
        return int(walk.count_ends(starts).sum()), len(starts)

    # Evenly spaced along the guesses in order of size, so that each size gets its share.
    starts = starts[np.argsort(guesses[starts], kind="stable")]
    running = np.cumsum(guesses[starts])
    marks = (np.arange(draws) + random.random(draws)) / draws * running[-1]
    drawn, which = np.unique(starts[np.searchsorted(running, marks)], return_inverse=True)
    totals = (walk.count_ends(drawn) / guesses[drawn])[which] * running[-1]
    estimate = totals.mean() + _STANDARD_ERRORS * totals.std() / np.sqrt(draws)
    return min(round(estimate), len(starts) * walk.graph.nodes), len(starts)


def _guess_counts(walk: Walk, random: np.random.Generator) -> NDArray[np.float64]:
    """Each node's ends, to a factor of about 1.5 and up to a common scale; 0 only if it has none.

    Every node holds one random bit, each bit rarer than the last. The union over a set of nodes
    then has bits in proportion to the logarithm of its size, as in Flajolet and Martin's sketch.
    """
    bits = random.exponential(_BITS_AN_E_FOLD, walk.graph.nodes).clip(max=63).astype(np.uint64)
    sketches = walk.gather(np.left_shift(1, bits))
    return np.expm1(np.bitwise_count(sketches).astype(float) / _BITS_AN_E_FOLD)
