from dataclasses import replace

import numpy as np
import pytest
import torch

from engine import Graph, InputError, RunSpec, load_graph, train
from engine.models import MODELS
from engine.tasks.classification import ClassSplit
from engine.tasks.edge_split import EdgeSplit
from engine.tasks.negatives import Negatives
from engine.tasks.node_classes import classes_of
from engine.tasks.splits import Part
from engine.training.resolve import resolve
from tests.helpers import network_of, plain, trained


@pytest.fixture
def digraph():
    return load_graph("digraph")


def arcs_in(pairs):
    return set(map(tuple, pairs.tolist()))


def both_ways(pairs):
    return arcs_in(pairs) | arcs_in(pairs[:, ::-1])


@pytest.mark.parametrize("seed", range(5))
def test_opposite_arcs_are_held_out_together(digraph, seed):
    split = EdgeSplit(digraph, seed)
    val, test = split.held_out
    parts = [split.visible.arcs, val.edges, test.edges, val.non_edges, test.non_edges]
    assert arcs_in(np.vstack(parts[:3])) == arcs_in(digraph.arcs)
    assert len(both_ways(np.vstack(parts))) == sum(len(both_ways(part)) for part in parts)
    assert len(both_ways(test.edges)) < 2 * len(test.edges) == len(both_ways(test.non_edges))
    assert np.mean(test.non_edges[:, 0] < test.non_edges[:, 1]) == pytest.approx(0.5, abs=0.15)


def test_the_seed_picks_coras_fold_and_the_degree_rule_has_its_known_score(
    shared_data, monkeypatch
):
    monkeypatch.setenv("HYPERLENS_DATA", str(shared_data))
    graph = load_graph("cora-directed")
    split = EdgeSplit(graph, 13)
    assert arcs_in(split.visible.arcs) == arcs_in(graph.folds[3].train)
    assert np.array_equal(split.held_out[1].non_edges, graph.folds[3].test_negatives)
    result = train(graph, plain(task="lp", model="mlp", epochs=1))
    assert result.test["direction_by_degree"] == pytest.approx(0.853, abs=5e-4)


def test_a_reversed_arc_can_be_a_training_negative_and_an_arc_cannot():
    arcs = np.array([(i, j) for i in range(6) for j in range(i)])
    negatives, drawn = Negatives(6, arcs, np.random.default_rng(0), directed=True), set()
    for _ in range(40):
        negatives.draw()
        drawn |= arcs_in(negatives.order[0][negatives.places[negatives.weights > 0]])
    assert drawn == arcs_in(arcs[:, ::-1])


@pytest.mark.parametrize("model", MODELS)
def test_a_symmetric_decoder_gets_exactly_chance_and_gravity_more(digraph, model):
    spec = plain(task="lp", model=model, dim=4)
    symmetric, gravity = (train(digraph, spec.but(decoder=d)) for d in ("fermi-dirac", "gravity"))
    assert symmetric.test["direction"] == symmetric.val["direction"] == 0.5
    assert gravity.test["direction"] > 0.75
    assert gravity.val["auc"] == pytest.approx(gravity.history[:, 1].max(), abs=2e-3)


def test_a_mass_read_from_the_points_learns_direction(digraph):
    spec = plain(task="lp", model="dhypr", dim=8, mass="free", epochs=80, learning_rate=0.03)
    assert train(digraph, spec).test["direction"] > 0.7


@pytest.mark.parametrize("directed", [True, False])
def test_a_training_link_is_scored_as_if_it_were_held_out(digraph, directed):
    graph = digraph if directed else digraph.undirected()
    network = network_of(graph, task="lp", decoder="gravity", mass="degree")
    mass, links = network.links.mass, EdgeSplit(graph, 0).train
    mass.linear.weight.data.normal_(generator=torch.Generator().manual_seed(0))
    in_training = mass.as_if_held_out(mass(None)[..., links.T].movedim(-2, 0))
    for link in range(0, len(links), 97):
        without = type(mass)(network.encoder.plan, np.delete(links, link, axis=0))
        without.linear = mass.linear
        expected = without(None)[..., links[link]].movedim(-1, 0)
        torch.testing.assert_close(in_training[..., link], expected, rtol=1e-4, atol=1e-4)


