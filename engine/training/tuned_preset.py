"""Our best settings. `benchmarks/tune.py` chooses them, on validation data alone."""

import json
from importlib import resources
from typing import Any

from engine.graphs.graph import Graph
from engine.models.branches import highest_order
from engine.spec import RunSpec
from engine.tasks.node_split import has_few_labels
from engine.training.protocol import protocol

_SEARCHED = json.loads(resources.files("engine.training").joinpath("tuned.json").read_text("utf-8"))
_ENOUGH_COLUMNS = 32
_LIVE_BYTES = 150_000_000
"""Of D-HYPR's matrices: an epoch then takes a fraction of a second."""
_ROOM_TO_UNTANGLE = 5
_FULL_RATE_DIMS = _ROOMY_DIMS = 8
_NEAR_TREE_EDGES_A_NODE = 1.2
# The search's graphs have noise for features, so it teaches these two models to ignore them.
_READING_STRUCTURAL_FEATURES = {
    "activation": "silu", "aggregation": "mean", "layers": 3, "hidden": 16,
    "learning_rate": 0.05, "weight_decay": 1e-4, "feature_decay": 0,
}  # fmt: skip


# The inputs and the budget are the same for every model, so that twins differ in geometry alone.
_BY_REGIME: dict[str, dict[str, Any]] = {
    "lp-wide": {"epochs": 150, "scaling": "tf-idf"},
    "lp-tree": {"epochs": 250, "scaling": "standard"},
    "lp": {"epochs": 250, "scaling": "standard", "degree": "log"},
    "lp-bare": {"epochs": 200, "degree": "log"},
    "lp-directed": {"epochs": 100, "features": "identity"},
    "sp": {"epochs": 80, "features": "identity", "balance": True},
    "nc-wide": {"epochs": 150, "scaling": "length"},
    "nc-citeseer": {"epochs": 150, "scaling": "length"},
    "nc": {"epochs": 500, "scaling": "standard", "degree": "log"},
    "nc-bare": {"epochs": 200, "degree": "log"},
    "nc-depth": {"epochs": 400},
}


def regime(graph: Graph, spec: RunSpec) -> str:
    """Which search's settings suit this task on this graph."""
    task = "nc" if spec.task == "nr" else spec.task  # A target of its own is read as a class is.
    if _predicts_distance(graph, spec):
        # Regression from 20 labels a depth needs far stronger regularising than from 70% of nodes.
        return "nr-few-labels" if spec.task == "nr" and has_few_labels(graph) else spec.task
    if task == "sp" or (task == "lp" and graph.directed and graph.features is None):
        return {"sp": "sp", "lp": "lp-directed"}[task]
    if protocol(graph, spec).get("classes") == "depth":
        return "nc-depth"
    if graph.features is None or spec.features == "structural" or spec.model == "points":
        return f"{task}-bare"
    if (task, graph.name) == ("nc", "citeseer"):  # It wants fewer layers than Cora does.
        return "nc-citeseer"
    if graph.features.shape[1] >= _ENOUGH_COLUMNS:
        return f"{task}-wide"
    return "lp-tree" if task == "lp" and _is_near_tree(graph) else task


def tuned_settings(graph: Graph, spec: RunSpec) -> dict[str, Any]:
    """The searched settings, and a few rules that treat flat and curved models alike."""
    settings = (_for_distances if _predicts_distance(graph, spec) else _for_classes)(graph, spec)
    if spec.model == "dhypr":
        settings["orders"] = max(highest_order(graph, spec.but(orders=2), _LIVE_BYTES), 1)
    return settings


def _predicts_distance(graph: Graph, spec: RunSpec) -> bool:
    return spec.task == "pdp" or (spec.task == "nr" and graph.targets is None)


def _searched(graph: Graph, spec: RunSpec) -> dict[str, Any]:
    """D-HYPR is searched on directed graphs. Elsewhere it takes the settings of its layer."""
    found = _SEARCHED.get(regime(graph, spec), {})
    return found.get(spec.model) or found.get("hgcn" if spec.model == "dhypr" else "", {})


def _for_classes(graph: Graph, spec: RunSpec) -> dict[str, Any]:
    """Links, classes, signs and a graph's own targets."""
    settings = _BY_REGIME[regime(graph, spec)] | _searched(graph, spec)
    if spec.task == "lp":
        settings |= {
            "gravity_weight": int(graph.directed),
            "direction_weight": 10,
            "mass": "degree",
        }
    if spec.dim < _ROOMY_DIMS:  # Groups have to find their way round one another.
        settings |= {"epochs": 2 * settings["epochs"], "extra_dims": _ROOMY_DIMS - spec.dim}
    return settings | protocol(graph, spec)


def _is_near_tree(graph: Graph) -> bool:
    return len(graph.edges) < _NEAR_TREE_EDGES_A_NODE * graph.nodes


def _for_distances(graph: Graph, spec: RunSpec) -> dict[str, Any]:
    settings: dict[str, Any] = {"epochs": 600, "features": _features(graph, spec)}
    if spec.task == "pdp":
        # Under a plain mean a leaf is tied to its parent, and training frees the many leaves by
        # flinging a tree's few upper nodes about. Graphs with cycles do better with the smoothing.
        settings |= {
            "epochs": 800,
            "hidden": 64 if spec.dim <= 2 else max(128, spec.dim),
            "extra_dims": max(_ROOM_TO_UNTANGLE - spec.dim, 0),
            "self_weight": 16 if _is_near_tree(graph) else 1,
        }
    if spec.model == "points" and spec.start == "layout":
        settings |= {"extra_dims": 0, "epochs": 300}
    settings |= _searched(graph, spec)
    if graph.features is None and regime(graph, spec) == "nr" and spec.model in ("hgcn", "gcn"):
        settings |= _READING_STRUCTURAL_FEATURES
    # HyboNet's head predicts at most its bias, which must climb to the largest target.
    climbs = spec.task == "nr" and spec.model in ("hybonet", "hybonet-flat")
    if spec.dim > _FULL_RATE_DIMS and "learning_rate" in settings and not climbs:
        # Adam moves every coordinate alike, so a point's step grows as √dim.
        settings["learning_rate"] = round(
            settings["learning_rate"] * (_FULL_RATE_DIMS / spec.dim) ** 0.5, 5
        )
    return settings


def _features(graph: Graph, spec: RunSpec) -> str:
    if graph.features is None or spec.model == "mlp":  # The MLP shows what features alone can do.
        return "given"
    # A few columns cannot tell nodes apart. At fixed scale, a high c leaves each subtree so narrow
    # a wedge that noise alone cannot aim at it.
    few = graph.features.shape[1] < _ENOUGH_COLUMNS
    return "both" if few or (spec.task == "pdp" and spec.scale == "fixed") else "given"
