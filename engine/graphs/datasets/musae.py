"""MUSAE's Wikipedia pages, which come with their traffic and without classes."""

import json
from pathlib import Path

import numpy as np

from engine.graphs.datasets.parts import bag_of_words, whole_numbers
from engine.graphs.graph import Graph


def wikipedia_pages(name: str, *, edges: Path, words: Path, traffic: Path) -> Graph:
    visits = whole_numbers(traffic, separator=",", header=True)[:, 1]
    quintiles = np.digitize(visits, np.quantile(visits, [0.2, 0.4, 0.6, 0.8])) + 1
    words_by_page = json.loads(words.read_bytes())
    return Graph.from_edges(
        name,
        whole_numbers(edges, separator=",", header=True),
        features=bag_of_words([words_by_page[str(page)] for page in range(len(visits))]),
        labels=[f"traffic quintile {quintile}" for quintile in quintiles],
    )
