"""Coordinates that were trained elsewhere, from a table, an npy file or word2vec text."""

import io
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from engine.errors import InputError
from engine.graphs.graph import Graph
from engine.graphs.readers.ambiguity import listed
from engine.graphs.readers.columns import as_text, is_number, numbers
from engine.graphs.readers.table import Table, whole_table
from engine.graphs.readers.user_file import UserFile

_NPY, _PICKLE = b"\x93NUMPY", re.compile(rb"\x80[\x02-\x05]")
_WORD2VEC_HEADER = re.compile(r"\s*(\d{1,9}) +([1-9]\d{0,5}) *\n")
_NAME_TITLE = re.compile(r"(?i)(node|vertex)?[ _]?(id|name)?|word|key|label|object|entity")
_AXIS_TITLES = [re.compile(rf"(?i){axes}|t|time") for axes in (r"[a-z]*[ _.]?\d+", "[w-z]", ".*")]
"""The first that some column has says which columns are coordinates."""


@dataclass(frozen=True)
class Vectors:
    """Rows of coordinates, not yet matched with a graph's nodes."""

    source: str
    values: NDArray[np.float64]
    names: Sequence[str] | None = None
    notes: tuple[str, ...] = ()

    def for_nodes(self, graph: Graph) -> "Vectors":
        """A row for each node, in the graph's order."""
        names, notes = (self.names, []) if self.names is not None else self._implied_names(graph)
        row_of = {name: row for row, name in enumerate(names)}
        if len(row_of) < len(names):
            twice = [name for name, count in Counter(names).items() if count > 1]
            raise InputError(f"{self.source} has more than one row for {listed(twice)}.")
        unclaimed = {_loosely(name): row_of[name] for name in row_of.keys() - set(graph.names)}
        rows = [row_of[n] if n in row_of else unclaimed.pop(_loosely(n), -1) for n in graph.names]
        if missing := [name for name, row in zip(graph.names, rows, strict=True) if row < 0]:
            raise InputError(
                f"{self.source} has no row for {len(missing):,} of the {graph.nodes:,} nodes of "
                f"{graph.name}: {listed(missing)}. Its rows are named {listed(names)}."
            )
        if spare := len(names) - len(rows):
            notes.append(f"Rows that are no node of the graph are left out ({spare:,}).")
        return Vectors(self.source, self.values[rows], graph.names, (*self.notes, *notes))

    def _implied_names(self, graph: Graph) -> tuple[Sequence[str], list[str]]:
        count, start = len(self.values), f"{self.source} names no nodes, so"
        numbered = all(re.fullmatch(r"0|[1-9]\d{0,17}", name) for name in graph.names)
        if numbered and count == max(map(int, graph.names)) + 1:
            return list(map(str, range(count))), [f"{start} row i is the node named i, from 0."]
        if count != graph.nodes:
            raise InputError(
                f"{start} it needs a row for each of the {graph.nodes:,} nodes of {graph.name}; "
                f"it has {count:,}."
            )
        names = sorted(graph.names, key=int) if numbered else graph.names
        return names, [f"{start} its rows are taken in this order: {listed(names)}."]


def read_vectors(content: bytes, name: str, graph: Graph) -> Vectors:
    """The graph only helps to find a table's column of names."""
    file = UserFile.unpacking(content, name)
    if _PICKLE.match(file.content):
        raise InputError(f"{name} is a pickle, which could run code. Save it as CSV or npy.")
    if file.content.startswith(_NPY):
        return _from_npy(file)
    if not file.is_workbook and (vectors := _from_word2vec(file)):
        return vectors
    return _from_table(whole_table(file).untitled(), set(graph.names))


def _loosely(name: str) -> str:
    """A table's cells lose the spaces at their end, and an accent has two spellings."""
    return unicodedata.normalize("NFC", name.rstrip())


def _from_npy(file: UserFile) -> Vectors:
    try:
        values = np.load(io.BytesIO(file.content), allow_pickle=False)
    except (ValueError, EOFError, MemoryError, OverflowError) as error:
        raise InputError(f"{file.name} is cut short, or is no array of numbers: {error}") from error
    if values.ndim != 2 or values.dtype.kind not in "fiu":
        raise InputError(
            f"{file.name} must hold a row of real numbers for each node, not {values.dtype} of "
            f"shape {values.shape}."
        )
    return Vectors(file.name, values.astype(np.float64))


def _from_word2vec(file: UserFile) -> Vectors | None:
    """A line with the counts of rows and coordinates, then on each a name and its numbers."""
    if not (header := _WORD2VEC_HEADER.match(file.text)):
        return None
    count, dim = map(int, header.groups())
    lines = file.text[header.end() :].split("\n")
    rows = [line.strip().rsplit(None, dim) for line in lines if line.strip()]
    if rows and len(rows[0]) <= 2 and (count, dim) != (len(rows), 1):
        return None  # A table of two columns.
    if len(rows) != count:
        raise InputError(f"{file.name} announces {count:,} rows and has {len(rows):,}.")
    for row in (row for row in rows if len(row) <= dim):
        raise InputError(f"The row {row[0]!r:.60} of {file.name} has not {dim} coordinates.")
    cells = pa.array([cell for row in rows for cell in row[1:]], pa.string())
    values = numbers(cells, lambda at: f"A coordinate of {rows[at // dim][0]!r:.60}")
    return Vectors(file.name, values.reshape(count, dim), [row[0] for row in rows])


def _from_table(table: Table, nodes: set[str]) -> Vectors:
    if _has_header(table, nodes):
        table = table.headed()
    columns, titles = range(len(table.columns)), table.header or [""] * len(table.columns)
    titled = [c for c in columns if titles[c] and _NAME_TITLE.fullmatch(titles[c])]
    named = max(titled, key=lambda c: len(nodes.intersection(table.texts(c))), default=0)
    names = table.texts(named) if titled else _first_column_as_names(table, nodes)
    others = [c for c in columns if c not in titled and (c or names is None)]
    if titled and 0 not in titled and titles[0]:  # Under no title, it only numbers the rows.
        others.insert(0, 0)
    found = ([c for c in others if pattern.fullmatch(titles[c])] for pattern in _AXIS_TITLES)
    axes = next((axes for axes in found if len(axes) >= min(2, len(others))), [])
    if not axes or not len(table):
        raise InputError(f"{table.name} has no coordinates. Give rows such as node,x1,x2.")
    ignored = [table.titles[c] for c in others if c not in axes]
    notes = (f"These columns are not taken as coordinates: {listed(ignored)}.",) * bool(ignored)
    return Vectors(table.name, np.column_stack([table.numbers(c) for c in axes]), names, notes)


def _has_header(table: Table, nodes: set[str]) -> bool:
    first, *rest = table.row(0)
    if first in nodes and all(map(is_number, rest)):
        counts = [first, *rest] == list(map(str, range(len(rest) + 1)))  # pandas' own titles
        return counts and len(table) == len(nodes) + 1
    counted = [list(map(str, range(start, start + len(rest)))) for start in (0, 1)]
    return rest in counted or not all(map(is_number, rest))


def _first_column_as_names(table: Table, nodes: set[str]) -> list[str] | None:
    """None where it is a coordinate."""
    cells = table.texts(0)
    known = len(nodes.intersection(cells)) > min(len(nodes), len(cells)) / 2
    if known or not all(is_number(cell) or not cell for cell in cells):
        return cells
    values = table.numbers(0)
    whole = (values == np.round(values)).all() and len(np.unique(values)) > len(values) / 2
    return list(map(as_text, values)) if whole else None
