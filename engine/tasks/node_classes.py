"""Node classification (`nc`): predict each node's class."""

import re
from collections import Counter
from functools import lru_cache

import numpy as np
from torch import nn

from engine.errors import InputError
from engine.graphs.graph import NO_CLASS, Graph
from engine.models.encoder import Encoder
from engine.spec import RunSpec
from engine.tasks.classification import Classes, Classification
from engine.tasks.own_split import check_own_split, own_split_remarks
from engine.tasks.splits import MIN_EXAMPLES

MAX_CLASSES = 100


@lru_cache(maxsize=4)
def classes_of(graph: Graph, kind: str) -> Classes:
    """By `labels` or by `depth`. A node alone in its class, as a tree's root is, has none."""
    labels = graph.labels or [NO_CLASS] * graph.nodes
    if kind == "depth":
        labels = [f"depth {depth}" if depth > 0 else NO_CLASS for depth in graph.depths.tolist()]
    shared = [label for label, size in Counter(labels).items() if label and size > 1]
    names = tuple(sorted(shared, key=lambda name: re.sub(r"\d+", lambda n: n[0].zfill(9), name)))
    numbers = {name: number for number, name in enumerate(names)}
    return Classes(names, np.array([numbers.get(label, -1) for label in labels]), graph.split)


class NodeClassification(Classification):
    title = "Node classification"
    description = "Predict each node's class from those of some others."
    target = "class"
    settings = Classification.settings | {"classes", "labels_per_class", "label_rate"}

    @classmethod
    def classes(cls, graph: Graph, spec: RunSpec) -> Classes:
        return classes_of(graph, spec.classes)

    @classmethod
    def check(cls, graph: Graph, spec: RunSpec) -> None:
        classes, each = classes_of(graph, spec.classes), spec.labels_per_class
        if spec.classes == "labels" and graph.labels is None:
            raise InputError(
                f"{graph.name} has no labels. Give it a node table with a class column, "
                "set classes to depth, or change task."
            )
        if not 2 <= len(classes.names) <= MAX_CLASSES:
            raise InputError(
                f"{cls.title} takes from 2 to {MAX_CLASSES} classes of two nodes or more; by "
                f"{spec.classes}, {graph.name} has {len(classes.names):,}."
            )
        sizes = classes.sizes
        if spec.label_rate:
            cls.need(graph, "nodes with a class", int(sizes.sum()))
        elif not each and graph.split is not None:
            check_own_split(graph, classes.of_examples >= 0, "class")
        elif not each:
            cls.need(graph, "nodes of one class", int(sizes.max()), MIN_EXAMPLES)
        elif sizes.min() <= each:
            raise InputError(
                f"labels_per_class is {each}, and the class {classes.names[sizes.argmin()]!r:.60} "
                f"has only {sizes.min()} nodes, so none would be left to test on."
            )

    @classmethod
    def remarks(cls, graph: Graph, spec: RunSpec) -> list[str]:
        classes, remarks = classes_of(graph, spec.classes), []
        if spec.classes == "depth":
            remarks.append("A node's class is its depth.")
        if spec.label_rate:
            remarks.append(f"Only {100 * spec.label_rate:g}% of the nodes are trained on.")
        elif spec.labels_per_class:
            remarks.append(f"Only {spec.labels_per_class} nodes of each class are trained on.")
        elif graph.split is not None:
            remarks += own_split_remarks(graph, classes.of_examples >= 0)
        elif small := int((classes.sizes < MIN_EXAMPLES).sum()):
            remarks.append(f"Classes of under {MIN_EXAMPLES} nodes ({small}) are never tested on.")
        if spec.classes == "labels" and (without := int((classes.of_examples < 0).sum())):
            remarks.append(f"Nodes with no class, or alone in theirs, are left out ({without:,}).")
        return remarks

    def _head(self, encoder: Encoder, classes: int) -> nn.Module:
        return encoder.readout(classes)
