"""A drawing of a breadth-first tree without crossings, at any curvature."""

import numpy as np
import torch
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse import csgraph
from torch import Tensor

from engine.geometry.space import Space
from engine.graphs.graph import Graph


def tree_layout(graph: Graph, space: Space, edge_length: float) -> Tensor:
    """Normal coordinates `(2, nodes)`, with every tree edge of the same length.

    Each node shares a wedge among its children. Curvature makes a wedge look wider from one step
    further out, until the children ring their parent evenly as in Sarkar's construction (2011).
    In flat space the wedges only narrow.
    """
    parents, levels = _spanning_tree(graph)
    sizes = np.ones(graph.nodes)
    for level in reversed(levels[1:]):
        np.add.at(sizes, parents[level], sizes[level])
    claims = np.sqrt(sizes)

    step = float(space.scale) * edge_length
    cosh, sinh = np.cosh(step), np.sinh(step)
    forward = np.array([[cosh, sinh, 0], [sinh, cosh, 0], [0, 0, 1]])
    # Lorentz matrices, facing away from the parent.
    frames = np.tile(np.eye(3), (graph.nodes, 1, 1))
    half_wedges = np.full(graph.nodes, np.pi)
    children = np.bincount(parents[parents >= 0], minlength=graph.nodes)
    for level in levels[1:]:
        _, first, family = np.unique(parents[level], return_index=True, return_inverse=True)
        shares = claims[level] / np.bincount(family, claims[level])[family]
        before = np.cumsum(shares) - shares
        before -= before[first][family]
        wedge = half_wedges[parents[level]]
        turns = _rotations(wedge * (2 * before + shares - 1))
        frames[level] = frames[parents[level]] @ turns @ forward
        widened = 2 * np.arctan(np.exp(step) * np.tan(wedge * shares / 2))
        half_wedges[level] = np.minimum(widened, np.pi * children[level] / (children[level] + 1))
    return space.lower(torch.from_numpy(frames[:, 1:, 0].T.copy()))


def tree_depth(graph: Graph) -> int:
    """Levels below the centre in `tree_layout`."""
    return len(_spanning_tree(graph)[1]) - 1


def _spanning_tree(graph: Graph) -> tuple[NDArray[np.int32], list[NDArray[np.int64]]]:
    """Parents, and the nodes of each level by parent. Other components hang from the centre."""
    hubs = np.lexsort((-graph.degrees, graph.components))
    hubs = hubs[np.unique(graph.components[hubs], return_index=True)[1]]
    hubs = np.delete(hubs, graph.components[graph.centre]).astype(np.int32)
    ends = (np.full_like(hubs, graph.centre), hubs)
    links = sparse.csr_array((np.ones(len(hubs)), ends), shape=graph.adjacency.shape)
    depths, parents = csgraph.dijkstra(
        graph.adjacency + links, indices=graph.centre, unweighted=True, return_predecessors=True
    )
    order = np.lexsort((parents, depths))
    return parents, np.split(order, np.flatnonzero(np.diff(depths[order])) + 1)


def _rotations(angles: NDArray[np.float64]) -> NDArray[np.float64]:
    matrices = np.tile(np.eye(3), (len(angles), 1, 1))
    matrices[:, 1, 1] = matrices[:, 2, 2] = np.cos(angles)
    matrices[:, 2, 1] = np.sin(angles)
    matrices[:, 1, 2] = -np.sin(angles)
    return matrices
