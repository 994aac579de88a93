"""The widest gap in one block, after Borassi, Coudert, Crescenzi and Marino (2015).

Some best quadruple is two *far-apart* pairs: no neighbour of either end is further from the other
end. Such pairs are taken longest first, each against the ends of those taken before it. A gap is at
most the shorter pair's length, so the search ends when the length falls to the widest gap found.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from engine.graphs.shape.kernels import WORD, kernel, lowest_bit
from engine.graphs.shape.quadruples import Quadruple
from engine.graphs.shape.searches import Links, Nodes, Table

_STEPS_A_CALL = 30_000_000
_ROWS_SAMPLED = 128
"""To choose a central node. Any node would be right, but a central one rules out the most."""


def table_bytes(nodes: int, diameter_bound: int) -> int:
    return nodes**2 * np.min_scalar_type(diameter_bound).itemsize


def narrow(block: Links, diameter_bound: int, to_beat: int) -> Iterator[tuple[Quadruple, int]]:
    """Yield, many times a second, the best quadruple so far and a limit on any wider gap.

    The quadruple has no nodes until one exceeds `to_beat`. At the end the limit is its gap.
    """
    best = Quadruple(to_beat, ())
    table = np.empty((block.nodes, block.nodes), np.min_scalar_type(diameter_bound))
    for first in range(0, block.nodes, WORD):
        block.search_together(np.arange(first, min(first + WORD, block.nodes)), table)
        yield best, diameter_bound

    eccentricities = table.max(axis=1)
    from_centre = table[table[:: block.nodes // _ROWS_SAMPLED + 1].sum(axis=0).argmin()]
    reach = np.zeros_like(eccentricities)
    record = np.array([to_beat, 0, 0, 0, 0])
    for length in range(int(eccentricities.max()), to_beat, -1):
        cursor = 0
        while cursor < table.size and best.gap < length:
            cursor = _take_pairs(
                block.starts, block.targets, table, eccentricities, from_centre, reach, record,
                length, cursor, _STEPS_A_CALL,
            )  # fmt: skip
            if record[0] > best.gap:
                best = Quadruple(int(record[0]), tuple(record[1:].tolist()))
            yield best, length
    yield best, best.gap


@kernel
def _take_pairs(
    starts: Nodes,
    targets: Nodes,
    table: Table,
    eccentricities: Table,
    from_centre: Table,
    reach: Table,
    record: NDArray[np.int64],
    length: int,
    cursor: int,
    most_steps: int,
) -> int:
    """Take far-apart pairs of one length from a cell of the table on, and say where to resume.

    `reach` holds the longest pair taken at each node; `record`, the widest gap and its four nodes.
    """
    nodes, steps = len(table), 0
    marks = np.zeros(nodes + -nodes % 8, np.uint8)
    ends, candidates = np.empty(nodes, np.uint32), np.empty(nodes, np.uint32)
    for a in range(cursor // nodes, nodes):
        if eccentricities[a] < length:
            continue
        from_a = table[a]
        for node in range(nodes):
            marks[node] = (from_a[node] == from_a.dtype.type(length)) & (node > a)
        steps += nodes
        for b in _marked(marks, ends):
            cell, from_b = a * nodes + b, table[b]
            if cell < cursor:
                continue
            if _dead_end(starts, targets, b, from_a) and _dead_end(starts, targets, a, from_b):
                _mark_candidates(from_a, from_b, reach, length, record[0] + 1, marks)
                others = _marked(marks, candidates)
                steps += nodes + _try_against(table, a, b, others, from_centre, record)
                reach[a], reach[b] = max(reach[a], length), max(reach[b], length)
            steps += 1
            if steps > most_steps or record[0] >= length:
                return cell + 1
    return table.size


@kernel
def _dead_end(starts: Nodes, targets: Nodes, node: int, hops: Table) -> bool:
    for link in range(starts[node], starts[node + 1]):  # noqa: SIM110 (numba has no all())
        if hops[targets[link]] > hops[node]:
            return False
    return True


@kernel
def _mark_candidates(
    from_a: Table, from_b: Table, reach: Table, length: int, goal: int, marks: NDArray[np.uint8]
) -> None:
    """Mark each c that could be in a quadruple with (a, b) whose gap reaches the `goal`.

    By the triangle inequality, gap ≤ ab − |ac − bc| and 2·gap ≤ ab + 2·cd − (ac + bc). Sums stay
    in the table's type, so that one instruction serves 32 nodes; one that wraps round can only
    mark a node too many.
    """
    small = from_a.dtype.type
    slack, toll = small(length - goal), small(2 * goal - length + 1)
    for c in range(len(from_a)):
        near, far = min(from_a[c], from_b[c]), max(from_a[c], from_b[c])
        needed = small(small(near + far + toll) >> 1)
        marks[c] = (small(far - near) <= slack) & (needed <= reach[c])


@kernel
def _marked(marks: NDArray[np.uint8], room: Nodes) -> Nodes:
    """Few are marked, so eight marks are read at once."""
    count = 0
    for place, word in enumerate(marks.view(np.uint64)):
        while word:
            room[count] = 8 * place + np.int64(lowest_bit(word)) // 8
            word &= word - np.uint64(1)
            count += 1
    return room[:count]


@kernel
def _try_against(
    table: Table, a: int, b: int, others: Nodes, from_centre: Table, record: NDArray[np.int64]
) -> int:
    """Try (a, b) against pairs (c, d) of the `others`, and return the steps that took."""
    from_a, from_b = table[a], table[b]
    length, steps = np.int64(from_a[b]), 0
    for c in others:
        ac, bc, from_c = np.int64(from_a[c]), np.int64(from_b[c]), table[c]
        # As cd ≤ zc + zd for a central z, one end of a better pair passes this test.
        if ac + bc >= 2 * np.int64(from_centre[c]) + length - record[0]:
            continue
        steps += len(others)
        for d in others:
            gap = length + from_c[d] - max(ac + from_b[d], bc + from_a[d])
            if gap > record[0]:
                record[0], record[1], record[2], record[3], record[4] = gap, a, b, c, d
    return steps
