"""A table with a row for each node, joined to a graph by id."""

from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.errors import InputError
from engine.graphs.readers.ambiguity import Ambiguous
from engine.graphs.readers.columns import (
    Column,
    filled,
    is_number,
    mask,
    plain,
    taken,
    text_array,
    texts,
)
from engine.graphs.readers.formats import check_encoding
from engine.graphs.readers.listing import Listing, check_counts
from engine.graphs.readers.node_roles import ID_WORDS, NAME_WORDS
from engine.graphs.readers.objects import frame_columns, is_frame
from engine.graphs.readers.reading import Reading
from engine.graphs.readers.table import Table, whole_table
from engine.graphs.readers.user_file import UserFile
from engine.graphs.readers.workbook import sheet_chooser

_ID_PLACES, _KEY_WORDS = 3, (*ID_WORDS, *NAME_WORDS)
_ROW_TITLES = ("column 1", "index", "Unnamed: 0")
"""Of a column that may only count the rows."""


def join_node_table(listing: Listing, nodes: Any, reading: Reading) -> list[str]:
    """Add its columns to the listing, and the nodes that no edge has. Gives the new titles."""
    # A format such as GML numbers its nodes, and people know them by their labels.
    named = [c for title, c in listing.node_columns.items() if plain(title) in NAME_WORDS]
    known = [_keys(column) for column in (listing.ids, *named)]
    name, columns = _columns(nodes, pa.concat_arrays(known), reading)

    def shared(title: str, keys: pa.Array) -> int:
        return int(mask(pc.is_in(keys, _keys(columns[title]))).sum())

    titles = list(columns)
    likely = [t for word in _KEY_WORDS for t in titles if plain(t) == word]
    counts = {title: max(shared(title, keys) for keys in known) for title in likely + titles[:2]}
    title = _id_title(name, counts, columns, reading)
    keys = max(known, key=lambda keys: shared(title, keys))
    if not shared(title, keys):
        raise InputError(
            f"No id in the column {title!r:.40} of {name} is a node of the graph, whose ids are "
            f"such as {listing.ids[0]!r:.40}."
        )
    ids = _checked_ids(text_array(columns.pop(title)), name)

    rows = pc.index_in(keys, _keys(ids)).fill_null(-1).to_numpy()
    (added,) = np.nonzero(~mask(pc.is_in(_keys(ids), pa.concat_arrays([keys, known[0]]))))
    check_counts(len(rows) + len(added), 0)
    reading.say("Nodes", f"{name} was joined by {title!r:.40}.")
    listing.rowless = lacking = np.flatnonzero(rows < 0).tolist()
    if lacking:
        reading.say("Check", f"Nodes without a row in {name}: {len(lacking):,}.")
    if len(added):
        reading.say("Check", f"Rows of {name} that no edge mentions became nodes: {len(added):,}.")
    kept = np.concatenate([np.arange(len(rows)), np.full(len(added), -1)])
    rows = np.concatenate([rows, added])
    listing.ids, listing.node_titles = listing.ids + texts(ids.take(added)), titles
    own = {t: taken(c, kept) for t, c in listing.node_columns.items() if t not in columns}
    listing.node_columns = {t: taken(c, rows) for t, c in columns.items()} | own
    return list(columns)


def _keys(ids: Column) -> pa.Array:
    """Two files may write one accented letter in different ways."""
    return pc.utf8_normalize(text_array(ids), "NFD")


def _columns(nodes: Any, known: pa.Array, reading: Reading) -> tuple[str, dict[str, Column]]:
    if is_frame(nodes):
        columns = frame_columns(nodes)
        if nodes.index.name is not None or not any(plain(t) in ID_WORDS for t in columns):
            columns = {str(nodes.index.name or "index"): texts(nodes.index), **columns}
        return "The node table", columns
    if not isinstance(nodes, UserFile):
        raise InputError(f"A node table is a path or a DataFrame, not {type(nodes).__name__}.")
    sheet = sheet_chooser(reading, "node_sheet", "node|vert")
    table = whole_table(nodes, sheet=sheet)
    check_encoding(nodes, reading)
    return nodes.name, _from_its_header(table, known).by_title()


def _from_its_header(table: Table, known: pa.Array) -> Table:
    """The header, if there is one, stands above the first row with a node of the graph."""
    found = [mask(pc.is_in(_keys(column), known)) for column in table.columns[:_ID_PLACES]]
    place = max(range(len(found)), key=lambda c: len(table.columns[c].filter(found[c]).unique()))
    width = max(map(len, table.top))
    above = table.top[: found[place].argmax()] if found[place].any() else table.top
    if len(table.top[0]) == width and plain(table.columns[place][0].as_py()) in _KEY_WORDS:
        above = above or table.top[:1]  # A node may be called `id`.

    def rank(row: int) -> tuple[bool, int]:
        titles = set(map(plain, above[row]))
        return len(above[row]) > 1 and bool(titles.intersection(_KEY_WORDS)), len(above[row])

    row = max(range(len(above)), key=rank, default=0)
    if not above or len(above[row]) < width - 1:
        return table.starting(len(above) if found[place].any() else 0)
    if not rank(row)[0] and _holds_values(above[row]):
        return table.starting(row)
    named = place == 0 and plain(above[row][0]) in _KEY_WORDS
    return table.starting(row).headed(row_names=not named)


def _holds_values(cells: list[str]) -> bool:
    """As the row of a node without edges does. Titles that are numbers rise."""
    first, *rest = cells
    if not first or not rest or not all(map(is_number, rest)):
        return is_number(first)
    rising = all(map(str.isdecimal, rest)) and all(float(a) < float(b) for a, b in pairwise(rest))
    return is_number(first) or not (rising and len(rest) > 1)


def _id_title(
    name: str, shared: dict[str, int], columns: dict[str, Column], reading: Reading
) -> str:
    """Of those that share most ids with the graph, the likeliest."""
    best, *tied = (title for title, count in shared.items() if count == max(shared.values()))
    rivals = [t for t in tied if t != "column 2" and texts(columns[t]) != texts(columns[best])]
    if best in _ROW_TITLES and rivals and shared[best] and "id_column" not in reading.options:
        reading.column("id_column", list(columns))
        raise Ambiguous(
            f"In {name}, both {best!r:.40} and {rivals[0]!r:.40} could hold the nodes' ids.",
            "id_column",
            [best, *rivals],
        )
    return reading.column("id_column", list(columns), best) or best


def _checked_ids(ids: pa.Array, name: str) -> pa.Array:
    for row in np.flatnonzero(~filled(ids))[:1]:
        raise InputError(f"Row {row + 1:,} of {name} has no id.")
    counts = ids.value_counts()
    for row in np.flatnonzero(counts.field("counts").to_numpy() > 1)[:1]:
        raise InputError(f"{name} has more than one row for {counts[row][0].as_py()!r:.60}.")
    return ids
