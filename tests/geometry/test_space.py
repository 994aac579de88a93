import geoopt
import mpmath
import pytest
import torch
from torch.testing import assert_close

from engine.geometry.functions import lorentz_dot
from engine.geometry.space import RADIUS_LIMIT, Space
from tests.helpers import random_points

CURVATURES = [1e-6, 0.01, 0.25, 1, 4, 100]


def ball_of(c):
    return geoopt.PoincareBall(torch.tensor(c, dtype=torch.float64))


def in_ball(c, x):
    x = [mpmath.mpf(v) for v in x.tolist()]
    radius = mpmath.sqrt(c) * mpmath.norm(x)
    return mpmath.matrix(x) * mpmath.tanh(radius / 2) / radius


def exact_distance(c, x, y):
    with mpmath.workdps(80):
        x, y = in_ball(c, x), in_ball(c, y)
        rims = (1 - c * mpmath.norm(x) ** 2) * (1 - c * mpmath.norm(y) ** 2)
        return float(mpmath.acosh(1 + 2 * c * mpmath.norm(x - y) ** 2 / rims) / mpmath.sqrt(c))


def exact_sum(x, y):
    with mpmath.workdps(120):
        x, y = in_ball(1, x), in_ball(1, y)
        xy, xx, yy = (x.T * y)[0], (x.T * x)[0], (y.T * y)[0]
        z = ((1 + 2 * xy + yy) * x + (1 - xx) * y) / (1 + 2 * xy + xx * yy)
        return [float(v) for v in z * 2 * mpmath.atanh(mpmath.norm(z)) / mpmath.norm(z)]


@pytest.mark.parametrize("c", CURVATURES)
def test_ball_and_hyperboloid_agree_with_geoopt(c):
    space, ball = Space(c), ball_of(c)
    x = random_points(3, 20, spread=min(1, c**-0.5))
    assert_close(space.to_ball(x).T, ball.expmap0(x.T / 2))
    expected = ball.dist(space.to_ball(x).T[:, None], space.to_ball(x).T[None])
    assert_close(space.all_distances(x), expected)

    on_sheet = space.to_lorentz(x)
    assert_close(lorentz_dot(on_sheet, on_sheet), torch.full((1, 20), -1 / c, dtype=torch.float64))
    sheet = geoopt.Lorentz(torch.tensor(1 / c, dtype=torch.float64))
    assert_close(sheet.dist(on_sheet.T[0], on_sheet.T[1:]), expected[0, 1:])
    assert_close(space.lower(space.lift(x)[1]), x)


@pytest.mark.parametrize("c", [0.01, 1, 100])
@pytest.mark.parametrize("radius", [0.001, 6, 12, RADIUS_LIMIT])
def test_distances_hold_to_the_radius_limit(c, radius):
    angles = torch.tensor([0, 3, 10, 1e9], dtype=torch.float64) * mpmath.fp.exp(-radius)
    x = torch.stack([angles.cos(), angles.sin()]) * radius / c**0.5
    expected = torch.tensor([exact_distance(c, x[:, 0], x[:, j]) for j in (1, 2, 3)]).double()
    pairs = torch.tensor([[0, 0, 0], [1, 2, 3]])
    assert_close(Space(c).pair_distances(x, *pairs), expected, rtol=1e-6, atol=0)
    assert_close(
        Space(c).all_distances(x)[0, 1:],
        expected,
        rtol=0,
        atol=(0.01 if radius > 12 else 1e-5) / c**0.5,
    )


@pytest.mark.parametrize("c", [0, 1e-8])
def test_zero_curvature_is_the_exact_limit(c):
    x, y = random_points(3, 20), random_points(3, 20, seed=1)
    for space in (Space(c), Space(torch.tensor(c, dtype=torch.float64))):
        tolerance = {"rtol": 0, "atol": 1e-6 if c else 1e-12}
        assert_close(space.all_distances(x), (x[:, None] - x[..., None]).norm(dim=0), **tolerance)
        assert_close(space.translate(x, y), x + y, **tolerance)


@pytest.mark.parametrize("c", CURVATURES)
def test_translation_is_mobius_addition_and_an_isometry(c):
    space, spread = Space(c), min(1, c**-0.5)
    x, y = random_points(3, 1, spread=spread), random_points(3, 20, seed=1, spread=spread)
    moved = space.translate(x, y)
    assert_close(
        space.to_ball(moved).T, ball_of(c).mobius_add(space.to_ball(x).T, space.to_ball(y).T)
    )
    assert_close(space.all_distances(moved), space.all_distances(y))
    assert_close(space.translate(-x, moved), y)


@pytest.mark.parametrize("radius", [1, 15, 25, 100])
def test_float32_translation_holds_far_out(radius):
    x, y = random_points(3, 1), random_points(3, 1, seed=1)
    x = (x * radius / x.norm()).requires_grad_()
    rough = x.detach().float().requires_grad_()
    moved = Space(1.0).translate(rough, y.float())
    assert_close(
        moved.flatten(), torch.tensor(exact_sum(x.flatten(), y.flatten())), rtol=1e-5, atol=0
    )
    moved.sum().backward()
    Space(1.0).translate(x, y).sum().backward()
    assert_close(rough.grad, x.grad.float(), rtol=1e-3, atol=1e-4)


@pytest.mark.parametrize(("x_nodes", "y_nodes"), [(5, 5), (5, 1), (1, 5)])
def test_translations_written_derivative(x_nodes, y_nodes):
    c = torch.tensor([0.3, 2], dtype=torch.float64).view(2, 1, 1)
    inputs = [random_points(2, 3, x_nodes), random_points(2, 3, y_nodes, seed=1), c]
    assert torch.autograd.gradcheck(
        lambda x, y, c: Space(c).translate(x, y), [value.requires_grad_() for value in inputs]
    )


@pytest.mark.parametrize("c", [0, 1, 100])
def test_translation_at_the_origin_has_the_identitys_gradient(c):
    x, y = (torch.zeros(2, 1, requires_grad=True) for _ in range(2))
    Space(torch.tensor(float(c))).translate(x, y).sum().backward()
    assert_close(torch.cat([x.grad, y.grad]), torch.ones(4, 1))


def test_clip_moves_only_points_past_the_limit():
    space, x = Space(4.0), torch.tensor([[3.0, 30], [4, 40]], dtype=torch.float64)
    assert_close(space.clip(x), torch.tensor([[3, 4.8], [4, 6.4]], dtype=torch.float64))
    assert space.at_limit(space.clip(x)).tolist() == [False, True]
