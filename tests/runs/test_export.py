import dataclasses
import json
import shlex
import shutil

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from engine import InputError, Job, RunSpec, load_graph, sweep, train
from engine.cli.main import app
from engine.runs import store as store_module
from engine.runs.dealing import Capacity, Dealer
from engine.runs.export import predictions_table
from engine.runs.export_command import repeat_of, sweep_of
from engine.runs.store import Store
from engine.runs.sweeps import sweep_specs
from engine.training.resolve import resolve
from tests.helpers import CPU, plain, signed


def score_of(rows, task):
    true, predicted = rows["true"], rows["predicted"]
    if task in ("pdp", "nr"):
        return "mae", (true - predicted).abs().mean()
    if task == "lp":
        ahead = np.subtract.outer(predicted[true == 1].values, predicted[true == 0].values)
        return "auc", ((np.sign(ahead) + 1) / 2).mean()
    return "accuracy", (true == predicted).mean()


@pytest.mark.parametrize(
    "settings",
    [
        {"task": "pdp", "extra_dims": 2},
        {"task": "nr", "model": "hybonet", "curvature": "learn", "dropout": 0.3},
        {"task": "nc", "model": "gat", "dim": 4},
        {"task": "lp", "decoder": "gravity", "mass": "free"},
        {"task": "sp", "model": "dhypr"},
    ],
)
def test_predictions_give_the_runs_own_scores(settings):
    graph = signed(load_graph("tree:3,4"))
    graph = dataclasses.replace(graph, names=tuple(f"n{name}" for name in graph.names))
    spec = plain(**settings, epochs=15)
    last = Job(graph, [spec, spec.but(seed=1)]).wait()[-1]
    result = Store.default().load(last.run_id)
    table = pd.DataFrame(predictions_table(graph, result))
    assert set(table.iloc[:, 0]) <= set(graph.names)
    for part in ("val", "test"):
        name, value = score_of(table[table["part"] == part], spec.task)
        assert value == pytest.approx(getattr(result, part)[name], rel=1e-5)


def test_an_older_engines_run_has_no_predictions_and_no_exact_command(small_tree, monkeypatch):
    result = train(small_tree, plain(epochs=1))
    monkeypatch.setattr(store_module, "NUMERICS_REVISION", 1000)
    with pytest.raises(InputError, match="another version"):
        predictions_table(small_tree, result)
    assert "Another version" in repeat_of(small_tree, result).caveat


def test_a_graph_made_in_python_is_not_taken_for_the_catalogues(small_tree):
    graph = dataclasses.replace(small_tree, name="karate")
    assert "made in Python" in repeat_of(graph, train(graph, plain(epochs=1))).caveat


def assert_repeats(result, cache):
    """Gives the command."""
    repeat = repeat_of(Store.default().graph_of(result.run_id), result)
    assert repeat.caveat is None
    shutil.rmtree(cache)
    done = CliRunner().invoke(app, [*shlex.split(repeat.command)[1:], "--json"])
    printed = json.loads(done.stdout)
    [again] = [run for run in printed.get("runs", [printed]) if run["run_id"] == result.run_id]
    assert not again["cached"]
    assert (again["stack"], again["val"], again["test"]) == (result.stack, result.val, result.test)
    return repeat.command


def test_the_command_names_only_what_the_preset_would_not_give(cache):
    preset = train("karate", RunSpec(epochs=1)).spec
    spec = RunSpec(curvature=1 / 3, seed=4, epochs=5, hidden=preset.hidden, bias=False)
    assert assert_repeats(train("karate", spec), cache) == (
        "hyperlens train karate --task pdp --model hgcn --dim 2 --curvature 0.3333333333333333 "
        "--seed 4 --epochs 5 --set bias=false"
    )


def test_the_command_quotes_a_file_and_keeps_how_it_was_read(tmp_path, cache):
    for name in ("first.csv", "it's $(here); 猫.csv"):
        (path := tmp_path / name).write_text("".join(f"a{i},a{i // 2}\n" for i in range(1, 40)))
        spec = RunSpec(task="lp", decoder="fermi-dirac", epochs=4, seed=len(name))
        result = train(load_graph(path, directed=True), spec)
    assert shlex.quote(str(path)) in assert_repeats(result, cache)


@pytest.mark.parametrize("scale", ["learned", "fixed"])
def test_a_run_from_a_sweep_repeats_as_its_sweep_though_the_others_are_deleted(cache, scale):
    spec = RunSpec(epochs=5, seed=2, scale=scale)
    *others, kept = sweep("karate", spec, curvatures=[0.7, 0, 2], seeds=4).runs
    for run in others:
        Store.default().delete_run(run.run_id)
    assert assert_repeats(kept, cache).startswith("hyperlens sweep karate")


@pytest.mark.parametrize("workers", [2, 3, 16])
def test_one_worker_leaves_whole_any_stack_that_several_were_dealt(workers):
    """The command rests on this."""
    graph = load_graph("tree:4,4")
    specs = [resolve(graph, spec) for spec in sweep_specs(graph, RunSpec(), seeds=12)]
    many, one = (Dealer(graph, Capacity(CPU, count, 2**34)) for count in (workers, 1))
    stacks = [stack for wave in many.deal(specs) for stack in wave]
    assert len(stacks) > 1
    assert all(one.deal(stack) == [[stack]] for stack in stacks)


def test_a_stack_that_is_no_whole_sweep_is_spelt_out(cache):
    sweep("karate", RunSpec(epochs=5), curvatures=[0], seeds=1)
    result = sweep("karate", RunSpec(epochs=5), curvatures=[0, 1], seeds=2).runs[-1]
    assert assert_repeats(result, cache).endswith("--stack 0:1,1:0,1:1")

    shutil.rmtree(cache / "runs" / result.stack[0])
    repeat = repeat_of(load_graph("karate"), result)
    assert ("--stack" in repeat.command, "rounding may differ" in repeat.caveat) == (False, True)
    for name in result.stack[1:]:
        Store.default().delete_run(name)
    assert not list(cache.glob("stacks/*"))


def test_a_runs_sweep_is_what_differs_only_along_a_sweeps_axes(small_tree):
    spec, store = RunSpec(epochs=1), Store.default()
    runs = sweep(small_tree, spec, curvatures=[0, 1], models=["hybonet", "gcn"], seeds=2).runs
    train(small_tree, spec.but(scale="fixed", dropout=0.123))
    train(small_tree, spec.but(scale="learned"))
    train("karate", spec.but(scale="fixed"))
    found = sweep_of(small_tree, store.record(runs[2].run_id), store.runs().items)
    assert sorted(run.id for run in found) == sorted(run.run_id for run in runs)
