"""Lengths, targets and splits that come with a user's graph, and the predictions that go back."""

import networkx as nx
import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn import metrics

from engine import Graph, InputError, RunSpec, load_graph, train
from engine.graphs.distances import all_distances
from engine.tasks.pair_split import PairSplit
from engine.tasks.splits import Part
from engine.training.resolve import resolve
from tests.helpers import plain, trained

RANDOM = np.random.default_rng(0)
EDGES = list(nx.connected_watts_strogatz_graph(120, 4, 0.1, seed=0).edges)
FEATURES = RANDOM.standard_normal((120, 3))
LENGTHS = RANDOM.uniform(100, 900, len(EDGES))


def own(**columns):
    return Graph.from_edges("own", EDGES, features=FEATURES, **columns)


def predictions(graph, spec):
    stack = trained(graph, [spec.but(seed=1), spec][spec.task == "lp" :])
    with stack.at_checkpoints() as network:
        state, run = network.embed(None), len(stack.specs) - 1
        scores = network.task.report(*state, [run])[0].test.fit.scores
        table = network.task.predictions(*state, run)
    return table, *(table[name][table["part"] == "test"] for name in ("true", "predicted")), scores


def test_distances_follow_lengths_in_units_of_their_median():
    weighted = nx.Graph((a, b, {"weight": w}) for (a, b), w in zip(EDGES, LENGTHS, strict=True))
    true = nx.floyd_warshall_numpy(weighted, range(120)) / np.median(LENGTHS)
    graph = own(lengths=LENGTHS)
    np.testing.assert_allclose(all_distances(graph), true, rtol=1e-6)
    for sources in (0, 40):
        result = train(graph, plain(model="gcn", sources=sources))
        pairs = PairSplit(graph, 0, control=False, sources=sources).pairs(Part.TEST)
        (slope, intercept), ends = result.final.head, (pairs.first, pairs.second)
        predicted = slope * cdist(result.points, result.points)[ends] + intercept
        assert result.test["stress"] == pytest.approx(np.mean((predicted / true[ends] - 1) ** 2))
        assert result.val["stress"] == pytest.approx(result.history[:, 1].min(), rel=1e-3)


def test_a_repeated_edge_keeps_its_shortest_length_and_zero_gets_a_floor():
    graph = Graph.from_edges("g", [(0, 1), (1, 0), (1, 2), (2, 3)], lengths=[9, 2, 6, 0])
    assert graph.lengths.tolist() == [0.5, 1.5, 0.01]
    assert "raised to it: 1" in graph.notes[-1]


@pytest.mark.parametrize(("scale", "shift"), [(1, 0), (1e-4, 0), (1e4, -3e9)])
def test_a_target_of_any_size_and_sign_is_learned_alike(scale, shift):
    targets = FEATURES @ [1, -2, 0.5] * scale + shift
    targets[::10] = np.nan
    result = train(own(targets=targets), RunSpec(task="nr", model="mlp", epochs=150))
    assert result.test["r2"] > 0.9
    assert result.test["stress"] is None
    assert result.val["mae"] == pytest.approx(result.history[:, 1].min(), rel=1e-3)


@pytest.mark.parametrize("task", ["nr", "nc"])
@pytest.mark.parametrize("middle", ["val", "train"])
def test_a_split_of_the_graphs_own_is_kept(task, middle):
    split = np.repeat(["train", middle, "test", ""], [60, 20, 30, 10])
    graph = own(targets=FEATURES[:, 0], labels=FEATURES[:, 0] > 0, split=split.tolist())
    parts = predictions(graph, plain(task=task, epochs=2))[0]["part"]
    if middle == "train":
        assert (parts[:80] == "val").sum() == 12
        parts[parts == "val"] = "train"
    assert parts.tolist() == split.tolist()


@pytest.mark.parametrize(
    ("task", "score", "oracle"),
    [
        ("pdp", "mae", metrics.mean_absolute_error),
        ("nr", "mae", metrics.mean_absolute_error),
        ("lp", "auc", metrics.roc_auc_score),
        ("nc", "accuracy", metrics.accuracy_score),
        ("sp", "accuracy", metrics.accuracy_score),
    ],
)
def test_predictions_give_the_reported_score(task, score, oracle):
    graph = load_graph("digraph:100,3")
    table, true, predicted, scores = predictions(graph, plain(task=task, epochs=5))
    assert oracle(true, predicted) == pytest.approx(scores[score])
    assert len({len(column) for column in table.values()}) == 1
    if task == "pdp":
        assert np.array_equal(table["true"], graph.hops[table["source"], table["target"]])


@pytest.mark.parametrize(
    ("build", "task", "message"),
    [
        (lambda: own(lengths=-LENGTHS), "pdp", "not negative, but the edge from '0' to"),
        (lambda: own(lengths=0 * LENGTHS), "pdp", "Every edge has length 0"),
        (lambda: own(targets=[np.inf] * 120), "nr", "target of node '0' is not finite"),
        (lambda: own(targets=[3] * 120), "nr", "the same target, 3"),
        (lambda: own(targets=[np.nan] * 120), "nr", "7 nodes with a target"),
        (lambda: own(split=["train"] * 120), "nr", "a test node"),
        (lambda: own(split=["dev"] * 120), "nr", "node '0' is in 'dev'"),
        (own, "nc", "has no labels"),
        (own, "sp", "needs signed arcs"),
        (lambda: Graph.from_edges("g", [(0, 1)]), "pdp", "7 connected pairs"),
        (lambda: Graph.from_edges("g", list(nx.complete_graph(9).edges)), "pdp", "clique"),
        (lambda: Graph.from_edges("g", list(nx.complete_graph(9).edges)), "nr", "the same depth"),
    ],
)
def test_what_cannot_be_learned_is_refused_with_its_cause(build, task, message):
    with pytest.raises(InputError, match=message):
        resolve(build(), RunSpec(task=task))
