"""Ranking and classification metrics against scikit-learn, and embedding stress by brute force."""

import networkx as nx
import numpy as np
import pytest
import torch
from scipy.optimize import minimize
from scipy.spatial.distance import pdist
from sklearn import metrics

from engine import Graph, load_graph
from engine.analysis import graph_stress
from engine.analysis.confusion import confusion_of
from engine.analysis.graph_stress import GraphStress
from engine.analysis.ranking import ranking_of, share_outscored
from engine.geometry.space import Space
from tests.helpers import random_points


@pytest.mark.parametrize("seed", range(12))
def test_auc_and_ap_match_with_and_without_ties(seed):
    random = np.random.default_rng(seed)
    positives, negatives = (
        random.normal(mean, size=random.integers(1, 400)).round(seed % 3 * 4) for mean in (1, 0)
    )
    truth = np.arange(len(positives) + len(negatives)) < len(positives)
    scores = np.concatenate([positives, negatives])
    ranking, auc = ranking_of(positives, negatives), metrics.roc_auc_score(truth, scores)
    assert ranking.auc == pytest.approx(auc)
    assert ranking.ap == pytest.approx(metrics.average_precision_score(truth, scores))
    assert ranking.constant["ap"] == pytest.approx(truth.mean())
    on_device = share_outscored(torch.tensor(positives), torch.tensor(negatives))
    assert on_device.mean().item() == pytest.approx(auc)

    curve = list(zip(ranking.false_positive_rate, ranking.recall, strict=True))
    whole = np.column_stack(metrics.roc_curve(truth, scores, drop_intermediate=False)[:2])
    assert (curve[0], curve[-1]) == ((0, 0), (1, 1))
    assert all(np.abs(whole - point).max(axis=1).min() < 1e-4 for point in curve)


@pytest.mark.parametrize("seed", range(8))
def test_f1_and_accuracy_match_when_classes_are_missing_too(seed):
    true, predicted = np.random.default_rng(seed).integers(0, 5, (2, 4 + 10 * seed))
    confusion = confusion_of(true, predicted, 6)
    assert confusion.macro_f1 == pytest.approx(metrics.f1_score(true, predicted, average="macro"))
    assert confusion.accuracy == pytest.approx(metrics.accuracy_score(true, predicted))
    expected = metrics.confusion_matrix(true, predicted, labels=range(6))
    assert np.array_equal(confusion.counts, expected)
    assert confusion.constant["accuracy"] == np.bincount(true).max() / len(true)


def test_embedding_stress_is_the_least_over_all_heads():
    edges = [*nx.karate_club_graph().edges, (34, 35)]
    points, features = random_points(3, 36), random_points(36, 5, seed=1).float().numpy()
    graph = Graph.from_edges("two parts", edges, features=features)
    hops = nx.floyd_warshall_numpy(nx.Graph(edges), range(36))[np.triu_indices(36, 1)]

    def least(coordinates):
        d, true = pdist(coordinates)[np.isfinite(hops)], hops[np.isfinite(hops)]
        return minimize(lambda h: np.mean(((h[0] * d + h[1]) / true - 1) ** 2), [1, 0]).fun

    scores = GraphStress(graph, features).scores(Space(0), points)
    assert scores["embedding_stress"] == pytest.approx(least(points.T), rel=1e-5)
    assert scores["normalised_stress"] == pytest.approx(least(points.T) / least(features), rel=1e-5)
    assert GraphStress(graph, None).scores(Space(0), points)["normalised_stress"] is None


def test_sampled_stress_is_close_to_the_exact_one(monkeypatch):
    exact, sampled = (load_graph("grid:36,36").remarking(kind) for kind in ("exact", "sampled"))
    points = torch.cartesian_prod(*torch.arange(36).double().expand(2, -1)).T
    estimate = GraphStress(sampled, None).scores(Space(0), points)["embedding_stress"]
    monkeypatch.setattr(graph_stress, "EXACT_STRESS_UP_TO", 2000)
    truth = GraphStress(exact, None).scores(Space(0), points)["embedding_stress"]
    assert estimate != truth
    assert estimate == pytest.approx(truth, rel=0.05)
