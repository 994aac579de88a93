import networkx as nx
import numpy as np
import pytest
from scipy import optimize, stats
from scipy.spatial.distance import cdist
from sklearn.metrics import average_precision_score, r2_score

from engine.analysis.embedding import reconstruction
from engine.analysis.fit import best_head, fit_of
from engine.analysis.stretch import distortions
from engine.graphs.graph import Graph


@pytest.fixture(params=range(3))
def sample(request):
    random = np.random.default_rng(request.param)
    true = random.choice([1, 2, 3, 7], 300, p=[0.1, 0.2, 0.3, 0.4])
    return true, np.sqrt(true) * 2 + random.normal(size=300)


def test_fit_matches_the_definitions(sample):
    true, predicted = sample
    fit, groups = fit_of(true, predicted), [predicted[true == level] for level in (1, 2, 3, 7)]
    assert fit.stress == pytest.approx(np.mean(((predicted - true) / true) ** 2))
    assert fit.mae == pytest.approx(np.mean(np.abs(predicted - true)))
    assert fit.r2 == pytest.approx(r2_score(true, predicted))
    assert (fit.slope, fit.intercept) == pytest.approx(tuple(np.polyfit(true, predicted, 1)))
    assert fit.deviation == pytest.approx([group.std() for group in groups])
    means = [group.mean() for group in groups]
    assert fit.r2_means == pytest.approx(stats.linregress([1, 2, 3, 7], means).rvalue ** 2)


def test_the_best_constant_and_head_are_the_best(sample):
    true, predicted = sample
    constants = np.linspace(1, 7, 6001)[:, None]
    best = fit_of(true, predicted).constant
    assert best["mae"] == pytest.approx(np.abs(constants - true).mean(axis=1).min())
    assert best["stress"] == pytest.approx(((constants / true - 1) ** 2).mean(axis=1).min(), 1e-5)
    found = optimize.minimize(lambda h: fit_of(true, h[0] * predicted + h[1]).stress, [1, 0])
    assert best_head(true, predicted) == pytest.approx(found.x, abs=1e-3)


def test_r2_is_undefined_for_one_true_value():
    fit = fit_of(np.array([2, 2]), np.array([1.0, 3.0]))
    assert (fit.r2, fit.r2_means, fit.mae) == (None, None, 1)


def test_distortion_of_a_square_for_a_cycle():
    hops, distances = np.array([1, 1, 1, 1, 2, 2]), np.array([1, 1, 1, 1, 2**0.5, 2**0.5])
    assert distortions(hops, 5 * distances) == pytest.approx(
        {"worst_distortion": 2**0.5, "average_distortion": 0.14425}, abs=1e-4
    )
    assert distortions(hops, distances * (hops > 1))["worst_distortion"] is None


@pytest.mark.parametrize("seed", range(3))
def test_reconstruction_matches_brute_force(seed):
    graph = Graph.from_edges("random", list(nx.barabasi_albert_graph(30, 2, seed).edges))
    points = np.random.default_rng(seed).normal(size=(30, 2))
    distances, linked = cdist(points, points), graph.adjacency.toarray() > 0
    others = ~np.eye(30, dtype=bool)
    precisions = [
        average_precision_score(linked[i, others[i]], -distances[i, others[i]]) for i in range(30)
    ]
    ranks = [
        1 + (distances[i, others[i] & ~linked[i]] < distances[i, j]).sum()
        for i, j in np.argwhere(linked)
    ]
    assert reconstruction(graph, distances) == pytest.approx(
        {"map": np.mean(precisions), "mean_rank": np.mean(ranks)}
    )


def test_a_collapsed_embedding_does_not_reconstruct(small_tree):
    assert reconstruction(small_tree, np.zeros((40, 40)))["map"] < 0.05
