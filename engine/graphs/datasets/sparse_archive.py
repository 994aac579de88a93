"""Bojchevski and Günnemann's format: sparse matrices and names in one NumPy archive."""

from pathlib import Path

import numpy as np
from scipy import sparse

from engine.graphs.graph import Graph


def citations(name: str, *, archive: Path) -> Graph:
    with np.load(archive) as arrays:
        adjacency, words = (
            sparse.csr_array(
                tuple(arrays[f"{matrix}_{part}"] for part in ("data", "indices", "indptr")),
                shape=tuple(arrays[f"{matrix}_shape"]),
            )
            for matrix in ("adj", "attr")
        )
        # Cora-ML's topics are paths that differ in their last step only.
        topics = [path.rpartition("/")[2].replace("_", " ") for path in arrays["class_names"]]
        return Graph.from_edges(
            name,
            np.column_stack(adjacency.nonzero()),
            names=[paper.strip() for paper in arrays["node_names"]],
            features=words.toarray(),
            labels=[topics[label] for label in arrays["labels"]],
            directed=True,
        )
