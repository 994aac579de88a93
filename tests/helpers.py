from dataclasses import replace

import numpy as np
import torch

from engine.spec import RunSpec
from engine.training.network import Network
from engine.training.resolve import resolve
from engine.training.stack import Stack

CPU = torch.device("cpu")

# Settings that a test can rely on, whatever the tuned preset becomes.
PLAIN = {
    "layers": 2, "hidden": 8, "activation": "tanh", "aggregation": "mean", "self_weight": 1,
    "dropout": 0, "weight_decay": 0, "feature_decay": 0, "gradient_clip": 0, "extra_dims": 0,
    "learning_rate": 0.01, "epochs": 30, "scaling": "none", "degree": "none",
    "loss": "cross-entropy",
}  # fmt: skip


def plain(**settings):
    return RunSpec(**PLAIN | settings)


def gentle(model):
    """Twenty steps to compare runs over.

    HyboNet with attention is chaotic at usual rates: a change in the last bits of its weights grows
    to several per cent in that time.
    """
    return {"epochs": 20} | ({"learning_rate": 3e-4, "dim": 6} if model == "hybonet" else {})


def network_of(graph, **settings):
    """One run, with biases that are not zero so that they are tested too."""
    network = Network(graph, [resolve(graph, plain(**settings))], CPU)
    generator = torch.Generator().manual_seed(1)
    for name, parameter in network.encoder.named_parameters():
        if name.endswith(".bias"):
            parameter.data = 0.1 * torch.randn(parameter.shape, generator=generator)
    return network


def trained(graph, specs, device=CPU, before_step=lambda stack: None):
    stack = Stack(graph, [resolve(graph, spec) for spec in specs], device)
    while not stack.exhausted:
        before_step(stack)
        stack.step()
    return stack


def signed(graph):
    """With every edge an arc, and every third one negative."""
    signs = np.where(np.arange(len(graph.edges)) % 3, 1, -1).astype(np.int8)
    return replace(graph, arcs=graph.edges, signs=signs)


def outcome(stack):
    """For each run, its stress by epoch; where the score moves in jumps, its last points."""
    if stack.network.task.watched == "stress":
        return stack.history()
    with stack.evaluating() as network:
        points = network.embed(None)[0].cpu().numpy()
    # No distance feels a flat network's last bias, so Adam moves it by rounding errors alone.
    return points - points.mean(axis=-1, keepdims=True)


def assert_alike(ours, theirs, share):
    """Coordinates pass through zero, so theirs are compared with the largest."""
    slack = share * np.abs(theirs).max() * (theirs.min() < 0)
    np.testing.assert_allclose(ours, theirs, rtol=share, atol=slack)


def random_points(*shape, seed=0, spread=1.0):
    generator = torch.Generator().manual_seed(seed)
    return spread * torch.randn(*shape, dtype=torch.float64, generator=generator)
