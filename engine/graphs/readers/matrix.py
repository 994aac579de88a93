"""Adjacency matrices: in a table, in a Matrix Market file, or in memory."""

import io
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from engine.errors import InputError
from engine.graphs.readers.columns import MISSING, Column, filled, is_number
from engine.graphs.readers.listing import Listing, check_counts
from engine.graphs.readers.reading import Reading
from engine.graphs.readers.table import Table
from engine.graphs.readers.user_file import UserFile


def labelled_matrix(table: Table) -> Table | None:
    """The headed table, if the first column repeats the labels in one of its top rows."""
    for row, cells in enumerate(table.top[:-2]):
        count = len(table) - row - 1
        values = (is_number(cell) or cell.lower() in MISSING for cell in table.top[row + 1][1:])
        if count > len(cells) or not all(values):
            continue
        part = table.starting(row)
        header = part.row(0)
        if len(header) < len(part.columns):  # R leaves out the corner.
            header = ["", *header]
        labels = set(part.texts(0)[1:])
        fits = len(header) == len(part.columns) and not is_number(header[0])
        if (
            fits
            and len(labels) == count
            and {*map(_loosely, labels)} <= {*map(_loosely, header[1:])}
        ):
            return replace(part.keeping(np.arange(len(part)) > 0), header=tuple(header))
    return None


def read_matrix_table(table: Table, reading: Reading) -> Listing:
    labelled = bool(table.header) and not (len(table) == len(table.columns) and table.header[0])
    rows, columns = table.texts(0) if labelled else [], list(table.header[labelled:])
    found: list[tuple[NDArray[np.intp], NDArray[np.float64]]] = []
    entries = 0
    for column in range(labelled, len(table.columns)):
        values = table.numbers(column)
        (at,) = np.nonzero((values != 0) & ~np.isnan(values))
        check_counts(0, entries := entries + len(at))
        found.append((at, values[at]))
    if not found or not len(table):
        raise InputError(f"{table.name} is no matrix: it has no rows of numbers.")
    last = filled(table.columns[-1])
    if last[:-1].all() and not last[-1] and filled(table.columns[labelled])[0]:
        raise InputError(f"{table.name} is cut short: line {table.lines[-1]:,} lacks its end.")
    starts = np.cumsum([0, *(len(at) for at, _ in found)])
    at, values = map(np.concatenate, zip(*found, strict=True))
    matrix = sparse.csc_array((values, at, starts), shape=(len(table), len(found)))

    if rows and len(set(rows)) == len(rows):
        spell = str if set(rows) <= set(columns) else _loosely
        place = {spell(label): column for column, label in enumerate(columns)}
        order = [place.get(spell(label), -1) for label in rows]
        matched = len(set(order) - {-1}) == len(rows)
        if matched and len(rows) < len(columns):
            raise InputError(
                f"{table.name} is cut short: its matrix has {len(columns):,} columns and "
                f"{len(rows):,} rows."
            )
        if matched:
            matrix, columns = matrix[:, order], rows
    if any(len(set(labels) - {""}) < len(labels) for labels in (rows, columns)):
        raise InputError(f"Each row and column of {table.name} needs a label of its own.")
    return matrix_listing(matrix, reading, rows or columns, columns, first=1)


def read_matrix_market(file: UserFile, reading: Reading) -> Listing:
    from scipy.io import mminfo, mmread

    # The Network Repository writes the banner with one % only.
    content = f"%%{file.text.strip().lstrip('%')}\n".encode()
    try:
        rows, columns, entries, *_ = mminfo(io.BytesIO(content))
        check_counts(max(rows, columns), entries)
        matrix = sparse.coo_array(mmread(io.BytesIO(content)))
    except InputError:
        raise
    except (ValueError, OverflowError, RuntimeError) as error:
        raise InputError(f"{file.name} is no whole Matrix Market file: {error}") from error
    return matrix_listing(matrix, reading, first=1)


def matrix_listing(
    matrix: Column,
    reading: Reading,
    rows: Sequence[str] = (),
    columns: Sequence[str] = (),
    first: int = 0,
) -> Listing:
    """Nodes without labels are numbered from `first`."""
    height, width = matrix.shape
    check_counts(max(height, width), matrix.nnz)
    entries = sparse.coo_array(matrix, copy=True)
    entries.sum_duplicates()
    entries.eliminate_zeros()
    pairs = np.column_stack(entries.coords).astype(np.int64)
    values = np.abs(entries.data) if entries.dtype.kind == "c" else entries.data
    reading.say("Edges", "Each entry other than 0 joins its row to its column.")
    if height != width or list(rows) != list(columns):
        check_counts(height + width, 0)
        ids = [
            f"{side} {label}"
            for side, labels, count in (("row", rows, height), ("column", columns, width))
            for label in (labels if len(labels) == count else range(first, first + count))
        ]
        listing = Listing(ids, pairs + np.array([0, height]), {"weight": values})
        return listing.stating(False, "rows and columns are two different sets of nodes")
    ids = list(rows) or [str(node + first) for node in range(height)]
    listing = Listing(ids, pairs, {"weight": values})
    if (entries != entries.T).nnz:
        return listing.stating(True, "the matrix is not symmetric")
    return listing.folded("the matrix is symmetric")


def _loosely(label: str) -> str:
    """R writes dots for the spaces in a header, and people capitalise it."""
    return re.sub(r"\W", ".", unicodedata.normalize("NFC", label).lower())
