"""Data sets that are published as plain text, one pair of ids a line."""

from dataclasses import fields, replace
from pathlib import Path

import numpy as np
from scipy import sparse

from engine.graphs.datasets.parts import numbered_classes, positions, whole_numbers
from engine.graphs.folds import Fold
from engine.graphs.graph import Graph


def directed(name: str, *, arcs: Path, labels: Path | None = None) -> Graph:
    """`labels` has a line for each node, in the order of their ids."""
    ids, pairs = _numbered(whole_numbers(arcs))
    classes = labels.read_text("utf-8").splitlines() if labels else None
    return Graph.from_edges(name, pairs, names=ids, labels=classes, directed=True)


def folded(name: str, *, arcs: Path, **lists: Path) -> Graph:
    """`lists` has each part of each fold, under keys such as `train_0`."""
    graph = directed(name, arcs=arcs)
    ids, parts = np.array(graph.names, dtype=np.int64), [field.name for field in fields(Fold)]
    folds = (
        Fold(*(positions(ids, whole_numbers(lists[f"{part}_{number}"])) for part in parts))
        for number in range(len(lists) // len(parts))
    )
    return replace(graph, folds=tuple(folds))


def votes(name: str, *, votes: Path) -> Graph:
    rows = whole_numbers(votes, header=True)
    ids, pairs = _numbered(rows[:, :2])
    return Graph.from_edges(name, pairs, names=ids, directed=True, signs=rows[:, 2])


def airports(name: str, *, edges: Path, labels: Path) -> Graph:
    ids, classes = whole_numbers(labels, header=True).T
    pairs = positions(ids, whole_numbers(edges))
    return Graph.from_edges(name, pairs, names=ids.tolist(), labels=numbered_classes(classes))


def hierarchy(name: str, *, closure: Path) -> Graph:
    """From each node paired with all its ancestors, keep the pairs that skip no node."""
    names, pairs = _numbered(np.loadtxt(closure, str, delimiter="\t", encoding="utf-8"))
    pairs = pairs[pairs[:, 0] != pairs[:, 1]]
    above = sparse.csr_array((np.ones(len(pairs), bool), tuple(pairs.T)), shape=(len(names),) * 2)
    direct = np.column_stack((above > above @ above).nonzero())
    root = int(above.sum(axis=1).argmin())
    return Graph.from_edges(name, direct, names=names, root=root, directed=True)


def _numbered(pairs: np.ndarray) -> tuple[list[str], np.ndarray]:
    """The ids in order, and the pairs as positions among them."""
    ids, numbers = np.unique(pairs, return_inverse=True)
    return list(map(str, ids)), numbers.reshape(pairs.shape)