def test_changing_the_test_arcs_changes_nothing_in_training(digraph):
    spec = plain(task="lp", model="dhypr", orders=2, features="structural", degree="log", epochs=8)
    before = trained(digraph, [spec])
    test = before.network.task.test.edges
    kept = [arc for arc in digraph.arcs.tolist() if tuple(arc) not in arcs_in(test)]
    changed = Graph.from_edges("turned", kept + test[:, ::-1].tolist(), directed=True)
    assert not np.array_equal(changed.arcs, digraph.arcs)
    assert np.array_equal(before.history(), trained(changed, [spec]).history())


@pytest.mark.parametrize("model", ["dhypr", "hgcn"])
def test_no_test_sign_is_visible_in_training(digraph, monkeypatch, model):
    spec = plain(task="sp", model=model, gravity_weight=1, epochs=8)
    before, build = trained(digraph, [spec]), ClassSplit.__init__
    tested, original = (
        before.network.task.splits[0].parts == Part.TEST,
        before.network.task.splits[0],
    )

    def with_the_same_parts(split, *arguments):
        build(split, *arguments)
        split.parts = original.parts

    monkeypatch.setattr(ClassSplit, "__init__", with_the_same_parts)
    after = trained(replace(digraph, signs=np.where(tested, -digraph.signs, digraph.signs)), [spec])
    assert (after.network.task.splits[0].targets != original.targets).sum() == tested.sum() > 0
    assert np.array_equal(before.history(), after.history())


def test_signs_are_learned_and_need_a_signed_graph(digraph):
    result = train(digraph, RunSpec(task="sp", model="dhypr", dim=8))
    assert result.test["macro_f1"] > result.constant["test"]["macro_f1"] + 0.15
    with pytest.raises(InputError, match="needs signed arcs"):
        train("karate", RunSpec(task="sp"))


@pytest.mark.parametrize(("rate", "each"), [(0.001, 1), (0.04, 3), (0.1, 8)])
def test_a_label_rate_takes_its_share_of_every_class(rate, each):
    graph = Graph.from_edges("path", [(i, i + 1) for i in range(319)], labels=list("abcd") * 80)
    split = ClassSplit(classes_of(graph, "labels"), RunSpec(label_rate=rate), 0)
    assert np.bincount(split.targets[split.parts == Part.TRAIN]).tolist() == [each] * 4


@pytest.mark.parametrize("task", ["pdp", "nr", "nc", "sp"])
def test_each_regulariser_adds_its_own_loss(digraph, task):
    def loss(**weights):
        network = network_of(digraph, task=task, model="dhypr", **weights)
        network.draw_examples()
        return network(None)[0].item()

    bare, near, heavy = loss(), loss(fermi_dirac_weight=1), loss(gravity_weight=1)
    assert min(near, heavy) > bare
    both = loss(fermi_dirac_weight=2, gravity_weight=0.5)
    assert both == pytest.approx(bare + 2 * (near - bare) + 0.5 * (heavy - bare), rel=1e-4)


def test_the_decoder_and_the_losses_follow_one_another(digraph):
    def resolved(graph, **settings):
        spec = resolve(graph, RunSpec(task="lp", **settings))
        assert resolve(graph, spec) == spec
        return spec.decoder, spec.fermi_dirac_weight > 0, spec.gravity_weight > 0

    assert resolved(digraph) == ("gravity", True, True)
    assert resolved(digraph, fermi_dirac_weight=0) == ("gravity", False, True)
    assert resolved(digraph, gravity_weight=0) == ("fermi-dirac", True, False)
    assert resolved(digraph, decoder="fermi-dirac") == ("fermi-dirac", True, False)
    assert resolved(digraph.undirected(), decoder="gravity") == ("gravity", True, True)
    with pytest.raises(InputError, match="gravity_weight cannot be 0"):
        resolved(digraph, decoder="gravity", gravity_weight=0)
