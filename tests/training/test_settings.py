from dataclasses import replace

import pytest

from engine import InputError, Job, RunSpec, load_graph
from engine.training.paper_preset import ROWS
from engine.training.resolve import flat_twin, resolve
from tests.helpers import trained


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"dim": 0}, "dim must be greater than or equal to 1, not 0"),
        ({"dim": "two"}, "dim must be a valid integer"),
        *(
            ({"curvature": c}, "curvature must be 0, from 1e-8")
            for c in (-1, 101, "nan", "x", 1e-30)
        ),
        ({"learning_rate": "inf"}, "learning_rate must be a finite number"),
        ({"model": "resnet"}, "model must be 'hgcn'"),
        ({"self": 1}, "no setting named 'self'"),
    ],
)
def test_bad_settings_name_their_cause(settings, message):
    with pytest.raises(InputError, match=message):
        RunSpec(**settings)


def test_every_number_is_bounded():
    for name, field in RunSpec.model_fields.items():
        if field.annotation in (int, float):
            for value in (-1, 10**12):
                with pytest.raises(InputError, match=name):
                    RunSpec(**{name: value})


def test_given_settings_win_and_resolving_twice_changes_nothing(small_tree):
    resolved = resolve(small_tree, RunSpec(extra_dims=0, layers=7))
    assert (resolved.extra_dims, resolved.layers) == (0, 7)
    assert resolve(small_tree, RunSpec()).extra_dims == 3
    assert resolve(small_tree, resolved) == resolved


def test_settings_without_effect_do_not_make_another_run(small_tree):
    gcn = resolve(small_tree, RunSpec(model="gcn"))
    assert resolve(small_tree, RunSpec(model="gcn", curvature="learn", attention=True)) == gcn
    assert resolve(small_tree, RunSpec(curvature=-0.0)).model_dump_json().count("-0") == 0


def test_flat_twins(small_tree):
    spec = RunSpec(seed=3, curvature="learn")
    assert flat_twin(small_tree, spec) == resolve(small_tree, spec).but(curvature=0)
    assert flat_twin(small_tree, RunSpec(model="hybonet")).model == "hybonet-flat"
    assert flat_twin(small_tree, RunSpec(model="gat")) is None
    paper = RunSpec(model="hybonet", preset="paper")
    assert flat_twin(small_tree, paper).layers == resolve(small_tree, paper).layers


@pytest.mark.parametrize(("task", "family", "model", "dim"), ROWS)
def test_every_paper_setting_trains(task, family, model, dim):
    graph = replace(load_graph("tree:3,4"), name=family)
    spec = RunSpec(task=task, model=model, dim=dim, preset="paper", epochs=3)
    assert trained(graph, [spec]).history().max() < float("inf")
    for resolved in filter(None, [resolve(graph, spec), flat_twin(graph, spec)]):
        assert resolve(graph, resolved) == resolved


@pytest.mark.parametrize(
    ("name", "settings", "message"),
    [
        ("tree", {"preset": "paper"}, "It has: tree at dim 3"),
        ("tree", {"model": "points", "task": "nr"}, "serves only pdp"),
        (
            "tree:5,7",
            {"task": "nr", "hidden": 1024, "layers": 16, "attention": True},
            "GB of memory",
        ),
    ],
)
def test_runs_that_cannot_train_are_refused_beforehand(name, settings, message):
    with pytest.raises(InputError, match=message):
        Job(load_graph(name), [RunSpec(**settings)])
