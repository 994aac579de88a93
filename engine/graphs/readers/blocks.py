"""Rows of cells, gathered a block at a time into columns of text."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from engine.errors import InputError
from engine.graphs.graph import MAX_EDGES

MAX_ROWS = 2 * MAX_EDGES + 1000
"""Each edge may be saved in both directions, under a heading."""
MAX_COLUMNS, MAX_CELLS = 50_000, 100_000_000
_CELLS_A_BLOCK = 200_000

Row = tuple[int, Sequence[str]]
"""A line's number and its cells."""


class Blocks:
    """Short rows are filled up with empty cells, so the limits are checked before that."""

    def __init__(self, name: str) -> None:
        self._name, self._height, self._width = name, 0, 0
        self._blocks: list[tuple[list[pa.Array], NDArray[np.int64]]] = []

    def add_columns(self, columns: list[pa.Array], lines: NDArray[np.int64]) -> None:
        self.check_room(len(lines), len(columns))
        self._height, self._width = self._height + len(lines), max(self._width, len(columns))
        self._blocks.append((columns, lines))

    def add_rows(self, rows: Iterable[Row]) -> None:
        waiting: list[Row] = []
        cells = 0
        for row in rows:
            waiting.append((row[0], tuple(row[1])))  # The garbage collector passes over tuples.
            cells += len(row[1]) + 1
            if cells > _CELLS_A_BLOCK:
                self._transpose(waiting)
                waiting, cells = [], 0
        self._transpose(waiting)

    def check_room(self, rows: int, columns: int) -> None:
        height, width = self._height + rows, max(self._width, columns)
        if height > MAX_ROWS:
            raise InputError(f"{self._name} has more rows than the limit of {MAX_EDGES:,} edges.")
        if width > MAX_COLUMNS or height * width > MAX_CELLS:
            raise InputError(
                f"{self._name} has a row of {width:,} cells. A table may have {MAX_COLUMNS:,} "
                f"columns and {MAX_CELLS:,} cells."
            )

    def joined(self) -> tuple[list[pa.Array], NDArray[np.int64]]:
        """The columns, and each row's line."""
        filled = [
            columns + [pa.repeat("", len(lines))] * (self._width - len(columns))
            for columns, lines in self._blocks
        ]
        lines = np.concatenate([np.empty(0, np.int64), *(lines for _, lines in self._blocks)])
        return [pa.concat_arrays(parts) for parts in zip(*filled, strict=True)], lines

    def _transpose(self, rows: list[Row]) -> None:
        if rows:
            lines, cells = zip(*rows, strict=True)
            self.check_room(len(lines), max(map(len, cells)))
            columns = [pa.array(part, pa.string()) for part in zip_longest(*cells, fillvalue="")]
            self.add_columns(columns, np.array(lines))
