"""A table with one node a row, and its parent."""

import pyarrow as pa
import pyarrow.compute as pc

from engine.graphs.readers.columns import MISSING, filled, mask, plain
from engine.graphs.readers.edge_table import chosen_ends
from engine.graphs.readers.headers import named_family
from engine.graphs.readers.listing import Listing
from engine.graphs.readers.reading import Reading
from engine.graphs.readers.table import Table


def read_taxonomy(table: Table, reading: Reading) -> Listing:
    parent, child = chosen_ends(table, reading, _likely_family(table))
    ids, parents = table.columns[child], table.columns[parent]
    table.refuse_rows(~filled(ids), "has no id")
    known = mask(pc.is_in(parents, ids))
    # pandas writes a column of whole numbers with decimals once it has a gap, as at the root.
    whole = pc.replace_substring_regex(parents, r"^(-?\d+)\.0$", r"\1")
    if not known.any() and (known := mask(pc.is_in(whole, ids))).any():
        parents = whole
        reading.say("Edges", "Parents such as '7.0' were taken as the id '7'.")
    # Beside a column of children, a parent need not have a row, so `NA` may well be one.
    pairs = "child" in plain(table.titles[child])
    nobody = [""] if pairs else [*MISSING, "-1"]
    rows = known | ~mask(pc.is_in(pc.utf8_lower(parents), pa.array(nobody)))

    others = table.by_title(without=(parent, child))
    listing = Listing.between(
        parents.filter(rows), ids.filter(rows), reading, ids, others, "Nodes" if pairs else "Check"
    )
    listing.edge_columns = {title: column.filter(rows) for title, column in others.items()}
    listing.edge_titles = listing.node_titles = table.titles
    listing.hierarchy = True
    return listing.stating(True, "a taxonomy runs from parent to child")


def _likely_family(table: Table) -> tuple[int, int] | None:
    if not (family := named_family(table.header)):
        return (1, 0) if len(table.columns) == 2 else None
    parent, children = family
    parents = table.columns[parent]
    return parent, max(children, key=lambda c: mask(pc.is_in(parents, table.columns[c])).sum())
