"""What a GPU asks of the code, checked without one."""

from dataclasses import replace

import numpy as np
import pytest
import torch

from engine.models import MODELS
from engine.training import optimiser, stack
from engine.training.observer import Observer
from engine.training.resolve import resolve
from tests.helpers import plain, signed, trained
from tests.training.fake_cuda import CUDA, FakeCuda, MisplacedError
from tests.training.test_stack import CELLS

EXTRAS = {
    "attention": True, "local_aggregation": True, "clip": True, "gradient_clip": 1,
    "extra_dims": 1, "curvature": "learn", "layers": 1,
}  # fmt: skip
VARIANTS = [
    {"model": "hgcn", "dropout": 0.2, "layers": 2, "curvature": 1, "attention": False},
    {"model": "hgcn", "sources": 8},
    {"model": "hybonet", "features": "identity", "dropout": 0.2},
    {"model": "hybonet", "bag_of_words": True, "dropout": 0.2},
    {"model": "gcn", "bag_of_words": True},
    {"model": "dhypr", "task": "lp", "directed": True, "fusion": "mobius", "layers": 2},
    {"model": "gcn", "task": "nc", "directed": True, "gravity_weight": 1, "loss": "margin"},
    {"model": "hybonet", "task": "lp", "loss": "margin"},
]


def fake_gpu(monkeypatch):
    fake, generator, adam = FakeCuda(), torch.Generator, optimiser.adam

    def fused_adam(*args, **settings):
        """It asks C++ where its tensors are, which the stand-in cannot answer for."""
        assert all(t.is_cuda for tensors in (*args, [settings["lr"]]) for t in tensors)
        with torch._C.DisableTorchFunction(), torch._C._DisableTorchDispatch():
            adam(*args, **settings)

    monkeypatch.setattr(torch, "Generator", lambda device=None: generator())
    monkeypatch.setattr(stack, "Captured", lambda generators: fake.capture)
    monkeypatch.setattr(optimiser, "adam", fused_adam)
    return fake


@pytest.mark.parametrize("case", [{"task": t, "model": m} for t, m in CELLS] + VARIANTS, ids=str)
def test_a_step_stays_on_the_device_and_gives_the_cpus_numbers(monkeypatch, small_tree, case):
    graph, settings = small_tree, EXTRAS | case
    if settings.pop("directed", False) or settings.get("task") == "sp":
        graph = signed(graph)
    if settings.pop("bag_of_words", False):
        graph = replace(graph, features=np.eye(graph.nodes, 300, dtype=np.float32))
    if not MODELS[case["model"]].curved:
        settings["curvature"] = 0
    specs = [resolve(graph, plain(epochs=1, **settings))] * 2
    on_cpu = trained(graph, specs).history()[1]
    with fake_gpu(monkeypatch) as gpu:
        on_device = stack.Stack(graph, specs, CUDA)
        assert all(parameter.is_cuda for parameter in on_device.network.parameters())
        observer = Observer(graph, on_device)
        assert observer.snapshots([1])
        with gpu.stepping():
            on_device.step()
            on_device.step()
        history = observer.outcomes([1])[1]["history"]
    np.testing.assert_allclose(history, on_cpu, rtol=1e-3)


@pytest.mark.parametrize(
    ("slip", "message"),
    [
        (lambda x: x.sum().item(), "waits"),
        (lambda x: x.cpu(), "waits"),
        (lambda x: x[x > 0], "waits"),
        (lambda x: x.nonzero(), "waits"),
        (lambda x: 1 if x[0] else 0, "waits"),
        (lambda x: x.numpy(), "numpy"),
        (lambda x: x + torch.ones(3), "mixes"),
        (lambda x: x[[0, 1]], "from the host"),
        (lambda x: torch.tensor([1.0], device=x.device), "from the host"),
    ],
)
def test_the_stand_in_notices_slips(slip, message):
    with FakeCuda() as gpu:
        x = torch.ones(3, device=CUDA)
        with pytest.raises(MisplacedError, match=message), gpu.stepping():
            gpu.capture(lambda: slip(x))
