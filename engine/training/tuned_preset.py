"""Our best settings. `benchmarks/tune.py` chooses them, on validation data alone."""

import json
from importlib import resources
from typing import Any

from engine.graphs.graph import Graph
from engine.spec import RunSpec
from engine.tasks.regression import is_wide_tree

_SEARCHED = json.loads(resources.files("engine.training").joinpath("tuned.json").read_text("utf-8"))
_ENOUGH_COLUMNS = 32
_ROOM_TO_UNTANGLE = 5


def regime(graph: Graph, task: str) -> str:
    """Regression from 20 labels a depth needs far stronger regularising than from 70% of nodes."""
    return "nr-few-labels" if task == "nr" and is_wide_tree(graph) else task


def tuned_settings(graph: Graph, spec: RunSpec) -> dict[str, Any]:
    # Too few columns cannot tell nodes apart. The MLP is there to show what features alone can do.
    few = graph.features is not None and graph.features.shape[1] < _ENOUGH_COLUMNS
    settings = {
        "epochs": 800 if spec.task == "pdp" else 600,
        "features": "both" if few and spec.model != "mlp" else "given",
        "hidden": 64 if spec.dim <= 2 else max(128, spec.dim),
        "extra_dims": max(_ROOM_TO_UNTANGLE - spec.dim, 0),
        **_SEARCHED[regime(graph, spec.task)].get(spec.model, {}),
    }
    if spec.model == "points" and spec.start == "layout":
        settings |= {"extra_dims": 0, "epochs": 300}
    elif spec.model == "points":
        settings["learning_rate"] = 0.1  # From a random start, every point has far to go.
    return settings
