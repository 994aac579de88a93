import networkx as nx
import numpy as np
import pytest
from scipy.spatial.distance import cdist

from engine import Graph, InputError, RunSpec, load_graph, sweep, train
from engine.models import MODELS
from engine.tasks.node_split import NodeSplit
from engine.tasks.pair_split import PairSplit
from engine.tasks.splits import Part
from tests.helpers import network_of, plain


def test_pairs_are_split_70_15_15_by_seed(small_tree):
    first, second = (PairSplit(small_tree, seed, control=False) for seed in (0, 1))
    assert [len(first.pairs(part).true) for part in Part] == [546, 117, 117]
    assert all((first.pairs(part).first < first.pairs(part).second).all() for part in Part)
    assert not np.array_equal(first.parts, second.parts)


def test_the_wide_tree_has_the_papers_split_and_the_grid_70_15_15():
    split = NodeSplit(load_graph("wide-tree"), 0, control=False)
    assert np.bincount(split.targets[split.parts == Part.TRAIN]).tolist() == [0, 20, 20, 20, 20]
    assert np.bincount(split.parts).tolist() == [80, 500, 920, 1]
    assert np.bincount(NodeSplit(load_graph("grid"), 0, control=False).parts).tolist() == [
        549,
        117,
        117,
        1,
    ]


@pytest.mark.parametrize("kind", [PairSplit, NodeSplit])
def test_the_control_shuffles_the_same_targets(small_tree, kind):
    real, control = (kind(small_tree, 0, control=on).targets for on in (False, True))
    assert np.array_equal(np.sort(real, axis=None), np.sort(control, axis=None))
    assert not np.array_equal(real, control)


@pytest.mark.parametrize("sources", [0, 14])
@pytest.mark.parametrize("model", ["hgcn", "points"])
def test_held_out_distances_never_reach_training(monkeypatch, small_tree, model, sources):
    def gradients():
        network = network_of(small_tree, model=model, sources=sources)
        network(None)[0].backward()
        return [p.grad for p in network.parameters()] + [network.task.slope.data]

    honest, build = gradients(), PairSplit.__init__

    def with_other_held_out_targets(split, *arguments, **options):
        build(split, *arguments, **options)
        split.targets = split.targets + 5 * np.isin(split.parts, [Part.VAL, Part.TEST])

    monkeypatch.setattr(PairSplit, "__init__", with_other_held_out_targets)
    assert all(a.equal(b) for a, b in zip(honest, gradients(), strict=True))


def test_reported_scores_follow_from_the_points_and_leave_out_other_components():
    pieces = nx.disjoint_union_all([nx.cycle_graph(12), nx.path_graph(6), nx.empty_graph(1)])
    graph = Graph.from_edges("pieces", list(pieces.edges), names=range(19))
    result = train(graph, plain(model="gcn"))
    pairs = PairSplit(graph, 0, control=False).pairs(Part.TEST)
    assert len(pairs.true) == (66 + 15) * 15 // 100
    true = nx.floyd_warshall_numpy(pieces)[pairs.first, pairs.second]
    distances = cdist(result.points, result.points)[pairs.first, pairs.second]
    predicted = (
        result.weights["task.slope"].item() * distances + result.weights["task.intercept"].item()
    )
    assert result.test["stress"] == pytest.approx(np.mean((predicted / true - 1) ** 2))
    assert result.val["stress"] == pytest.approx(result.history[:, 1].min(), rel=1e-4)


@pytest.mark.parametrize("task", ["pdp", "nr"])
def test_a_tiny_graph_is_refused(task):
    with pytest.raises(InputError, match="needs 7 connected"):
        train(Graph.from_edges("triangle", [(0, 1), (1, 2), (2, 0)]), RunSpec(task=task))


@pytest.mark.parametrize(
    ("task", "shape"),
    [
        ("pdp", nx.star_graph(8)),
        ("pdp", nx.complete_multipartite_graph(2, *[1] * 8)),
        ("pdp", nx.path_graph(8)),
        ("nr", nx.path_graph(8)),
    ],
)
def test_degenerate_graphs_finish(task, shape):
    result = train(Graph.from_edges("odd", list(shape.edges)), RunSpec(task=task, epochs=20))
    assert result.status == "done"
    assert np.isfinite(result.test["mae"])


@pytest.mark.parametrize("model", MODELS)
def test_no_model_beats_the_constant_under_the_control(model):
    result = train("tree:4,3", RunSpec(model=model, control=True, epochs=100))
    assert result.test["stress"] > 0.97 * result.constant["test"]["stress"]


@pytest.mark.parametrize(("name", "direction"), [("tree:4,4", -1), ("grid:16,16", 1)])
def test_curvature_helps_on_a_tree_and_hurts_on_a_grid(name, direction):
    points = sweep(name, RunSpec(model="points"), seeds=1).curve().points
    errors = [point.test for point in points if not point.limit_decides]
    assert len(errors) >= 7
    assert (direction * np.diff(errors) > 0).all()


def test_the_default_untangles_a_tree_that_its_flat_twin_cannot_fit():
    flat, curved = sweep("tree:4,4", RunSpec(scale="learned"), curvatures=[0, 1], seeds=1).runs
    assert curved.test["stress"] < flat.test["stress"] / 3
    # Seen from the root, nearly every node lies towards its own top branch.
    picture, labels = curved.final.picture[1:], np.array(load_graph("tree:4,4").labels[1:])
    directions = picture / np.linalg.norm(picture, axis=1, keepdims=True)
    assert (labels[(directions @ directions[:4].T).argmax(axis=1)] == labels).mean() > 0.95


def test_hybonets_head_reaches_large_targets_at_a_high_dimension():
    result = train("grid:4,40", RunSpec(task="nr", model="hybonet-flat", dim=128))
    assert result.test["mae"] < 0.25 * result.constant["test"]["mae"]
