import itertools

import mpmath
import numpy as np
import pytest

from engine.analysis.sarkar import sarkar
from engine.graphs.generators import tree

TREE = tree("tree", [3, 1, 2, 2])


@pytest.fixture(autouse=True)
def many_digits():
    with mpmath.workdps(80):
        yield


def in_the_disk(edge_length):
    """As Sarkar has it: move each node to the origin, ring it evenly, and move it back."""
    step, points, parents = mpmath.tanh(mpmath.mpf(edge_length) / 2), {0: mpmath.mpc(0)}, {}
    for node in range(TREE.nodes):
        z, children = points[node], TREE.edges[TREE.edges[:, 0] == node, 1]
        back = mpmath.arg(seen_from(z, points[parents[node]])) if node else mpmath.pi
        for place, child in enumerate(children, 1):
            turn = 2 * mpmath.pi * place / (len(children) + bool(node))
            points[child], parents[child] = seen_from(-z, step * mpmath.expj(back + turn)), node
    return [points[node] for node in range(TREE.nodes)]


def seen_from(z, w):
    return (w - z) / (1 - z.conjugate() * w)


@pytest.mark.parametrize("edge_length", [0.4, 2, 15])
def test_places_distances_and_distortion_are_those_of_mpmath(edge_length):
    points, drawn = in_the_disk(edge_length), sarkar(TREE, np.array([edge_length]))
    pairs = list(itertools.combinations(range(TREE.nodes), 2))
    true = [float(2 * mpmath.atanh(abs(seen_from(points[i], points[j])))) for i, j in pairs]
    assert [drawn.distances[0, i, j] for i, j in pairs] == pytest.approx(true, rel=1e-11)
    places = np.tanh(drawn.radii[0] / 2) * np.exp(1j * drawn.angles[0])
    assert places == pytest.approx(list(map(complex, points)), abs=1e-12)
    ratios = [distance / int(TREE.hops[pair]) for distance, pair in zip(true, pairs, strict=True)]
    assert drawn.distortions() == pytest.approx([max(ratios) / min(ratios)], rel=1e-10)


@pytest.mark.parametrize("precision", ["float32", "float64"])
def test_a_precision_gives_out_where_the_gap_to_the_rim_is_its_rounding_error(precision):
    lengths = np.arange(1.5, 12, 0.1)
    drawn = sarkar(TREE, lengths)
    rounded, exact = drawn.distortions(precision), drawn.distortions()
    end = rounded.index(None)
    gap = min(1 - abs(z) for z in in_the_disk(lengths[end]))
    assert 0.1 < gap / float(np.finfo(precision).eps) < 1
    assert rounded[: end // 3] == pytest.approx(exact[: end // 3], rel=1e-3)
    assert exact == sorted(exact, reverse=True)
