"""What a verdict compares, given the settings that the user has fixed."""

import numpy as np
from numpy.typing import NDArray

from engine.errors import InputError
from engine.graphs.graph import Graph
from engine.models import MODELS
from engine.spec import RunSpec
from engine.tasks.node_classes import classes_of
from engine.tasks.node_split import targets_of
from engine.tasks.splits import Part
from engine.training.resolve import USUAL_SOURCES, resolve

SEEDS, MORE_SEEDS = (3, 5), (10, 20)
_DIMS = (2, 16)
_CURVATURES, _RATE_FACTORS = (1.0, 0.1, 0.01, 10.0), (1.0, 0.5, 2.0, 0.25)
_QUICK_DISTANCES = {"sources": USUAL_SOURCES, "hidden": 64}
_POINTS_UP_TO_DIM = 3
"""Free points are quickest. In more dimensions they overfit a sample, and flat ones more so."""
_FEWEST_OWN_TEST_NODES = 30


def check_question(graph: Graph, spec: RunSpec) -> None:
    """Refuse now what the first comparison would refuse later."""
    if not MODELS[spec.model].curved or spec.curvature in (0, "learn"):
        raise InputError(
            "A verdict sets a hyperbolic model against its flat twin, so it needs a curved model, "
            "and a curvature above 0 or none at all."
        )
    first = at_each_dim(spec)[0].but(seed=spec.seed + max(SEEDS + MORE_SEEDS))
    for entrant in (first, first.but(curvature=0), first.but(model="mlp")):
        resolve(graph, entrant)
    tested = own_test_nodes(graph, first)
    if tested is not None and tested.sum() < _FEWEST_OWN_TEST_NODES:
        raise InputError(
            f"A verdict on a graph's own split needs {_FEWEST_OWN_TEST_NODES} test nodes, and "
            f"{graph.name} has {tested.sum()}. Read it without its split column."
        )


def at_each_dim(spec: RunSpec) -> list[RunSpec]:
    given = spec.model_dump(exclude_unset=True)
    quick = spec.task == "pdp" and spec.preset == "tuned"

    def at(dim: int) -> RunSpec:
        model = "points" if quick and dim <= _POINTS_UP_TO_DIM else spec.model
        return RunSpec(**(_QUICK_DISTANCES if quick else {}) | {"model": model, "dim": dim} | given)

    return [at(dim) for dim in ([spec.dim] if "dim" in given else _DIMS)]


def tries_of(graph: Graph, spec: RunSpec) -> list[RunSpec]:
    """The hyperbolic model's, then as many of the twin's, which has no c to choose."""
    curvatures = [spec.curvature] if "curvature" in spec.model_fields_set else _CURVATURES
    flat = spec.but(curvature=0)
    rates = [resolve(graph, flat).learning_rate * factor for factor in _RATE_FACTORS]
    curved = [spec.but(curvature=curvature) for curvature in curvatures]
    return curved + [flat.but(learning_rate=rate) for rate in rates[: len(curved)]]


def own_test_nodes(graph: Graph, spec: RunSpec) -> NDArray[np.bool_] | None:
    """None unless every seed is tested on the graph's own test nodes."""
    if graph.split is None or spec.task not in ("nr", "nc"):
        return None
    if spec.task == "nr":
        return (graph.split == Part.TEST) & targets_of(graph)[1]
    spec = resolve(graph, spec)
    known = classes_of(graph, spec.classes).of_examples >= 0
    return None if spec.label_rate or spec.labels_per_class else (graph.split == Part.TEST) & known
