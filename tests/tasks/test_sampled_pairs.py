import networkx as nx
import numpy as np
import pytest
import torch
from scipy.spatial.distance import cdist

from engine import Graph, InputError, RunSpec, load_graph, train
from engine.analysis.embedding import faithfulness
from engine.geometry.space import Space
from engine.graphs.distances import distances_from
from engine.tasks import pair_stress
from engine.tasks.pair_split import PairSplit
from engine.tasks.splits import Part
from engine.training.resolve import resolve
from tests.helpers import network_of, plain


def test_pairs_are_true_distinct_and_held_out_by_source():
    graph = load_graph("grid:20,20")
    split = PairSplit(graph, 0, control=False, sources=40)
    parts = [split.pairs(part) for part in Part]
    ends = [list(zip(p.first.tolist(), p.second.tolist(), strict=True)) for p in parts]
    assert len({frozenset(pair) for part in ends for pair in part}) == sum(map(len, ends))
    assert sum(map(len, ends)) == 40 * 360 + 40 * 39 // 2
    for pairs in parts:
        assert np.array_equal(pairs.true, graph.hops[pairs.first, pairs.second])
    counts = np.bincount(np.concatenate([parts[0].first, parts[0].second]))
    trained_on = set(np.flatnonzero(counts == 399).tolist())
    assert len(trained_on) == 28
    assert not any(trained_on.intersection(pair) for pair in ends[1] + ends[2])


def test_a_thinned_part_keeps_all_its_sources():
    split = PairSplit(load_graph("grid:20,20"), 0, control=False, sources=40)
    whole = split.pairs(Part.VAL)
    thinned = split.pairs(Part.VAL, most=len(whole.true) // 6 + 1)
    assert len(set(thinned.second)) >= 6


def test_the_loss_and_its_gradient_are_those_of_the_listed_pairs(monkeypatch):
    monkeypatch.setattr(pair_stress, "_CPU_BAND", 1000)
    network = network_of(load_graph("grid:12,12"), model="points", sources=50)
    points, space = network.embed(None)
    pairs, task = network.task.splits[0].pairs(Part.TRAIN), network.task
    ends = map(torch.tensor, (pairs.first, pairs.second))
    predicted = task.slope[0] * space.of_run(0).pair_distances(points[0], *ends) + task.intercept[0]
    losses = (
        task(points, space)[0][0],
        (predicted / torch.tensor(pairs.true * 1.0) - 1).square().mean(),
    )
    ours, theirs = (torch.autograd.grad(loss, points, retain_graph=True)[0] for loss in losses)
    assert losses[0].item() == pytest.approx(losses[1].item(), rel=1e-4)
    torch.testing.assert_close(ours, theirs, rtol=1e-3, atol=1e-6)


def test_a_sampled_score_estimates_the_one_over_all_pairs():
    graph = load_graph("grid:20,20")
    spec = plain(model="points", curvature=0, epochs=150, learning_rate=0.1, sources=100)
    result = train(graph, spec)
    assert result.val["stress"] == pytest.approx(result.history[:, 1].min(), rel=1e-3)
    (slope, intercept), apart = result.final.head, graph.hops > 0
    predicted = slope * cdist(result.points, result.points)[apart] + intercept
    over_all = np.mean((predicted / graph.hops[apart] - 1) ** 2)
    assert result.test["stress"] == pytest.approx(over_all, rel=0.2)
    exact = faithfulness(graph, Space(0), torch.tensor(result.points.T))
    assert "worst_distortion" not in result.embedding
    for name in ("map", "average_distortion"):
        assert result.embedding[name] == pytest.approx(exact[name], rel=0.2)


def test_a_large_graph_is_sampled_and_gets_no_square_table():
    graph = Graph.from_edges("large", list(nx.random_labeled_tree(4100, seed=0).edges))
    result = train(graph, plain(model="points", epochs=2))
    assert (result.status, result.spec.sources) == ("done", 128)
    assert "hops" not in vars(graph)


def test_too_many_sources_mean_all_pairs_and_too_few_are_refused(small_tree):
    assert resolve(small_tree, RunSpec(sources=30)).sources == 0
    with pytest.raises(InputError, match="sources must be 0, or 7 or more"):
        resolve(small_tree, RunSpec(sources=3))


def test_a_large_graph_of_few_edges_is_sampled_too():
    graph = Graph.from_edges("sparse", list(nx.path_graph(100).edges), names=range(5000))
    assert resolve(graph, RunSpec()).sources == 50


def test_long_paths_are_counted_in_full():
    ends = np.arange(70_000)
    graph = Graph.from_edges("paths", np.column_stack([ends, ends + 1])[ends != 1], root=0)
    assert distances_from(graph, np.array([2])).max() == 69_998
