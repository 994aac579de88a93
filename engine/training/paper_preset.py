"""The microscope paper's settings, from its authors' configuration files."""

from typing import Any, NamedTuple

from engine.errors import InputError
from engine.spec import RunSpec


class Row(NamedTuple):
    layers: int
    """As the authors count them: for node regression, with the head."""
    activation: str
    learning_rate: float
    weight_decay: float
    dropout: float = 0.0
    normalised: bool = False
    attention: bool = False


# (task, graph, model, dim). HyboNet's dim is the authors' d less the time coordinate.
ROWS = {
    ("pdp", "tree", "hybonet", 2): Row(3, "relu", 0.01, 5e-4),
    ("pdp", "tree", "hgcn", 3): Row(6, "tanh", 0.02, 5e-4),
    ("pdp", "tree", "gcn", 3): Row(3, "tanh", 0.05, 5e-4),
    ("pdp", "tree", "gat", 3): Row(5, "tanh", 0.005, 1e-4),
    ("pdp", "tree", "hybonet-flat", 3): Row(2, "tanh", 0.02, 5e-4, attention=True),
    ("pdp", "grid", "hybonet", 2): Row(5, "leaky-relu", 0.02, 5e-4),
    ("pdp", "grid", "hgcn", 3): Row(5, "leaky-relu", 0.05, 5e-4),
    ("pdp", "grid", "gcn", 3): Row(6, "tanh", 0.01, 1e-4),
    ("pdp", "grid", "gat", 3): Row(5, "tanh", 0.05, 1e-4),
    ("pdp", "grid", "hybonet-flat", 3): Row(6, "tanh", 0.005, 1e-4),
    ("pdp", "tree", "hybonet", 127): Row(2, "relu", 0.02, 0),
    ("pdp", "tree", "hgcn", 128): Row(5, "leaky-relu", 0.001, 0, attention=True),
    ("pdp", "tree", "gcn", 128): Row(2, "leaky-relu", 0.01, 0),
    ("pdp", "grid", "hybonet", 127): Row(3, "tanh", 0.02, 0, attention=True),
    ("pdp", "grid", "hgcn", 128): Row(3, "leaky-relu", 0.01, 0, attention=True),
    ("pdp", "grid", "gcn", 128): Row(2, "relu", 0.02, 0),
    ("nr", "wide-tree", "hybonet", 2): Row(4, "none", 0.1, 0.01, normalised=True),
    ("nr", "wide-tree", "hgcn", 3): Row(8, "tanh", 0.05, 0.01),
    ("nr", "wide-tree", "gcn", 3): Row(10, "relu", 0.1, 0.01),
    ("nr", "wide-tree", "gat", 3): Row(3, "leaky-relu", 0.01, 0.01),
    ("nr", "wide-tree", "mlp", 3): Row(6, "none", 0.1, 0, 0.8),
    ("nr", "wide-tree", "hybonet", 31): Row(4, "leaky-relu", 0.1, 0.01, 0, True, attention=True),
    ("nr", "wide-tree", "hgcn", 128): Row(4, "relu", 0.02, 0.01, 0.4, normalised=True),
    ("nr", "wide-tree", "gcn", 16): Row(8, "relu", 0.1, 0.01),
    ("nr", "wide-tree", "gat", 16): Row(6, "relu", 0.05, 0.01),
    ("nr", "grid", "hybonet", 2): Row(4, "leaky-relu", 0.05, 0, 0.2, normalised=True),
    ("nr", "grid", "hgcn", 3): Row(6, "tanh", 0.05, 0.01, normalised=True),
    ("nr", "grid", "gcn", 3): Row(6, "tanh", 0.01, 0, normalised=True),
    ("nr", "grid", "gat", 3): Row(6, "none", 0.05, 1e-3),
    ("nr", "grid", "hybonet", 127): Row(4, "leaky-relu", 0.05, 0, 0.2, True, attention=True),
    ("nr", "grid", "hgcn", 64): Row(10, "leaky-relu", 0.01, 1e-4, normalised=True),
    ("nr", "grid", "gcn", 128): Row(6, "tanh", 0.005, 1e-3),
}


def paper_row(graph_name: str, spec: RunSpec) -> Row | None:
    return ROWS.get((spec.task, graph_name.partition(":")[0], spec.model, spec.dim))


def paper_settings(graph_name: str, spec: RunSpec) -> dict[str, Any]:
    task, model, row = spec.task, spec.model, paper_row(graph_name, spec)
    if row is None:
        known = [f"{g} at dim {d}" for t, g, m, d in ROWS if (t, m) == (task, model)]
        others = f"It has: {', '.join(known)}. Otherwise use" if known else "Use"
        raise InputError(
            f"The paper preset has no setting for {model} on {graph_name} "
            f"({task}, dim {spec.dim}). {others} the preset 'tuned'."
        )
    regression, through_pyg = task == "nr", model in ("gcn", "gat")
    patient = regression and (model in ("gcn", "mlp") or (model == "gat" and "grid" in graph_name))
    return {
        "layers": row.layers - regression,
        "hidden": spec.dim,
        "activation": row.activation,
        "last_activation": True,
        "learning_rate": row.learning_rate,
        "schedule": "constant",
        "weight_decay": row.weight_decay,
        "dropout": row.dropout,
        "gradient_clip": 1.0 if regression and model == "hybonet" else 0.0,
        "epochs": 20_000 if patient else 5000,
        "patience": 500,
        # PyG's layers add loops and normalise, whatever adjacency they are given.
        "aggregation": "symmetric" if through_pyg else "mean" if row.normalised else "sum",
        "self_weight": float(through_pyg or row.normalised),
        "attention": row.attention,
        "local_aggregation": row.attention,
        "clip": True,
    }
