"""The microscope paper's settings, from its authors' configuration files.

`paper.csv` has a row for each cell. A blank is a setting that is off or that the file leaves out.
Layers are as the authors count them: for tasks on nodes, with the head. HyboNet's dim is the
authors' d less the time coordinate.
"""

import csv
from importlib import resources
from typing import Any

from engine.errors import InputError
from engine.graphs.catalogue import key_of
from engine.graphs.graph import Graph
from engine.spec import RunSpec
from engine.training.protocol import protocol

_TABLE = resources.files("engine.training").joinpath("paper.csv").read_text("utf-8")
ROWS = {
    (row["task"], row["graph"], row["model"], int(row["dim"])): row
    for row in csv.DictReader(_TABLE.splitlines())
}
_AS_WRITTEN = [
    "activation", "learning_rate", "weight_decay", "dropout", "gradient_clip", "heads", "margin"
]  # fmt: skip


def _sources(model: str) -> tuple[str, str]:
    """A flat twin that the authors never ran borrows its sibling's settings."""
    return model, model.removesuffix("-flat")


def dims_of(task: str, graph: str, model: str) -> list[int]:
    """Those that the preset has a setting for: the model's own, and then its sibling's."""
    return [d for own in _sources(model) for t, g, m, d in ROWS if (t, g, m) == (task, graph, own)]


def _row(graph: Graph, spec: RunSpec) -> dict[str, str] | None:
    key, models = key_of(graph.name), _sources(spec.model)
    return next(filter(None, (ROWS.get((spec.task, key, m, spec.dim)) for m in models)), None)


def paper_settings(graph: Graph, spec: RunSpec) -> dict[str, Any]:
    task, model, row = spec.task, spec.model, _row(graph, spec)
    if row is None:
        known = [f"{g} at dim {d}" for t, g, m, d in ROWS if (t, m) == (task, model)]
        others = f"It has: {', '.join(known)}. Otherwise use" if known else "Use"
        raise InputError(
            f"The paper preset has no setting for {model} on {graph.name} "
            f"({task}, dim {spec.dim}). {others} the preset 'tuned'."
        )
    through_pyg, normalised = model in ("gcn", "gat"), bool(row["normalised"])
    patient = task == "nr" and (model in ("gcn", "mlp") or (model, row["graph"]) == ("gat", "grid"))
    by_margin = row["loss"] == "margin" or (task == "lp" and not row["loss"])
    return {
        **{name: row[name] for name in _AS_WRITTEN if row[name]},
        **protocol(graph, spec),
        "layers": int(row["layers"]) - (task in ("nr", "nc")),
        "hidden": spec.dim,
        "last_activation": True,
        "schedule": "constant",
        "epochs": 20_000 if patient else 5000,
        "patience": _patience(task, row["graph"], model),
        # PyG's layers add loops and normalise, whatever adjacency they are given.
        "aggregation": "symmetric" if through_pyg else "mean" if normalised else "sum",
        "self_weight": float(through_pyg or normalised),
        "attention": bool(row["attention"]),
        "local_aggregation": bool(row["attention"]) or task in ("lp", "nc"),
        "clip": True,
        "scaling": "sum" if row["scaled"] else "none",
        "degree": "one-hot" if row["graph"] == "airport" else "none",
        "loss": "margin" if by_margin else "cross-entropy",
        "balance": row["loss"] == "balanced",
    }


def _patience(task: str, graph: str, model: str) -> int:
    if model == "hgcn" and task == "lp":
        return 200 if graph in ("disease", "tree1111") else 100
    return 100 if (model, graph) == ("hgcn", "disease-nc") else 500
