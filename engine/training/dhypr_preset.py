"""D-HYPR's settings, from its authors' scripts. Those are for dim 32, and serve every dim here."""

from typing import Any, NamedTuple

from engine.errors import InputError
from engine.graphs.graph import Graph
from engine.spec import RunSpec
from engine.training.protocol import protocol


class Row(NamedTuple):
    learning_rate: float
    dropout: float
    weight_decay: float
    gravity_falloff: float = 1
    gravity_weight: float = 0
    orders: int = 2


ROWS = {
    ("lp", "air", "dhypr"): Row(0.001, 0.05, 0.001, 5, 0.1),
    ("lp", "blog", "dhypr"): Row(0.01, 0, 0, 5, 10),
    ("lp", "cora-directed", "dhypr"): Row(0.001, 0.05, 0.001, 1, 1),
    ("lp", "survey", "dhypr"): Row(0.001, 0.05, 0.001, 1, 0.5),
    ("lp", "dblp", "dhypr"): Row(0.001, 0.05, 0.001, 1, 1, orders=1),
    ("nc", "cora-ml", "dhypr"): Row(0.01, 0.05, 0.001, 1.75, 5),
    ("nc", "citeseer-directed", "dhypr"): Row(0.01, 0.05, 0.001, 0.5, 5),
    ("sp", "wiki", "dhypr"): Row(0.1, 0.05, 0.001, 5, 0.5),
}
BASELINES = {
    ("lp", "cora-directed", "gcn"): Row(0.01, 0.05, 0),
    ("lp", "cora-directed", "hgcn"): Row(0.01, 0.05, 0.001),
}
_AS_A_REGULARISER = 0.5


def dhypr_settings(graph: Graph, spec: RunSpec) -> dict[str, Any]:
    row = (ROWS | BASELINES).get((spec.task, graph.name, spec.model))
    if row is None:
        known = ", ".join(f"{task} on {name}" for task, name, _ in ROWS)
        raise InputError(
            f"The paper preset has no setting for dhypr on {graph.name} ({spec.task}). "
            f"It has: {known}. Otherwise use the preset 'tuned'."
        )
    on_links = 1 if spec.task == "lp" else _AS_A_REGULARISER
    return {
        **row._asdict(),
        **protocol(graph, spec),
        "fermi_dirac_weight": on_links,
        "gravity_weight": on_links * row.gravity_weight,
        "mass": "positive",
        "features": "given" if spec.task == "nc" else "identity",
        "scaling": "sum",
        "layers": 2,
        "hidden": 64,
        "activation": "relu",
        "last_activation": True,
        "fusion": "mobius",
        "clip": True,
        "schedule": "constant",
        "epochs": 500,
        "patience": 100 if spec.task == "lp" else 50,
    }
