"""Sarkar's (2011) drawing of a tree at curvature −1, and what floating point makes of it.

Every edge has one length, and a node's neighbours ring it evenly. An isometry of the disk,
z ↦ (a·z + b) / (b̄·z + ā), is held as the pair (a, b); it moves the origin by 2·asinh|b|.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.analysis.stretch import distortions
from engine.graphs.graph import Graph

Reals = NDArray[np.float64]
PRECISIONS = {"float32": np.complex64, "float64": np.complex128}


@dataclass(frozen=True, eq=False)
class Drawings:
    """One for each edge length, along the first axis of every array. The root is at the origin."""

    tree: Graph
    edge_lengths: Reals
    radii: Reals
    angles: Reals
    distances: Reals
    """`(drawings, nodes, nodes)`. No coordinates enter them, so they hold at any radius."""

    def distortions(self, precision: str | None = None) -> list[float | None]:
        """The worst of each drawing: its own, or as its disk coordinates have it in `precision`.

        None where a node has been rounded onto the rim, or onto another node.
        """
        pairs = np.triu_indices(self.tree.nodes, 1)
        first, second = pairs
        found = self._rounded(precision, *pairs) if precision else self.distances[:, first, second]
        hops = self.tree.hops[pairs]
        return [
            distortions(hops, row)["worst_distortion"] if np.isfinite(row).all() else None
            for row in found
        ]

    def _rounded(self, precision: str, first: NDArray[np.intp], second: NDArray[np.intp]) -> Reals:
        points = (np.tanh(self.radii / 2) * np.exp(1j * self.angles)).astype(PRECISIONS[precision])
        gaps = np.maximum(1 - (points.real**2 + points.imag**2), 0)
        apart = np.abs(points[:, first] - points[:, second])
        with np.errstate(divide="ignore", invalid="ignore"):
            return 2 * np.arcsinh(apart / np.sqrt(gaps[:, first] * gaps[:, second]), dtype=float)


def sarkar(tree: Graph, edge_lengths: Reals) -> Drawings:
    """For a small tree whose nodes are numbered from the root, each after its parent."""
    parents = np.zeros(tree.nodes, int)
    parents[tree.edges[:, 1]] = tree.edges[:, 0]
    degrees = tree.degrees
    # [u, v] is v as u sees it. Going by the path between them, no step undoes another, so no
    # large numbers are subtracted, as they would be in going by the root.
    a = np.ones((tree.nodes, tree.nodes, len(edge_lengths)), complex)
    b = np.zeros_like(a)
    for node in range(1, tree.nodes):
        parent = parents[node]
        place = np.count_nonzero(parents[1 : node + 1] == parent)
        half_turn = np.exp(1j * np.pi * (place / degrees[parent] - 0.5))
        step_a, step_b = (half_turn * f(edge_lengths / 2) for f in (np.cosh, np.sinh))
        a[:node, node] = a[:node, parent] * step_a + b[:node, parent] * step_b.conj()
        b[:node, node] = a[:node, parent] * step_b + b[:node, parent] * step_a.conj()
        a[node, :node], b[node, :node] = a[:node, node].conj(), -b[:node, node]
    distances = 2 * np.arcsinh(np.abs(b)).transpose(2, 0, 1)
    return Drawings(tree, edge_lengths, distances[:, 0], np.angle(a[0] * b[0]).T, distances)
