import itertools
from collections import Counter

import networkx as nx
import numpy as np
import pytest
import torch
from sklearn.metrics import roc_auc_score

from engine import Graph, InputError, RunSpec, load_graph, sweep, train
from engine.geometry.space import Space
from engine.models import MODELS
from engine.tasks import TASKS, edge_split
from engine.tasks.edge_split import EdgeSplit, draw_non_edges
from engine.tasks.listed_pairs import ListedPairs
from engine.tasks.negatives import Negatives
from engine.training.resolve import resolve
from tests.helpers import CPU, network_of, plain, random_points, trained


def as_set(pairs):
    return {frozenset(pair) for pair in pairs.tolist()}


def graph_of(network, **extras):
    return Graph.from_edges("graph", list(network.edges), names=list(map(str, network)), **extras)


@pytest.mark.parametrize("seed", range(20))
def test_the_parts_are_disjoint_and_the_negatives_are_distinct_non_edges(seed):
    graph = graph_of(nx.gnm_random_graph(24, 100 + 7 * seed, seed))
    split, count = EdgeSplit(graph, seed), len(graph.edges)
    val, test = split.held_out
    assert (len(val.edges), len(test.edges)) == (count * 5 // 100, count * 10 // 100)
    assert as_set(split.visible.edges) == as_set(split.train)
    lists = [split.train, val.edges, test.edges, val.non_edges, test.non_edges]
    assert as_set(np.vstack(lists[:3])) == as_set(graph.edges)
    assert len(as_set(np.vstack(lists))) == count + len(val.edges) + len(test.edges)
    assert all(len(pair) == 2 for pair in as_set(np.vstack(lists)))


def test_non_edges_are_uniform_and_stay_in_range_on_a_huge_graph():
    random, edges = np.random.default_rng(0), np.array([[0, 1], [2, 4], [3, 4]])
    drawn = Counter(tuple(draw_non_edges(5, edges, 1, random)[0]) for _ in range(1400))
    assert set(drawn) == set(itertools.combinations(range(5), 2)) - set(map(tuple, edges))
    assert 150 < min(drawn.values()) <= max(drawn.values()) < 250
    pairs = draw_non_edges(500_000, edges, 100_000, random)
    assert ((pairs[:, 0] >= 0) & (pairs[:, 0] < pairs[:, 1]) & (pairs[:, 1] < 500_000)).all()


def test_training_negatives_weigh_every_non_edge_alike_and_no_edge():
    graph = graph_of(nx.gnm_random_graph(9, 22, 0))
    negatives, totals = (
        Negatives(9, graph.edges, np.random.default_rng(0), directed=False),
        Counter(),
    )
    for _ in range(600):
        negatives.draw()
        pairs = negatives.order[0].numpy()[negatives.places].tolist()
        assert negatives.weights.sum().item() == pytest.approx(1)
        for pair, weight in zip(pairs, negatives.weights.tolist(), strict=True):
            totals[frozenset(pair)] += weight
    drawn = {pair: total for pair, total in totals.items() if total}
    assert set(drawn) == set(map(frozenset, itertools.combinations(range(9), 2))) - as_set(
        graph.edges
    )
    assert max(drawn.values()) < 1.35 * min(drawn.values())


@pytest.mark.parametrize("c", [0, 0.01, 1, 4])
def test_listed_distances_and_gradients_match_the_matrix(c):
    points = random_points(2, 9, 30, spread=0.8).requires_grad_()
    curvature = torch.tensor([c, c / 2], dtype=torch.float64).view(2, 1, 1)
    random = np.random.default_rng(0)
    pairs, order = draw_non_edges(30, np.empty((0, 2), int), 80, random), random.permutation(30)
    listed = ListedPairs(np.vstack([pairs[:40], 30 + pairs[40:]]), 30, CPU)
    ours = listed.distances(
        points, Space(curvature), torch.tensor(np.stack([order, order.argsort()]))
    )
    first, second = torch.tensor(np.vstack([pairs[:40], order[pairs[40:]]]).T)
    left, right = Space(curvature.clamp(min=1e-7)).gram_factors(points)
    rise = (left[..., first] * right[..., second]).sum(dim=1)
    expected = torch.acosh(1 + rise) / curvature.clamp(min=1e-7).sqrt()[:, 0]
    torch.testing.assert_close(ours.double(), expected, rtol=1e-5, atol=0)
    weights = random_points(2, 80, seed=2)
    gradients = [torch.autograd.grad((d * weights).sum(), points)[0] for d in (ours, expected)]
    torch.testing.assert_close(*gradients, rtol=1e-3, atol=1e-4)


def test_hybonet_trains_on_the_margin_between_lorentz_products():
    network = network_of(load_graph("karate"), task="lp", model="hybonet", loss="margin", margin=3)
    task, (points, space) = network.task, network.embed(None)
    network.draw_examples()
    z = space.to_lorentz(points)[0]
    scores = 2 + 2 * (z[1:].T @ z[1:] - torch.outer(z[0], z[0]))
    edges = EdgeSplit(task.graph, 0).train.T
    others = task.links.negatives.order[0].numpy()[task.links.negatives.places].T
    hinges = torch.relu(3 - scores[*edges] + scores[*others])[task.links.negatives.weights > 0]
    assert task.loss(points, space).item() == pytest.approx(hinges.mean().item(), rel=1e-4)


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("preset", [{}, {"features": "both", "degree": "one-hot", "dropout": 0.2}])
def test_changing_the_test_edges_changes_nothing_in_training(monkeypatch, model, preset):
    features = np.random.default_rng(0).normal(size=(60, 4))
    graph = graph_of(nx.barabasi_albert_graph(60, 2, 0), features=features)
    split, spec = EdgeSplit(graph, 0), RunSpec(task="lp", model=model, epochs=12, **preset)
    (val, test), before = split.held_out, trained(graph, [spec])
    # They go to one node, which moves the graph's centre and changes degrees as much as can be.
    free = [
        (i, 59) for i in range(59) if {i, 59} not in as_set(np.vstack([graph.edges, val.non_edges]))
    ]
    parts = [split.train, val.edges, np.array(free[: len(test.edges)])]
    monkeypatch.setattr(edge_split, "split_edges", lambda edges, seed: parts)
    changed = Graph.from_edges("graph", np.vstack(parts), features=features, root=59)
    after = trained(changed, [spec])
    assert as_set(after.network.task.test.edges) != as_set(before.network.task.test.edges)
    assert np.array_equal(before.history(), after.history())
    for ours, theirs in zip(before.network.parameters(), after.network.parameters(), strict=True):
        assert torch.equal(ours, theirs)


@pytest.mark.parametrize("model", ["hgcn", "gcn", "hybonet", "points"])
def test_a_random_graph_with_random_features_scores_near_chance(model):
    features = np.random.default_rng(0).normal(size=(500, 20))
    graph = graph_of(nx.gnm_random_graph(500, 5000, 0), features=features)
    spec = plain(task="lp", model=model, dim=16, hidden=64, epochs=150, learning_rate=0.04)
    result = train(graph, spec)
    assert result.history[-1, 0] > 0.55
    assert result.test["auc"] == pytest.approx(0.5, abs=0.05)


def test_communities_are_learned_and_the_control_is_not():
    graph = graph_of(nx.planted_partition_graph(10, 30, 0.5, 0.002, seed=0))
    spec = RunSpec(task="lp", dim=8, epochs=60)
    result = train(graph, spec)
    assert result.test["auc"] > 0.9
    assert result.val["auc"] == pytest.approx(result.history[:, 1].max(), abs=1e-3)
    assert train(graph, spec.but(control=True)).test["auc"] == pytest.approx(0.5, abs=0.08)
    stored = train(graph, spec)
    assert (stored.cached, stored.final.fit) == (True, result.final.fit)


@pytest.mark.parametrize(
    ("network", "cause"),
    [(nx.complete_graph(10), "only 0 such pairs"), (nx.path_graph(8), "needs 20 edges")],
)
def test_too_few_pairs_are_refused(network, cause):
    with pytest.raises(InputError, match=cause):
        train(graph_of(network), RunSpec(task="lp"))


def test_a_star_and_a_nearly_complete_graph_finish():
    for network in (nx.star_graph(25), nx.gnm_random_graph(10, 40, 0).copy()):
        network.remove_edges_from(list(network.edges)[39:])
        assert train(graph_of(network), plain(task="lp")).status == "done"


def test_only_a_graph_that_falls_apart_is_said_to():
    def remarks(name):
        graph = load_graph(name)
        return " ".join(TASKS["lp"].remarks(graph, resolve(graph, RunSpec(task="lp"))))

    assert "100% of the test edges" in remarks("tree:3,4")
    assert "Features carry the score" in remarks("tree:3,4")
    assert not remarks("grid:10,10")


def test_a_sweep_ranks_by_the_highest_auc_at_each_noise():
    graph = load_graph("tree:4,3")
    spec = plain(task="lp", gamma=1, scaling="length", dim=8, layers=1)
    result = sweep(graph, spec, noises=[0, 5], seeds=2)
    curve = result.curve()
    assert [len(run.stack) for run in result.runs] == [2] * 8
    assert (curve.metric, curve.varied, curve.best) == ("auc", ["noise"], None)
    best = {point.noise: point.val for point in curve.winners}
    assert best == {n: max(p.val for p in curve.points if p.noise == n) for n in (0, 5)}
    assert best[0] > best[5]
    assert all(point.test > 0 for point in result.curve("normalised_stress").points)


def test_the_degree_rule_is_scored_on_the_same_pairs():
    graph = load_graph("tree:5,3")
    split = EdgeSplit(graph, 0)
    degrees, test = np.bincount(split.train.ravel(), minlength=graph.nodes), split.held_out[1]
    sums = degrees[np.vstack([test.edges, test.non_edges])].sum(axis=1)
    expected = roc_auc_score(np.arange(len(sums)) < len(test.edges), sums)
    assert train(graph, plain(task="lp")).test["auc_by_degree"] == pytest.approx(expected)


@pytest.mark.parametrize("task", ["lp", "nc"])
def test_flat_points_that_fly_off_end_as_diverged_and_the_sweep_goes_on(task):
    spec = RunSpec(task=task, dim=4, layers=6, epochs=40, learning_rate=1000, activation="relu")
    flat, _ = sweep("karate", spec, curvatures=[0, 1], seeds=1).runs
    assert flat.status == "diverged"
    assert all(np.isfinite(frame.picture).all() for frame in flat.frames)
