import itertools

import mpmath
import pytest

from engine.geometry.room import least_curvature, levels_that_fit


def counted(branching, c):
    root = mpmath.sqrt(c)
    for level in itertools.count(1):
        circle = 2 * mpmath.pi * (mpmath.sinh(root * level) / root if c else level)
        if circle < mpmath.mpf(branching) ** level:
            return level - 1


@pytest.mark.parametrize("branching", [2, 3, 4, 7])
@pytest.mark.parametrize("c", [0, 1e-8, 0.01, 0.3, 0.48])
def test_levels_fit_until_their_circle_is_too_short(branching, c):
    assert levels_that_fit(branching, c) == counted(branching, c)


@pytest.mark.parametrize("branching", [2, 3, 4])
def test_room_never_runs_out_from_the_least_curvature_on(branching):
    least = least_curvature(branching)
    assert levels_that_fit(branching, least * 1.0001) is None
    assert levels_that_fit(branching, least * 0.9999) > 1000
