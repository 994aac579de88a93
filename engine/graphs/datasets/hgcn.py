"""The files published with HGCN."""

from pathlib import Path

import numpy as np
from scipy import sparse

from engine.graphs.datasets.parts import neighbour_pairs, numbered_classes, positions, whole_numbers
from engine.graphs.datasets.pickles import unpickle
from engine.graphs.graph import Graph

_NO_CODE = r"\N"
_POPULATION_COLUMN = 4
_POPULATION_CUTS = (7 / 7, 8 / 7, 9 / 7)  # The column holds log₁₀(people) / 7.
_POPULATIONS = (
    "under 10 million people",
    "10 to 100 million people",
    "100 million to 1 billion people",
    "over 1 billion people",
)


def disease(name: str, *, edges: Path, labels: Path, features: Path | None = None) -> Graph:
    return Graph.from_edges(
        name,
        whole_numbers(edges, separator=","),
        features=sparse.load_npz(features).toarray() if features else None,
        labels=numbered_classes(np.load(labels)),
        root=0,
    )


def airport(name: str, *, network: Path, table: Path) -> Graph:
    """The country's population is the label, and so never a feature."""
    state = unpickle(network).state
    ids = list(state["_node"])
    columns = np.array([node["feat"] for node in state["_node"].values()])
    sizes = np.digitize(columns[:, _POPULATION_COLUMN], _POPULATION_CUTS)
    names = _airport_names(table)
    return Graph.from_edges(
        name,
        positions(ids, neighbour_pairs(state["_adj"])),
        names=[names[airport] for airport in ids],
        features=columns[:, :_POPULATION_COLUMN],
        labels=[_POPULATIONS[size] for size in sizes],
    )


def _airport_names(table: Path) -> dict[int, str]:
    """By OpenFlights id. Names repeat, so each gets its IATA code, or else its ICAO code."""
    # A pickled DataFrame keeps its columns in one block for each type.
    _, (_, integers, texts), *_ = unpickle(table).state["_data"].state
    names, _, _, iata_codes, icao_codes, *_ = texts
    return {
        airport: f"{name} ({icao if iata == _NO_CODE else iata})"
        for airport, name, iata, icao in zip(
            integers[0], names, iata_codes, icao_codes, strict=True
        )
    }
