"""Where every node stands after each step of each layer, in a trained HGCN or HyboNet."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from engine.errors import InputError
from engine.geometry.functions import norm
from engine.geometry.space import Space
from engine.graphs.graph import Graph
from engine.models.encoder import Encoder
from engine.results import RunResult
from engine.runs.export import restored_network

Rows = NDArray[np.float64]
"""A row for each node."""


@dataclass(frozen=True)
class Step:
    layer: int
    """From 1."""
    name: str
    """`transform`, `aggregate` or `activate`."""
    points: Rows
    """Normal coordinates. HyboNet's activation leaves the hyperboloid, so those are of the point
    on it that has the same space coordinates."""
    values: Rows
    """What the layer itself holds: HGCN's log₀, or HyboNet's time and space."""
    linear: Rows | None = None
    """The step's linear part: HGCN's W·x, or HyboNet's W·x + b or Σⱼ Âᵢⱼ·hⱼ."""
    bias: Rows | None = None
    """HGCN's b, as one row."""
    if_flat: Rows | None = None
    """Where flat arithmetic would take the same inputs; None where there is no such step."""


@dataclass(frozen=True)
class Trace:
    curvature: float
    steps: tuple[Step, ...]
    """No activation follows the last layer, whose points are the run's."""
    weights: NDArray[np.float64]
    """Â, whose row i says how much node i hears of each node."""

    def apart(self, these: Rows, those: Rows) -> NDArray[np.float64]:
        """Each node's geodesic distance between two of its places."""
        first, second = (torch.tensor(rows.T) for rows in (these, those))
        return norm(Space(self.curvature).translate(-first, second))[0].numpy()


@torch.no_grad()
def trace_layers(graph: Graph, result: RunResult) -> Trace:
    """By listening in on the network's own forward pass."""
    spec = result.spec
    if spec.model not in _STEPS or spec.attention or spec.last_activation or spec.extra_dims:
        raise InputError(
            "Only HGCN and HyboNet can be traced, and only without attention, a last activation "
            "and spare dimensions."
        )
    network = restored_network(graph, result)
    encoder: Any = network.encoder
    passes: list[tuple[Any, Any, Tensor]] = []
    for layer in encoder.layers:
        layer.register_forward_hook(lambda *heard: passes.append(heard))
    space = network.curvature()
    encoder(space)

    steps: list[Step] = []
    for number, (layer, arguments, output) in enumerate(passes, 1):
        activated = passes[number][1][0] if number < len(passes) else None
        found = _STEPS[spec.model](encoder, layer, space, arguments, output, activated)
        steps += [Step(number, name, **_as_rows(parts)) for name, parts in found]
    weights = encoder.plan.neighbours.aggregate(torch.eye(graph.nodes, dtype=torch.float64))
    return Trace(result.curvature, tuple(steps), weights.T.numpy())


Parts = dict[str, Tensor | None]


def _hgcn_steps(
    _: Encoder, layer: Any, space: Space, arguments: Any, output: Tensor, activated: Tensor | None
) -> Iterator[tuple[str, Parts]]:
    def parts(values: Tensor, if_flat: Tensor) -> Parts:
        return {"values": values, "points": 2 * values, "if_flat": 2 * if_flat}

    inputs, flat = arguments[0], Space(0.0)
    transformed, (linear, bias) = layer.transform(*arguments), layer.weigh(inputs)
    pieces = {"linear": linear, "bias": bias}
    yield "transform", parts(transformed, layer.transform(inputs, flat)) | pieces
    yield "aggregate", parts(output, layer.aggregate(transformed, flat))
    if activated is not None:  # It acts on log₀, and is told of no space.
        yield "activate", parts(activated, activated)


def _hybonet_steps(
    encoder: Encoder,
    layer: Any,
    space: Space,
    arguments: Any,
    output: Tensor,
    activated: Tensor | None,
) -> Iterator[tuple[str, Parts]]:
    def placed(values: Tensor) -> Tensor:
        return space.lower(values[:, 1:].double())

    def parts(values: Tensor, **others: Tensor) -> Parts:
        return {"values": values, "points": placed(values), **others}

    transformed, summed = layer.transform(*arguments), encoder.plan.neighbours.aggregate
    yield "transform", parts(transformed, linear=layer.transform.linear(arguments[0]))
    points = placed(transformed)
    mean = summed(points) / summed(torch.ones_like(points))
    yield "aggregate", parts(output, linear=summed(transformed), if_flat=mean)
    if activated is not None:
        yield "activate", parts(activated)


def _as_rows(parts: Parts) -> dict[str, Any]:
    return {name: x[0].T.double().numpy() for name, x in parts.items() if x is not None}


_STEPS = {"hgcn": _hgcn_steps, "hybonet": _hybonet_steps}
