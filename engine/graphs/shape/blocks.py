"""Biconnected blocks: the pieces of a graph that the loss of no single node would split.

Shortest paths between a block's nodes stay inside it, and a graph's δ is its blocks' greatest.
"""

import numpy as np
from numpy.typing import NDArray

from engine.graphs.shape.kernels import kernel
from engine.graphs.shape.searches import Links, Nodes


class Blocks:
    """Each block hangs by its *gate*, its node nearest to the root of the component.

    A node may be the gate of many blocks, but is an *inner* node of one at most.
    """

    def __init__(self, links: Links) -> None:
        self._links, self._degrees = links, links.degrees
        self._block_of = np.full(links.nodes, -1, np.int32)
        gates = np.empty(links.nodes, np.uint32)
        self._gates = gates[: _split(links.starts, links.targets, self._block_of, gates)]
        roots = np.flatnonzero(self._block_of < 0)
        # In this order a node is followed by its siblings, whose searches share the most steps.
        depths, order = links.search(roots)
        self._inner = order[np.argsort(self._block_of[order], kind="stable")][len(roots) :]
        counts = np.bincount(self._block_of[self._inner])
        self._ends = np.cumsum(counts)
        self._places = np.zeros(links.nodes, np.uint32)
        self._places[self._inner] = np.arange(len(self._inner)) - np.repeat(
            self._ends - counts, counts
        )

        self.sizes = counts + 1
        gate_reach = depths[self._inner[self._ends - 1]] - depths[self._gates]
        self.diameter_bounds = np.minimum(2 * gate_reach, self.sizes // 2)
        """Two nodes are joined through the gate, and also lie on a common cycle."""

    def cut_out(self, block: int) -> tuple[Links, Nodes]:
        """The block as a graph, and the number that each of its nodes has in the whole."""
        end = self._ends[block]
        members = np.append(self._inner[end - self.sizes[block] + 1 : end], self._gates[block])
        whole = self._links
        starts = np.zeros(len(members) + 1, np.uint32)
        targets = np.empty(int(self._degrees[members[:-1]].sum()) + len(members), np.uint32)
        _cut_out(
            whole.starts, whole.targets, members, self._block_of, self._places, starts, targets
        )
        return Links(starts, targets[: starts[-1]]), members


@kernel
def _split(starts: Nodes, targets: Nodes, block_of: NDArray[np.int32], gates: Nodes) -> int:
    """Fill in each node's block (a root has none) and each block's gate, and count the blocks.

    Hopcroft and Tarjan's depth-first search (1973), with the path kept in an array.
    """
    nodes = len(starts) - 1
    path, waiting = np.empty(nodes, np.uint32), np.empty(nodes, np.uint32)
    found_at, climbs_to = np.zeros(nodes, np.int32), np.zeros(nodes, np.int32)
    next_link = starts.copy()
    clock = block_count = waiting_count = 0
    for root in range(nodes):
        if found_at[root]:
            continue
        clock += 1
        found_at[root] = clock
        path[0], depth = root, 0
        while depth >= 0:
            node = path[depth]
            if next_link[node] < starts[node + 1]:
                other = targets[next_link[node]]
                next_link[node] += 1
                if found_at[other]:
                    climbs_to[node] = min(climbs_to[node], found_at[other])
                else:
                    clock, depth = clock + 1, depth + 1
                    found_at[other] = climbs_to[other] = clock
                    path[depth] = waiting[waiting_count] = other
                    waiting_count += 1
                continue
            depth -= 1
            if depth < 0:
                break
            parent = path[depth]
            climbs_to[parent] = min(climbs_to[parent], climbs_to[node])
            if climbs_to[node] >= found_at[parent]:
                while block_of[node] < 0:
                    waiting_count -= 1
                    block_of[waiting[waiting_count]] = block_count
                gates[block_count] = parent
                block_count += 1
    return block_count


@kernel
def _cut_out(
    starts: Nodes,
    targets: Nodes,
    members: Nodes,
    block_of: NDArray[np.int32],
    places: Nodes,
    new_starts: Nodes,
    new_targets: Nodes,
) -> None:
    """The gate comes last, and its own links are never read: it may serve thousands of blocks."""
    gate = len(members) - 1
    beside_gate = np.zeros(gate, np.bool_)
    count = 0
    for place, node in enumerate(members[:gate]):
        for other in targets[starts[node] : starts[node + 1]]:
            if other == members[gate]:
                new_targets[count], beside_gate[place] = gate, True
                count += 1
            elif block_of[other] == block_of[node]:
                new_targets[count] = places[other]
                count += 1
        new_starts[place + 1] = count
    for place in range(gate):
        if beside_gate[place]:
            new_targets[count] = place
            count += 1
    new_starts[gate + 1] = count
