import numpy as np
import pytest
import torch
from torch.nn import functional

from engine import Graph, InputError, RunSpec, load_graph, train
from engine.models import MODELS
from engine.tasks.classification import ClassSplit
from engine.tasks.node_classes import classes_of
from engine.tasks.splits import Part
from engine.training.resolve import resolve
from tests.helpers import network_of, plain, trained


def path_with(labels):
    return Graph.from_edges("path", [(i, i + 1) for i in range(len(labels) - 1)], labels=labels)


def sizes(graph, spec):
    spec = resolve(graph, spec)
    split = ClassSplit(classes_of(graph, spec.classes), spec, spec.seed)
    return [np.bincount(split.targets[split.parts == part]).tolist() for part in Part]


def test_every_class_is_split_alike_and_nodes_without_one_are_left_out():
    graph = path_with(["a"] * 800 + ["b"] * 200 + [""] * 9 + ["alone"])
    assert sizes(graph, RunSpec(task="nc")) == [[560, 140], [120, 30], [120, 30]]


def test_the_wide_trees_depths_are_split_as_in_the_paper():
    train_sizes, val, test = sizes(load_graph("wide-tree"), RunSpec(task="nc"))
    assert (train_sizes, sum(val), sum(test)) == ([20] * 4, 500, 920)


def test_cora_and_airport_are_split_as_in_the_paper(shared_data, monkeypatch):
    monkeypatch.setenv("HYPERLENS_DATA", str(shared_data))
    train_sizes, val, test = sizes(load_graph("cora"), RunSpec(task="nc"))
    assert (train_sizes, sum(val), sum(test)) == ([20] * 7, 500, 2068)
    _, val, test = sizes(load_graph("airport"), RunSpec(task="nc"))
    assert val == test
    assert sorted(val) == [33, 78, 149, 216]


def test_classes_are_in_natural_order():
    names = classes_of(load_graph("grid:3,30"), "depth").names
    assert names[8:11] == ("depth 9", "depth 10", "depth 11")


@pytest.mark.parametrize("settings", [{}, {"balance": True}, {"loss": "margin", "margin": 0.7}])
def test_the_losses_are_torchs(small_tree, settings):
    network = network_of(small_tree, task="nc", **settings)
    split, embedded = network.task.splits[0], network.embed(None)
    chosen = split.parts == Part.TRAIN
    logits, targets = network.task.head(*embedded)[0].T[chosen], torch.tensor(split.targets[chosen])
    if "loss" in settings:
        expected = functional.multi_margin_loss(logits, targets, margin=0.7)
    else:
        expected = functional.cross_entropy(
            logits, targets, 1 / targets.bincount() if settings else None
        )
    for loss in (network.task.loss(*embedded), network.task(*embedded)[0]):
        assert loss.item() == pytest.approx(expected.item(), rel=1e-5)


@pytest.mark.parametrize("model", [name for name, kind in MODELS.items() if kind.serves("nc")])
def test_each_model_learns_branches_and_reports_the_epoch_it_watched(model):
    spec = plain(task="nc", model=model, classes="labels", features="structural", dim=4, epochs=80)
    result = train(load_graph("tree:3,4"), spec.but(learning_rate=0.03, hidden=32))
    assert result.test["macro_f1"] > 0.9 > result.constant["test"]["macro_f1"]
    assert result.val["macro_f1"] == pytest.approx(result.history[:, 1].max())
    assert result.embedding["embedding_stress"] > 0


def test_test_labels_change_nothing_in_training(monkeypatch):
    graph, spec = load_graph("karate"), plain(task="nc")
    before, build = trained(graph, [spec]), ClassSplit.__init__

    def with_other_test_labels(split, *arguments):
        build(split, *arguments)
        split.targets[split.parts == Part.TEST] ^= 1

    monkeypatch.setattr(ClassSplit, "__init__", with_other_test_labels)
    assert np.array_equal(before.history(), trained(graph, [spec]).history())


def test_the_control_leaves_nothing_to_learn():
    spec = plain(task="nc", classes="labels", features="structural", dim=4, control=True)
    assert train(load_graph("tree:4,5"), spec).test["accuracy"] == pytest.approx(0.25, abs=0.09)


@pytest.mark.parametrize(
    ("labels", "settings", "cause"),
    [
        (None, {}, "has no labels"),
        (["a"] * 30, {}, "from 2 to 100 classes"),
        ([str(i // 2) for i in range(300)], {}, "has 150"),
        (list("aabbcc"), {}, "needs 7 nodes of one class"),
        (["a"] * 30 + ["b"] * 5, {"labels_per_class": 5}, "'b' has only 5"),
    ],
)
def test_classes_that_cannot_be_learned_are_refused(labels, settings, cause):
    graph = path_with(labels) if labels else Graph.from_edges("bare", [(0, 1), (1, 2)])
    with pytest.raises(InputError, match=cause):
        train(graph, RunSpec(task="nc", **settings))
