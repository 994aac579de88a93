"""How much memory a stack will take, estimated before any is taken."""

from collections.abc import Sequence

import torch

from engine.graphs.features import input_size, is_sparse
from engine.graphs.graph import Graph
from engine.models import MODELS
from engine.spec import RunSpec
from engine.tasks import TASKS
from engine.tasks.link_loss import LinkLoss, trains_on_links

_COPIES_OF_A_WEIGHT = 7  # itself, its gradient twice, Adam's two moments, a checkpoint and a swap
_TENSORS_A_LAYER, _TENSORS_A_GATED_LAYER, _TENSORS_A_LOCAL_LAYER = 10, 6, 20
_CUDA_WORKSPACES = 2**27  # cuBLAS takes scratch space for each stream and thread that calls it.


def estimate_memory(graph: Graph, specs: Sequence[RunSpec], device: torch.device) -> int:
    """An upper estimate in bytes, for resolved specs that train as one stack."""
    spec, nodes = specs[0], graph.nodes
    edges, noisy = 2 * len(graph.edges) + nodes, bool(spec.noise or spec.gamma)
    inputs, filled = input_size(
        graph, spec.features, scaling=spec.scaling, degree=spec.degree, noisy=noisy
    )
    if not is_sparse((nodes, inputs), filled):
        filled = nodes * inputs
    output = spec.dim + spec.extra_dims
    widths = [output] if spec.model == "points" else [spec.hidden] * (spec.layers - 1) + [output]
    on_edges = _TENSORS_A_GATED_LAYER * (spec.attention or spec.model == "gat")
    on_edges += _TENSORS_A_LOCAL_LAYER * spec.local_aggregation

    weights = sum(a * b for a, b in zip([inputs, *widths], widths, strict=False))
    values = _COPIES_OF_A_WEIGHT * weights * (3 if spec.attention else 1)
    channels = sum(width + 4 * spec.heads for width in widths)
    channels += output * (spec.model == "hybonet")  # Its last layer is float64.
    values += channels * (_TENSORS_A_LAYER * nodes + on_edges * edges)
    values *= (kind := MODELS[spec.model]).copies(spec)
    values += 30 * nodes * (output + 2)  # the float64 points and their Lorentz factors
    if spec.dropout or spec.model == "hybonet":
        values += 5 * filled
    # The features are scaled as a whole table, however few of them are kept.
    table = nodes * inputs * (spec.features != "identity")
    shared = 12 * (table + filled) + 200 * edges + kind.memory(graph, spec)
    shared += LinkLoss.memory(graph, specs) * trains_on_links(spec)
    shared += _CUDA_WORKSPACES * (device.type == "cuda")
    return shared + 4 * values * len(specs) + TASKS[spec.task].memory(graph, specs, device)
