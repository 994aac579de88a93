"""What a file lists, before the user's choices turn it into a graph."""

from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import permutations
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from engine.errors import InputError
from engine.graphs.graph import MAX_EDGES, MAX_NODES
from engine.graphs.readers.ambiguity import listed
from engine.graphs.readers.blocks import MAX_CELLS, MAX_ROWS
from engine.graphs.readers.columns import Column, taken, text_array
from engine.graphs.readers.reading import Reading, Topic

Record = Mapping[Any, Any]


@dataclass
class Listing:
    ids: list[str]
    pairs: NDArray[np.int64]
    """`(rows, 2)` as listed, with loops and repeats."""
    edge_columns: dict[str, Column] = field(default_factory=dict)
    node_columns: dict[str, Column] = field(default_factory=dict)
    directed: bool | None = None
    why: str = "the file does not say"
    """The reason for `directed`, to follow "as"."""
    two_way: NDArray[np.bool_] | None = None
    """The rows that stand for two arcs in a directed graph."""
    hierarchy: bool = False
    """Whether pairs run from parent to child."""
    edge_titles: Sequence[str] = ()
    """All the columns of the edges' table, by which a user may count them."""
    node_titles: Sequence[str] = ()
    rowless: Container[int] = ()
    """The nodes that the node table lacks."""
    roles: dict[str, str] = field(default_factory=dict)
    """The node column for an option, where the format itself says."""

    @classmethod
    def between(
        cls,
        sources: Column,
        targets: Column,
        reading: Reading,
        declared: Column = (),
        node_columns: Mapping[str, Column] | None = None,
        undeclared: Topic = "Check",
    ) -> "Listing":
        """From ids. The `declared` nodes come first, then the others as the edges meet them."""
        parts = [text_array(column) for column in (declared, sources, targets)]
        coded = pa.concat_arrays(parts).dictionary_encode()
        check_counts(len(coded.dictionary), len(sources))
        codes, count = coded.indices.to_numpy(), len(declared)
        met = np.concatenate([codes[:count], codes[count:].reshape(2, -1).T.ravel()])
        first = np.full(len(coded.dictionary), len(met))
        np.minimum.at(first, met, np.arange(len(met)))
        order = first.argsort()
        rows = np.where(first[order] < count, first[order], -1)
        ids = coded.dictionary.take(order).to_pylist()
        if count and (added := ids[np.count_nonzero(rows >= 0) :]):
            reading.say(
                undeclared, f"Ids that only an edge mentions became nodes: {listed(added)}."
            )
        return cls(
            ids,
            order.argsort()[met[count:]].reshape(-1, 2),
            node_columns={title: taken(c, rows) for title, c in (node_columns or {}).items()},
        )

    @classmethod
    def of_records(
        cls, nodes: Sequence[Record], edges: Sequence[Record], reading: Reading, key: str = "id"
    ) -> "Listing":
        """Each node has its `key`, and each edge a source and a target."""
        node_columns, edge_columns = columns_of(nodes), columns_of(edges)
        ids = _needed(node_columns, key, "Node", len(nodes))
        ends = [_needed(edge_columns, end, "Edge", len(edges)) for end in ("source", "target")]
        edge_columns.pop("id", None)
        listing = cls.between(ends[0], ends[1], reading, ids, node_columns)
        listing.edge_columns = edge_columns
        if repeated := len(ids) - len(ids.unique()):
            reading.say("Dropped", f"Nodes that repeat an id were merged: {repeated:,}.")
        return listing

    def stating(self, one_way: bool | Sequence[bool] | NDArray[np.bool_], why: str) -> "Listing":
        """Set the direction, for the whole graph or row by row."""
        flags = np.asarray(one_way, dtype=bool)
        self.directed, self.why = bool(flags.any()), why
        if self.directed and not flags.all():
            self.two_way = ~flags
            self.why += f"; its undirected edges ({self.two_way.sum():,}) run both ways"
        return self

    @property
    def is_symmetric(self) -> bool:
        forth, back = (np.sort(self.pairs @ key) for key in permutations((len(self.ids), 1)))
        return np.array_equal(forth, back)

    def folded(self, why: str) -> "Listing":
        """Undirected, with one row for each two of a symmetric listing."""
        (rows,) = np.nonzero(self.pairs[:, 0] <= self.pairs[:, 1])
        self.edge_columns = {title: taken(c, rows) for title, c in self.edge_columns.items()}
        self.pairs, self.two_way = self.pairs[rows], np.ones(len(rows), dtype=bool)
        return self.stating(False, why)

    def place_of(self, title: str) -> Callable[[int], str]:
        """Words for a node's value in that column."""
        return lambda row: (
            f"{title!r:.40} of the node {self.ids[row]!r:.60}"
            + ", which has no row in the node table," * (row in self.rowless)
        )


def columns_of(records: Sequence[Record]) -> dict[str, Column]:
    titles = dict.fromkeys(title for record in records for title in record)
    check_values(len(records), len(titles))
    return {str(title): [record.get(title) for record in records] for title in titles}


def check_counts(nodes: int, rows: int) -> None:
    """Cheap enough for each step of a parser, which so stops at the limit."""
    if nodes > MAX_NODES:
        raise InputError(f"The graph has more nodes than the limit of {MAX_NODES:,}.")
    if rows > MAX_ROWS:
        raise InputError(f"The graph has more edges than the limit of {MAX_EDGES:,}.")


def check_values(records: int, titles: int) -> None:
    if records * titles > MAX_CELLS:
        raise InputError(
            f"The graph's attributes have more values than the limit of {MAX_CELLS:,}."
        )


def _needed(columns: dict[str, Column], title: str, kind: str, count: int) -> pa.Array:
    column = text_array(columns.pop(title, [None] * count))
    if (row := column.index("").as_py()) >= 0:
        raise InputError(f"{kind} {row + 1:,} of the file has no {title}.")
    return column
