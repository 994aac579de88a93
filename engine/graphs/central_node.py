"""A root for a graph that names none."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse import csgraph


def central_node(adjacency: sparse.csr_array) -> int:
    """The node nearest to a few far-flung ones: exact on a tree, and close on other graphs."""
    components = csgraph.connected_components(adjacency, directed=False)[1]
    members = np.flatnonzero(components == np.bincount(components).argmax())
    furthest = np.zeros(len(members))
    centre = 0
    for _ in range(4):
        rim = _hops_within(adjacency, members[centre])[members].argmax()
        furthest = np.maximum(furthest, _hops_within(adjacency, members[rim])[members])
        centre = int(furthest.argmin())
    return int(members[centre])


def _hops_within(adjacency: sparse.csr_array, source: int) -> NDArray[np.int32]:
    """Hops within the source's component: depths in its search tree, by doubling the steps up."""
    above = csgraph.breadth_first_order(adjacency, source)[1]
    hops = (above >= 0).astype(np.int32)
    above[above < 0] = source
    while (further := hops[above]).any():
        hops, above = hops + further, above[above]
    return hops
