from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch

from engine import InputError, RunSpec
from engine.graphs.catalogue import load_named
from engine.graphs.graph import Graph
from engine.models import MODELS
from engine.runs.planning import alike
from engine.tasks import TASKS
from engine.training.resolve import resolve
from engine.training.stack import Stack, State
from tests.helpers import CPU, assert_alike, gentle, network_of, outcome, plain, signed, trained

CELLS = [(task, model) for task in TASKS for model, kind in MODELS.items() if kind.serves(task)]


def assert_finite(network):
    network.draw_examples()
    loss, stress = network(None)
    network.zero_grad()
    loss.sum().backward()
    assert loss.isfinite().all()
    assert stress.isfinite().all()
    assert all(p.grad.isfinite().all() for p in network.parameters() if p.grad is not None)


@pytest.mark.parametrize(("task", "model"), CELLS)
def test_a_stacked_run_matches_its_solo_run(small_tree, task, model):
    small_tree = signed(small_tree) if task == "sp" else small_tree
    common = {"task": task, "model": model, "dropout": 0.2, "gradient_clip": 0.1, **gentle(model)}
    curvatures = [0.3 if model == "hybonet" else 0, 1, 10]
    specs = [plain(**common, attention=True, curvature=c) for c in curvatures]
    others = [specs[0], specs[2], specs[1].but(curvature=2)]
    if not TASKS[task].hides_edges:
        specs = [spec.but(seed=seed) for seed, spec in enumerate(specs)]
        others[1:] = [spec.but(seed=7) for spec in others[1:]]
    together = outcome(trained(small_tree, specs))
    for spec, ours in zip(specs, together, strict=True):
        assert_alike(outcome(trained(small_tree, [spec]))[0], ours, 1e-3)
    assert np.array_equal(outcome(trained(small_tree, others))[0], together[0])
    if MODELS[model].curved or not TASKS[task].hides_edges:
        assert not np.allclose(together[0], together[1], rtol=1e-3)


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize("model", MODELS)
def test_every_dim_and_curvature_is_finite_or_refused_with_the_reason(small_tree, task, model):
    graph = signed(small_tree) if task == "sp" else small_tree
    specs = [
        RunSpec(task=task, model=model, dim=dim, curvature=c, epochs=2)
        for dim in (1, 2, 16, 128)
        for c in (0, 1e-8, 1e-4, 1, 100, "learn")
    ]
    if (task, model) not in CELLS:
        for spec in specs:
            with pytest.raises(InputError, match=f"{model} serves only pdp, lp, not {task}"):
                resolve(graph, spec)
        return
    for group in alike(dict.fromkeys(resolve(graph, spec) for spec in specs)):
        stack = Stack(graph, group, CPU)
        stack.step()  # Biases start at zero, so the second step is the telling one.
        assert_finite(stack.network)


@pytest.mark.parametrize(("task", "model"), CELLS)
@pytest.mark.parametrize("factor", [0, 1e6])
@pytest.mark.parametrize("extras", [False, True])
def test_huge_and_zero_features_give_finite_gradients(small_tree, task, model, factor, extras):
    features = small_tree.features * factor
    features[::3] = 0
    graph = Graph.from_edges("loud", small_tree.edges, features=features, labels=small_tree.labels)
    graph = signed(graph) if task == "sp" else graph
    assert_finite(
        network_of(graph, task=task, model=model, attention=extras, local_aggregation=extras)
    )


@pytest.mark.parametrize("model", MODELS)
def test_each_model_fits_a_path(model):
    path = Graph.from_edges("path", [(i, i + 1) for i in range(9)])
    spec = plain(model=model, epochs=300, hidden=32, learning_rate=0.02, extra_dims=2)
    assert trained(path, [spec]).history()[0, -1, 0] < 0.02


def test_runs_in_threads_repeat_exactly_and_leave_global_state_alone(small_tree):
    specs = [plain(seed=seed, dropout=0.3) for seed in (0, 1)]
    before = torch.get_rng_state()
    alone = [trained(small_tree, [spec]).history() for spec in specs]
    with ThreadPoolExecutor(2) as pool:
        assert np.array_equal(
            alone, list(pool.map(lambda s: trained(small_tree, [s]).history(), specs))
        )
    assert torch.equal(before, torch.get_rng_state())


def test_a_nan_stays_in_its_own_run(small_tree):
    specs = [plain(seed=seed, gradient_clip=1) for seed in (0, 1)]
    clean = trained(small_tree, specs)

    def poison(stack):
        if stack.epoch == 10:
            stack.network.encoder.layers[0].linear.weight.data[0] = torch.nan

    stack = trained(small_tree, specs, before_step=poison)
    assert [entry[:2] for entry in stack.ledger()] == [(State.DIVERGED, 10), (State.DONE, 30)]
    assert np.array_equal(stack.history()[1], clean.history()[1])
    with stack.at_checkpoints() as network:
        assert network(None)[1][1, 0].item() == pytest.approx(clean.history()[0, :10, 1].min())


def test_each_run_stops_early_on_its_own_and_keeps_its_best(small_tree):
    specs = [plain(task="nr", control=True, epochs=400, patience=120, seed=s) for s in range(3)]
    stack = trained(small_tree, specs)
    assert len({last for _, last, _ in stack.ledger()}) > 1
    for (state, last, kept), history in zip(stack.ledger(), stack.history(), strict=True):
        assert (state, last) == (State.DONE, min(kept + 120, 400))
        assert kept == history[: last + 1, 1].argmin()


def test_nothing_counts_before_the_spare_dimensions_are_gone(small_tree):
    stack = trained(small_tree, [plain(extra_dims=8, epochs=300, learning_rate=0.03)])
    val, (_, _, kept) = stack.history()[0, :, 1], stack.ledger()[0]
    assert val.argmin() < stack.settled_from <= kept
    with stack.at_checkpoints() as network:
        assert network.embed(None)[0].shape == (1, 2, 40)
        assert network(None)[1][1].item() == pytest.approx(val[kept], rel=1e-5)


@pytest.mark.parametrize("c", [1e-6, 100])
def test_curvature_reads_back_exactly(small_tree, c):
    points, space = network_of(small_tree, curvature=c).embed(None)
    assert (space.curvature.item(), points.dtype) == (c, torch.float64)


def test_learned_curvature_falls_on_a_grid():
    spec = plain(curvature="learn", epochs=400, hidden=32, dim=3, learning_rate=0.02)
    assert trained(load_named("grid:8,8"), [spec]).network.curvature().curvature.item() < 0.05


def test_without_bias_or_clip_regression_is_flat_in_c(small_tree):
    def spread(**settings):
        specs = [plain(task="nr", curvature=c, **settings) for c in (0, 1, 100)]
        return np.ptp(trained(small_tree, specs).history(), axis=0).max()

    assert spread(bias=False) < 1e-6
    assert spread(bias=True) > 1e-3
    assert spread(bias=False, clip=True) > 1e-3
