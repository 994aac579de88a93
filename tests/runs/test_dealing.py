import itertools

import pytest
import torch

from engine import RunSpec, load_graph
from engine.runs.dealing import Capacity, Dealer
from engine.runs.planning import plan_waves
from engine.runs.sweeps import sweep_specs
from engine.training.memory import estimate_memory
from engine.training.resolve import resolve
from tests.helpers import CPU

GRAPH = load_graph("tree:3,4")


def runs(settings=None, **axes):
    return [resolve(GRAPH, s) for s in sweep_specs(GRAPH, RunSpec(**settings or {}), **axes)]


def deal(specs, workers, device=CPU, room=2**33):
    waves = Dealer(GRAPH, Capacity(device, workers, room)).deal(specs)
    dealt = [spec for wave in waves for stack in wave for spec in stack]
    assert len(dealt) == len(specs)
    assert set(dealt) == set(specs)
    return waves


def stacks_of(waves):
    return list(itertools.chain(*waves))


@pytest.mark.parametrize("workers", [1, 2, 64])
@pytest.mark.parametrize("task", ["pdp", "lp"])
def test_ten_runs_are_cut_alike_for_any_number_of_workers(workers, task):
    specs = runs({"task": task, "epochs": 100_000}, curvatures=[0, 1], seeds=5)
    assert stacks_of(deal(specs, workers)) == stacks_of(plan_waves(GRAPH, specs, CPU))


@pytest.mark.parametrize("workers", [1, 2, 4, 8])
@pytest.mark.parametrize("device", ["cpu", "cuda"])
def test_each_worker_gets_an_equal_share(workers, device):
    waves = deal(runs(), workers, torch.device(device))
    assert [len(stack) for (stack,) in waves] == [40 // workers] * workers


def test_a_brief_sweep_is_not_cut():
    specs = runs({"epochs": 50})
    assert deal(specs, 16) == [[specs]]


@pytest.mark.parametrize(
    "axes", [{}, {"dims": [2, 3, 4, 8, 16]}, {"noises": [0, 0.5, 1]}, {"models": ["hgcn", "gcn"]}]
)
def test_the_first_waves_hold_every_point_of_the_curve(axes):
    specs = list(dict.fromkeys(runs(**axes)))
    first = [spec for stack in stacks_of(deal(specs, 2)[:2]) for spec in stack]
    assert {spec.but(seed=0) for spec in first} == {spec.but(seed=0) for spec in specs}


def test_stacks_and_waves_fit_in_memory():
    for wave in deal(runs(dims=[2, 3, 4]), 2, room=20_000_000):
        assert sum(estimate_memory(GRAPH, stack, CPU) for stack in wave) <= 20_000_000
