"""The papers' classes and splits on their own graphs, which both presets keep."""

from typing import Any

from engine.graphs.catalogue import key_of
from engine.graphs.graph import Graph
from engine.spec import RunSpec
from engine.tasks.node_split import TRAIN_PER_DEPTH, is_wide_tree

_TRAIN_PER_CLASS = 20
_FEW_LABELS = ("cora", "citeseer", "pubmed", "cora-ml", "citeseer-directed")
_CLASSED_BY_DEPTH = ("tree", "wide-tree", "tree1111")


def protocol(graph: Graph, spec: RunSpec) -> dict[str, Any]:
    if spec.task != "nc":
        return {}
    key, chosen = key_of(graph.name), "classes" in spec.model_fields_set
    if spec.classes == "depth" or (not chosen and key in _CLASSED_BY_DEPTH):
        return {"classes": "depth", "labels_per_class": TRAIN_PER_DEPTH * is_wide_tree(graph)}
    return {"classes": "labels", "labels_per_class": _TRAIN_PER_CLASS * (key in _FEW_LABELS)}
