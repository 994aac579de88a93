"""What SNAP and KONECT say in their comments, and Gephi in its `Type` column."""

import re

import numpy as np
import pyarrow.compute as pc

from engine.graphs.readers.ambiguity import Ambiguous
from engine.graphs.readers.columns import mask, plain
from engine.graphs.readers.listing import Listing, check_counts
from engine.graphs.readers.reading import Reading
from engine.graphs.readers.table import Table

_KONECT = re.compile(r"%\s*(sym|asym|bip)\b")
_KONECT_COUNT = re.compile(r"^%\s*(\d{1,12}) \d+ \d+$", re.MULTILINE)
_SNAP_COUNT = re.compile(r"Nodes:\s*\d+\s+Edges:\s*(\d{1,12})")
_DIRECTION = re.compile(r"\b(un|non-?|not )?directed\b", re.IGNORECASE)


def is_collected(table: Table) -> bool:
    """Whether it comes from one of the collections, whose first two columns are the ends."""
    comments = "\n".join(table.comments)
    return bool(_KONECT.match(comments) or _SNAP_COUNT.search(comments))


def follow_conventions(table: Table, listing: Listing, reading: Reading) -> None:
    comments = "\n".join(table.comments)
    if konect := _KONECT.match(comments):
        listing.stating(konect[1] == "asym", f"the KONECT header says {konect[1]!r}")
        if konect[1] == "bip":
            _part_sides(listing)
            reading.say("Nodes", "Each side has its own ids, so they start 'left' or 'right'.")
    elif said := {not negation for negation in _DIRECTION.findall(comments)}:
        _follow_comments(table.name, said, listing, reading)
    _follow_type_column(listing)
    count = _KONECT_COUNT.search(comments) if konect else _SNAP_COUNT.search(comments)
    if count and len(table) < int(count[1]):
        reading.say(
            "Check",
            f"The file may be cut short: it announces {int(count[1]):,} edges, and has "
            f"{len(table):,} rows.",
        )


def _follow_comments(name: str, said: set[bool], listing: Listing, reading: Reading) -> None:
    """SNAP calls a graph directed when it saves each undirected edge twice."""
    if True in said and listing.is_symmetric:
        listing.stating(False, "every edge is listed in both directions")
    elif len(said) == 1:
        listing.stating(True in said, "a comment says")
    elif "directed" not in reading.options:
        raise Ambiguous(
            f"The comments of {name} call the graph both directed and undirected.",
            "directed",
            (True, False),
        )


def _follow_type_column(listing: Listing) -> None:
    for title in [title for title in listing.edge_columns if plain(title) == "type"]:
        kinds = pc.utf8_lower(listing.edge_columns[title])
        found = set(kinds.unique().to_pylist())
        if found - {""} and found <= {"directed", "undirected", "mutual", ""}:
            del listing.edge_columns[title]
            listing.stating(mask(pc.equal(kinds, "directed")), f"the column {title!r} says")


def _part_sides(listing: Listing) -> None:
    (left, sources), (right, targets) = (np.unique(e, return_inverse=True) for e in listing.pairs.T)
    check_counts(len(left) + len(right), 0)
    ids = listing.ids
    listing.ids = [f"left {ids[node]}" for node in left] + [f"right {ids[node]}" for node in right]
    listing.pairs = np.column_stack([sources, targets + len(left)])
