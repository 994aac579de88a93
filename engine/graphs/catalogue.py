"""Graphs that are known by name. A generated one takes sizes after a colon, as in `tree:3,5`."""

import csv
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from importlib import resources

import numpy as np
from scipy import sparse

from engine.errors import InputError
from engine.graphs import generators
from engine.graphs.downloads import DataFile
from engine.graphs.graph import Graph


@dataclass(frozen=True)
class Size:
    name: str
    default: int
    least: int
    most: int


@dataclass(frozen=True)
class Entry:
    title: str
    description: str
    credit: str
    build: Callable[..., Graph]
    """Takes the graph's name, then its sizes."""
    sizes: tuple[Size, ...] = ()


_HGCN_DATA = (
    "https://raw.githubusercontent.com/HazyResearch/hgcn/"
    "a526385744da25fc880f3da346e17d0fe33817f8/data/"
)
DISEASE_FILES = tuple(
    DataFile(f"disease_lp/disease_lp.{part}", f"{_HGCN_DATA}disease_lp/disease_lp.{part}", sha256)
    for part, sha256 in {
        "edges.csv": "b5b7e41bbfd28fc7f61590e5587622103ee9c3aa1b59911c74873a6f328dca07",
        "feats.npz": "b4a726b13598c036a75e1b49f08e92820553b972966ad950b8d4d5416eb339f8",
        "labels.npy": "8f2b26602764fbb785b93775d9f71194f1f36920e185af8bc5c31aea07dde858",
    }.items()
)


def _disease(name: str) -> Graph:
    edges, features, labels = (file.fetch() for file in DISEASE_FILES)
    return Graph.from_edges(
        name,
        np.loadtxt(edges, delimiter=",", dtype=np.int64),
        features=sparse.load_npz(features).toarray(),
        labels=[f"class {label:.0f}" for label in np.load(labels)],
        root=0,
    )


def _karate(name: str) -> Graph:
    import networkx

    club = networkx.karate_club_graph()
    sides = [side for _, side in club.nodes(data="club")]
    return Graph.from_edges(name, list(club.edges), labels=sides, root=0)


def _mammals(name: str) -> Graph:
    table = resources.files("engine.graphs").joinpath("data/mammals.tsv").read_text("utf-8")
    rows = list(csv.DictReader(table.splitlines(), delimiter="\t"))
    edges = [
        (node, int(parent)) for node, row in enumerate(rows) for parent in row["parents"].split()
    ]
    names, groups = ([row[column] for row in rows] for column in ("name", "group"))
    return Graph.from_edges(name, edges, names=names, labels=groups, root=0)


_MICROSCOPE = 'After "Hyperbolic Graph Neural Networks Under the Microscope"'

CATALOGUE = {
    "tree": Entry(
        "Tree",
        "A balanced tree. Its nodes multiply faster than the plane has room for.",
        _MICROSCOPE,
        lambda name, branching, depth: generators.tree(name, [branching] * depth),
        (Size("branching", 5, 2, 20), Size("depth", 4, 2, 12)),
    ),
    "grid": Entry(
        "Grid",
        "A square lattice, which is flat by nature.",
        _MICROSCOPE,
        generators.grid,
        (Size("rows", 28, 3, 300), Size("columns", 28, 3, 300)),
    ),
    "wide-tree": Entry(
        "Wide tree",
        "Many binary trees under one root, so that every depth has plenty of nodes.",
        _MICROSCOPE,
        lambda name, branches, depth: generators.tree(name, [branches] + [2] * (depth - 1)),
        (Size("branches", 100, 2, 1000), Size("depth", 4, 2, 10)),
    ),
    "karate": Entry(
        "Karate club",
        "Friendships in a club that split in two.",
        "Zachary 1977",
        _karate,
    ),
    "mammals": Entry(
        "Mammals",
        "WordNet's named kinds of mammal, each linked to the kind above it.",
        "WordNet 3.0, Princeton University (Miller 1995)",
        _mammals,
    ),
    "disease": Entry(
        "Disease",
        "A simulated outbreak: who infected whom. Downloaded on first use.",
        "Chami, Ying, Ré and Leskovec 2019",
        _disease,
    ),
}


def parse_name(name: str) -> tuple[str, tuple[int, ...]]:
    """Split `tree:3,5` into the entry's key and its checked sizes."""
    key, _, written = name.partition(":")
    if key not in CATALOGUE:
        raise InputError(f"There is no graph named {name!r}. Choose from {', '.join(CATALOGUE)}.")
    sizes = CATALOGUE[key].sizes
    if not written:
        return key, tuple(size.default for size in sizes)
    if not sizes:
        raise InputError(f"{key} has a fixed size, so {name!r} cannot be made.")
    values = written.split(",")
    if len(values) != len(sizes) or not all(v.strip().isdecimal() and len(v) < 10 for v in values):
        form = ",".join(size.name.upper() for size in sizes)
        raise InputError(f"Write the sizes as {key}:{form}, in whole numbers, not {name!r}.")
    for size, value in zip(sizes, map(int, values), strict=True):
        if not size.least <= value <= size.most:
            raise InputError(
                f"The {size.name} of {key} must be from {size.least} to {size.most}, not {value}."
            )
    return key, tuple(map(int, values))


def format_name(key: str, sizes: tuple[int, ...]) -> str:
    """Undo `parse_name`; default sizes are left out."""
    return key if parse_name(key)[1] == sizes else f"{key}:{','.join(map(str, sizes))}"


@lru_cache(maxsize=8)
def load_named(name: str) -> Graph:
    """A graph from the catalogue. Never reads `name` as a path."""
    key, sizes = parse_name(name)
    return CATALOGUE[key].build(format_name(key, sizes), *sizes)
