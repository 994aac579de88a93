"""A split of the nodes that came with the graph."""

import numpy as np
from numpy.typing import NDArray

from engine.errors import InputError
from engine.graphs.attributes import PART_NAMES
from engine.graphs.graph import Graph
from engine.tasks.splits import Part

_VAL_PER_CENT = 15


def own_split(parts: NDArray[np.uint8], random: np.random.Generator) -> NDArray[np.uint8]:
    """Without a validation part, some training nodes become one: test nodes must pick no epoch."""
    parts = parts.copy()
    if Part.VAL not in parts:
        train = np.flatnonzero(parts == Part.TRAIN)
        count = max(len(train) * _VAL_PER_CENT // 100, 1)
        parts[random.choice(train, count, replace=False)] = Part.VAL
    return parts


def check_own_split(graph: Graph, known: NDArray[np.bool_], target: str) -> None:
    if graph.split is None:
        return
    train, _, test, _ = np.bincount(graph.split[known], minlength=len(PART_NAMES))
    if train < 2 or not test:
        raise InputError(
            f"A split needs two training nodes and a test node that have a {target}; that of "
            f"{graph.name} has {train:,} and {test:,}."
        )


def own_split_remarks(graph: Graph, known: NDArray[np.bool_]) -> list[str]:
    if graph.split is None:
        return []
    if Part.VAL in graph.split[known]:
        return ["The split is the graph's own."]
    return [
        f"The split is the graph's own, with {_VAL_PER_CENT}% of its training nodes validating."
    ]
