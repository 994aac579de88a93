import geoopt
import numpy as np
import pytest
import torch
from torch.testing import assert_close

from benchmarks.baseline_dhypr import PlainDHYPR
from engine import Graph, InputError, Job, RunSpec, load_graph, train
from engine.geometry.space import Space
from engine.graphs import proximity
from engine.training.dhypr_preset import BASELINES, ROWS
from engine.training.resolve import resolve
from tests.helpers import network_of, outcome, plain, random_points, trained

AUTHORS = {
    "task": "lp", "model": "dhypr", "features": "identity", "activation": "relu", "dim": 4,
    "last_activation": True, "fusion": "mobius", "mass": "positive", "direction_weight": 0,
    "gravity_weight": 0.5, "gravity_falloff": 2,
}  # fmt: skip


@pytest.fixture
def digraph():
    return load_graph("digraph:60,2")


@pytest.mark.parametrize(("c", "orders"), [(0, 1), (0.3, 2), (2, 3)])
def test_values_and_gradients_match_plain_geoopt(digraph, c, orders):
    network = network_of(digraph, **AUTHORS, curvature=c, orders=orders)
    reference, links = PlainDHYPR(digraph, network.spec, torch.float64), network.links
    links.mass.linear.bias.data += 0.05
    twins = [
        (getattr(ours.linear, part), [getattr(b.layers[depth], part) for b in reference.branches])
        for depth, ours in enumerate(network.encoder.layers)
        for part in ("weight", "bias")
    ]
    twins += [
        (getattr(links.mass.linear, p), [getattr(reference.mass, p)]) for p in ("weight", "bias")
    ]
    for ours, theirs in twins:
        for part, values in zip(theirs, ours.data[0].chunk(len(theirs)), strict=True):
            part.data = values.double().view_as(part)

    network.draw_examples()
    drawn = links.negatives
    loss, scores = network(None)
    expected, auc = reference(drawn.order[0][drawn.places[drawn.weights > 0].T])
    assert loss.item() == pytest.approx(expected.item(), rel=1e-4)
    assert scores[1].item() == pytest.approx(auc)
    (loss.sum() + expected).backward()
    for ours, theirs in twins:
        gradient = torch.cat([part.grad for part in theirs])
        slack = 1e-3 * gradient.abs().max().item()
        assert_close(ours.grad.double().view_as(gradient), gradient, rtol=0, atol=slack)


@pytest.mark.parametrize("c", [0, 1e-6, 0.5, 4])
@pytest.mark.parametrize("count", [1, 4, 12])
def test_the_midpoint_is_geoopts_gyromidpoint(c, count):
    points, one = random_points(1, count, 3, 20), Space(c)
    ours = Space(torch.full((1, 1, 1), c).double(), flat=not c).midpoint(points)
    ball = geoopt.Stereographic(k=-one.curvature)
    expected = ball.weighted_midpoint(one.to_ball(points[0]).mT, reducedim=[0])
    assert_close(one.to_ball(ours[0]).T, expected, rtol=0, atol=1e-6)


def test_dense_and_sparse_neighbourhoods_give_the_same_points(digraph, monkeypatch):
    def points(share):
        monkeypatch.setattr(proximity, "_DENSE_SHARE", share)
        specs = [plain(task="lp", model="dhypr", orders=2, curvature=c, epochs=3) for c in (0, 1)]
        return outcome(trained(digraph, specs))

    assert_close(points(0), points(1), rtol=1e-3, atol=1e-4)


def test_identity_features_are_never_a_square_table():
    graph = Graph.from_edges("chain", [(i, i + 1) for i in range(200_000)], directed=True)
    spec = plain(task="lp", model="dhypr", features="identity", orders=1, layers=1, epochs=1)
    assert np.isfinite(trained(graph, [spec]).history()).all()


def test_a_switched_off_neighbourhood_has_no_branch(digraph):
    spec = plain(task="lp", model="dhypr", orders=2, common_in=False, epochs=2)
    assert train(digraph, spec).branches.shape == train(digraph, spec).branches.shape == (6, 60, 2)
    with pytest.raises(InputError, match="at least one"):
        resolve(digraph, spec.but(common_out=False, diffusion_in=False, diffusion_out=False))


def test_too_high_an_order_is_refused_with_the_one_that_fits():
    # Few leaves share a target at one step, and all share the hub at two.
    arcs = [(middle, 0) for middle in range(1, 201)]
    arcs += [(leaf, 1 + leaf % 200) for leaf in range(201, 30_000)]
    graph, spec = Graph.from_edges("hub", arcs, directed=True), RunSpec(task="lp", model="dhypr")
    assert resolve(graph, spec).orders == 1
    with pytest.raises(InputError, match="orders = 1 would fit"):
        Job(graph, [spec.but(orders=3)])


@pytest.mark.parametrize(("task", "name", "model"), [*ROWS, *BASELINES])
def test_every_paper_setting_trains(digraph, task, name, model):
    features = np.random.default_rng(0).random((60, 5))
    graph = Graph.from_edges(
        name,
        digraph.arcs,
        directed=True,
        signs=digraph.signs,
        labels=digraph.labels,
        features=features,
    )
    stack = trained(graph, [RunSpec(task=task, model=model, preset="paper", epochs=2)])
    assert np.isfinite(stack.history()).all()
    assert (stack.network.links.mass is None) == (model != "dhypr")
