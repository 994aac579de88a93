"""A table with a row for each node, joined to a graph by id."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.errors import InputError
from engine.graphs.readers.columns import Column, filled, mask, plain, taken, text_array, texts
from engine.graphs.readers.formats import check_encoding
from engine.graphs.readers.listing import Listing, check_counts
from engine.graphs.readers.node_roles import ID_WORDS, NAME_WORDS
from engine.graphs.readers.objects import frame_columns, is_frame
from engine.graphs.readers.reading import Reading
from engine.graphs.readers.table import whole_table
from engine.graphs.readers.user_file import UserFile
from engine.graphs.readers.workbook import sheet_chooser


def join_node_table(listing: Listing, nodes: Any, reading: Reading) -> list[str]:
    """Add its columns to the listing, and the nodes that no edge has. Gives the new titles."""
    # A format such as GML numbers its nodes, and people know them by their labels.
    named = [c for title, c in listing.node_columns.items() if plain(title) in NAME_WORDS]
    known = [_keys(column) for column in (listing.ids, *named)]
    name, columns = _columns(nodes, pa.concat_arrays(known), reading)

    def shared(title: str, keys: pa.Array) -> int:
        return int(mask(pc.is_in(keys, _keys(columns[title]))).sum())

    titles = list(columns)
    likely = [t for word in (*ID_WORDS, *NAME_WORDS) for t in titles if plain(t) == word]
    best = max(likely + titles[:2], key=lambda title: max(shared(title, keys) for keys in known))
    title = reading.column("id_column", titles, best) or best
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
    # The header stands above the first row that starts with a node, unless its words say.
    starts = mask(pc.is_in(_keys(table.columns[0][: len(table.top)]), known))
    titled = [r for r, cells in enumerate(table.top) if set(ID_WORDS) & set(map(plain, cells))]
    titled = [row for row in titled if len(table.top[row]) > 1 and not starts[: row + 1].any()]
    if titled:
        table = table.starting(titled[0]).headed()
    elif not starts[0]:
        table = table.untitled()
        table = (
            table if known.index(_keys(table.columns[0][:1])[0]).as_py() >= 0 else table.headed()
        )
    return nodes.name, table.by_title()


def _checked_ids(ids: pa.Array, name: str) -> pa.Array:
    for row in np.flatnonzero(~filled(ids))[:1]:
        raise InputError(f"Row {row + 1:,} of {name} has no id.")
    counts = ids.value_counts()
    for row in np.flatnonzero(counts.field("counts").to_numpy() > 1)[:1]:
        raise InputError(f"{name} has more than one row for {counts[row][0].as_py()!r:.60}.")
    return ids
