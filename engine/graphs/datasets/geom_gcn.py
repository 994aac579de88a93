"""Geom-GCN's tables: one of arcs, and one of each node's words and class."""

from pathlib import Path

import numpy as np

from engine.graphs.datasets.parts import bag_of_words, numbered_classes, whole_numbers
from engine.graphs.graph import Graph


def web_pages(name: str, *, arcs: Path, nodes: Path) -> Graph:
    """WebKB's words are a 0 or 1 for each column."""
    words, labels = _node_table(nodes)
    return _graph(name, arcs, np.array(words), labels)


def actors(name: str, *, arcs: Path, nodes: Path) -> Graph:
    """Actor's words are the numbers of their columns."""
    words, labels = _node_table(nodes)
    return _graph(name, arcs, bag_of_words(words), labels)


def _node_table(path: Path) -> tuple[list[list[int]], list[str]]:
    rows = [line.split("\t") for line in path.read_text("utf-8").splitlines()[1:]]
    rows.sort(key=lambda row: int(row[0]))
    words = [list(map(int, row[1].split(","))) for row in rows]
    return words, numbered_classes(int(row[2]) for row in rows)


def _graph(name: str, arcs: Path, features: np.ndarray, labels: list[str]) -> Graph:
    pairs = whole_numbers(arcs, header=True)
    return Graph.from_edges(name, pairs, features=features, labels=labels, directed=True)
