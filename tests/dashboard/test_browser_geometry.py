"""The browser's geometry against the engine's, which holds points in normal coordinates."""

import math

import numpy as np
import pytest
import torch

from engine.figures import playground
from engine.geometry.room import log_room
from engine.geometry.space import Space

COUNT, RADIUS = 40, 0.7
MEASURE = """
window.measure = (c, triples, r) => triples.map((triple) => {
  const [u, v, w] = triple.map(fromPair), [p, q, s] = [u, v, w].map((x) => toDisk(c, x));
  const { centre, radius } = circleAbout(c, p, r), arc = geodesicArc(c, p, q);
  const normal = (point) => toNormal(c, point), half = midpoint(c, p, q);
  const rim = polar(radius, 9 * w.x), chord = length({ x: q.x - p.x, y: q.y - p.y });
  return {
    disk: p, back: normal(p), distance: distance(c, p, q), sum: normal(translate(c, p, q)),
    exp: normal(expMap(c, p, v)), log: logMap(c, p, q), along: normal(between(c, p, q, 0.3)),
    midpoint: normal(half), angle: Math.abs(angleAt(c, p, q, s)),
    focus: normal(focusShowing(c, p, q)), circumference: circumference(c, 3),
    area: triangleArea(c, [distance(c, p, q), distance(c, q, s), distance(c, s, p)]),
    onCircle: normal({ x: centre.x + rim.x, y: centre.y + rim.y }),
    corner: arc.corner, bend: chord / arc.radius, sheet: c ? toHyperboloid(c, p) : 0,
  };
});
window.tiles = (c) => tiling(c, { x: 0.3, y: -0.4 }, 1, { reach: 1.5, finest: 0.02 })
  .map((edge) => edge.map((p) => Object.values(toNormal(c, p))));
"""


@pytest.fixture(scope="module")
def blank(browser):
    with browser.new_page() as page:
        page.add_script_tag(content=playground.parts("disk").js + MEASURE, type="module")
        page.wait_for_function("window.tiles")
        yield page


def apart(space, x, y):
    each = torch.arange(x.shape[1])
    return space.pair_distances(torch.cat([x, y], 1), each, each + len(each))


def angle(x, y):
    return torch.acos((x * y).sum(0) / x.norm(dim=0) / y.norm(dim=0))


@pytest.mark.parametrize("c", [0, 1e-8, 0.01, 1, 4])
def test_the_browser_agrees_with_the_engine(blank, c):
    triples = np.random.default_rng(0).uniform(-2, 2, (COUNT, 3, 2))
    rows = blank.evaluate("given => measure(...given)", [c, triples.tolist(), RADIUS])
    space, (u, v, w) = Space(c), torch.tensor(triples).permute(1, 2, 0)

    def found(name):
        values = [list(r[name].values()) if isinstance(r[name], dict) else r[name] for r in rows]
        return torch.tensor(np.array(values, float).T)

    def agrees(name, expected):
        assert (found(name) - expected).abs().max() < 1e-6, name

    def log(x, y):
        return space.translate(-x, y)

    p, q = (space.to_ball(x) if c else x / 2 for x in (u, v))
    agrees("disk", p)
    agrees("back", u)
    agrees("distance", apart(space, u, v))
    agrees("sum", space.translate(u, v))
    agrees("exp", space.translate(u, v))
    agrees("log", log(u, v))
    agrees("along", space.translate(u, 0.3 * log(u, v)))
    agrees("midpoint", space.translate(u, 0.5 * log(u, v)))
    agrees("circumference", math.exp(log_room(1, c, 3)))
    assert (log(found("focus"), u) - v).abs().max() < 1e-6
    assert (apart(space, u, found("onCircle")) - RADIUS).abs().max() < 1e-6

    angles = [angle(log(x, y), log(x, z)) for x, y, z in [(u, v, w), (v, w, u), (w, u, v)]]
    agrees("angle", angles[0])
    (bx, by), (cx, cy) = v - u, w - u
    agrees("area", (math.pi - sum(angles)) / c if c > 1e-8 else (bx * cy - by * cx).abs() / 2)

    # The arc leaves each end as the geodesic does.
    for end, way in [(p, log(u, v)), (q, log(v, u))]:
        tangent = found("corner") - end
        assert (tangent / tangent.norm(dim=0) - way / way.norm(dim=0)).abs().max() < 1e-6
    (wx, wy), (dx, dy) = (x / x.norm(dim=0) for x in (log(u, v), q - p))
    agrees("bend", 2 * (wx * dy - wy * dx).abs())
    if c:
        agrees("sheet", space.to_lorentz(u))


@pytest.mark.parametrize(("c", "at_a_corner"), [(0, 4), (0.5, 5), (1, 5)])
def test_the_tiling_closes_up_into_equal_squares(blank, c, at_a_corner):
    edges = np.array(blank.evaluate("c => tiles(c)", c))
    sides = apart(Space(c), *torch.tensor(edges).permute(1, 2, 0))
    assert sides.max() - sides.min() < 1e-6
    ends = np.unique(edges.reshape(-1, 2).round(5) + 0, axis=0, return_inverse=True)[1]
    links = np.zeros((ends.max() + 1,) * 2, int)
    np.add.at(links, tuple(ends.reshape(-1, 2).T), 1)
    links += links.T
    assert links.max() == 1
    assert links.sum(0).max() == at_a_corner
    two_steps = np.delete(links[ends[0]] @ links, ends[0])
    assert (two_steps == 2).sum() == at_a_corner  # The far corners of the squares at the start.
