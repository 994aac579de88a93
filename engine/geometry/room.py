"""The room that a tree has when its level n lies on the circle of radius n, at curvature −c."""

import bisect
import math

_LEVELS = range(1, 2**53)


def log_room(branching: int, c: float, level: int) -> float:
    """Of the length of circle for each node, 2π·sinh(√c·n) / (√c·bⁿ), whose parts overflow."""
    bend = math.sqrt(c) * level
    excess = bend + math.log(-math.expm1(-2 * bend) / (2 * bend)) if c else 0
    return math.log(2 * math.pi * level) + excess - level * math.log(branching)


def levels_that_fit(branching: int, c: float) -> int | None:
    """Before the first whose nodes have less than one unit each; None if there is no such level."""

    def crowded(level: int) -> bool:
        return log_room(branching, c, level) < 0

    # `log_room` is concave in the level, so room that runs out never comes back.
    fitting = 0 if crowded(1) else bisect.bisect_left(_LEVELS, True, key=crowded)
    return fitting if fitting < len(_LEVELS) else None


def least_curvature(branching: int) -> float:
    """From here on, circles grow as fast as the tree."""
    return math.log(branching) ** 2
