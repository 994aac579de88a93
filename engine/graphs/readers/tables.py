"""Which kind of graph a table holds: a list of edges, a taxonomy or a matrix."""

import re
from dataclasses import replace

from engine.graphs.readers.ambiguity import Ambiguous, listed
from engine.graphs.readers.delimited import SEPARATORS, comment_lines, find_separator
from engine.graphs.readers.edge_table import read_edge_table
from engine.graphs.readers.headers import from_its_start, named_ends, named_family
from engine.graphs.readers.listing import Listing
from engine.graphs.readers.matrix import labelled_matrix, read_matrix_table
from engine.graphs.readers.reading import Offer, Reading
from engine.graphs.readers.table import Table, whole_table
from engine.graphs.readers.taxonomy import read_taxonomy
from engine.graphs.readers.user_file import UserFile
from engine.graphs.readers.workbook import sheet_chooser

KINDS = {
    "edges": ("An edge list", read_edge_table),
    "taxonomy": ("A taxonomy", read_taxonomy),
    "matrix": ("An adjacency matrix", read_matrix_table),
}
_WIDEST_EDGE_LIST = 4
_DICTIONARY = re.compile(r"[ \t,;|]\{(?:'[^\n]*)?\}$", re.MULTILINE)


def read_table_file(file: UserFile, reading: Reading) -> Listing:
    separator = None
    if not file.is_workbook:
        if _DICTIONARY.search(file.text[:1000]):  # as networkx's write_edgelist adds them
            file = replace(file, content=_DICTIONARY.sub("", file.text).encode())
            reading.say("Ignored", "The attributes in braces.")
        separator = reading.choose("separator", list(SEPARATORS), find_separator(file.text))
    table = whole_table(file, separator, sheet_chooser(reading, "sheet", "edge|link"))
    has_gaps = not file.is_workbook and table.lines[-1] - table.lines[0] >= len(table)
    if has_gaps and (skipped := comment_lines(file.text, after=table.lines[0])):
        reading.say("Dropped", f"Lines among the rows that start like comments: {listed(skipped)}.")
    if reading.options.get("file_format", "matrix") == "matrix" and (
        matrix := labelled_matrix(table)
    ):
        return read_started_table(matrix, reading, "matrix")
    return read_started_table(from_its_start(table, reading), reading)


def read_started_table(table: Table, reading: Reading, kind: str | None = None) -> Listing:
    kind = reading.options.get("file_format") or kind or _kind_of(table, reading)
    reading.offers["file_format"] = replace(
        reading.offers.get("file_format", Offer(list(KINDS), None)), chosen=kind
    )
    title, read = KINDS[kind]
    reading.say("Format", f"{title} in {table.layout}.")
    return read(table, reading)


def _kind_of(table: Table, reading: Reading) -> str:
    if named_ends(table.header):
        return "edges"
    if named_family(table.header):
        return "taxonomy"
    if "source_column" in reading.options:
        return "edges"
    if len(table.columns) > 3 and table.header and not table.numeric[0] and all(table.numeric[1:]):
        raise Ambiguous(
            f"{table.name} looks like a matrix, but its rows and columns have different labels. "
            "As a matrix, they would be two different sets of nodes.",
            "file_format",
            ("matrix", "edges"),
        )
    if not (2 < len(table) == len(table.columns) and all(table.numeric)):
        return "edges"
    if len(table) > _WIDEST_EDGE_LIST:
        return "matrix"
    if any(table.numbers(node)[node] for node in range(len(table))):
        return "edges"
    raise Ambiguous(
        f"{table.name} has {len(table)} rows of {len(table)} numbers, which may be a matrix or a "
        "list of edges.",
        "file_format",
        ("matrix", "edges"),
    )
