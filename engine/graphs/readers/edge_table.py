"""A table with one edge a row."""

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from engine.graphs.readers.ambiguity import Ambiguous
from engine.graphs.readers.columns import filled, is_numeric, plain
from engine.graphs.readers.conventions import follow_conventions, is_collected
from engine.graphs.readers.headers import ROW_NUMBERS, named_ends
from engine.graphs.readers.listing import Listing
from engine.graphs.readers.reading import Reading
from engine.graphs.readers.table import Table


def read_edge_table(table: Table, reading: Reading) -> Listing:
    source, target = chosen_ends(table, reading, _likely_ends(table))
    odd = ~(filled(table.columns[source]) & filled(table.columns[target]))
    if len(table) and not is_collected(table):
        titled = max((n for n, title in enumerate(table.header, 1) if title), default=0)
        for column in table.columns[max(titled or len(table.top[0]), source + 1, target + 1) :]:
            odd |= filled(column)
    table.refuse_rows(odd, "is not an edge like those before it")

    listing = Listing.between(table.columns[source], table.columns[target], reading)
    listing.edge_columns = table.by_title(without=(source, target))
    listing.edge_titles = table.titles
    if not table.header and "header" not in reading.options:
        _doubt_first_row(table, listing, reading)
    _doubt_decimals(listing.ids, reading)
    follow_conventions(table, listing, reading)
    return listing


def chosen_ends(table: Table, reading: Reading, likely: tuple[int, int] | None) -> tuple[int, int]:
    titles = table.titles
    usual = [titles[column] for column in likely] if likely else ["", ""]
    source = reading.column("source_column", titles, usual[0])
    target = reading.column("target_column", titles, usual[source != usual[1]])
    if source == target and "source_column" not in reading.options:
        source = reading.column("source_column", titles, usual[1])
    for option, title in (("source_column", source), ("target_column", target)):
        if not title or (option == "target_column" and source == target):
            first = ", ".join(table.row(0)) if len(table) else ""
            raise Ambiguous(
                f"{table.name} has {len(titles)} columns, and it is not clear which two hold the "
                f"ends of an edge. Its first row is {first!r:.80}.",
                option,
                [title for title in titles if title != source] or titles,
            )
    reading.say("Edges", f"Each row joins {source!r:.40} to {target!r:.40}.")
    return titles.index(source), titles.index(target)


def _likely_ends(table: Table) -> tuple[int, int] | None:
    if named := named_ends(table.header):
        return named
    numeric = table.numeric[: len(table.header) or len(table.top[0])]
    first = int(
        len(numeric) > 2
        and numeric[0]
        and bool(table.header)
        and plain(table.header[0]) in ROW_NUMBERS
    )
    ends, others = numeric[first : first + 2], numeric[first + 2 :]
    # What follows the ends must be weights, and no third id.
    clear = not others or not any(ends) or (all(ends) and len(others) == 1) or is_collected(table)
    return (first, first + 1) if len(ends) == 2 and clear and all(others) else None


def _doubt_decimals(ids: list[str], reading: Reading) -> None:
    """pandas writes decimals in a column of whole numbers that once had a gap."""
    if wholes := {name[:-2] for name in ids if name.endswith(".0")}:
        for name in [name for name in ids if name in wholes][:1]:
            reading.say("Check", f"Ids are text, so {name!r:.40} and {name + '.0'!r:.40} differ.")


def _doubt_first_row(table: Table, listing: Listing, reading: Reading) -> None:
    """A header in words that are not known here would be an edge between two nodes of its own."""
    pairs, count = listing.pairs, len(listing.ids)
    if len(pairs) > 3 and listing.ids[1:2] == [str(len(pairs) - 1)]:
        nodes = np.count_nonzero(np.bincount(pairs[1:].ravel()))
        if listing.ids[0] == str(nodes):
            raise Ambiguous(
                f"Line {table.lines[0]} of {table.name} may be a header that counts its "
                f"{nodes:,} nodes and {len(pairs) - 1:,} edges.",
                "header",
                (True, False),
            )
    if len(pairs) < 3 or pairs[1:].min() < 2 or is_numeric(listing.ids[:4]):
        return
    doubt = (
        f"Line {table.lines[0]} of {table.name}, {', '.join(listing.ids[:2])!r:.60}, shares no "
        "node with any other, so it may be a header."
    )
    links = sparse.coo_array((np.ones(len(pairs)), tuple(pairs.T)), shape=(count, count))
    if csgraph.connected_components(links, directed=False)[0] == 2:
        raise Ambiguous(doubt, "header", (True, False))
    reading.say("Check", f"{doubt} It was read as an edge.")
