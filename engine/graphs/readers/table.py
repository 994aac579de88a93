"""A user's table as columns of text: CSV and its kin, or an Excel workbook, packed or not."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from engine.errors import InputError
from engine.graphs.readers.cells import unescaped
from engine.graphs.readers.columns import distinct, filled, is_number, is_numeric, mask, numbers
from engine.graphs.readers.delimited import find_separator, split_text
from engine.graphs.readers.user_file import UserFile
from engine.graphs.readers.workbook import ChooseSheet, first_sheet, split_workbook

_MOST_TITLE_ROWS, _ROWS_SAMPLED = 10, 200


@dataclass(frozen=True)
class Table:
    """Cells are trimmed and unescaped. Empty rows, and empty columns at the sides, are gone."""

    name: str
    columns: list[pa.Array]
    lines: NDArray[np.int64]
    """Where each row is in the file, counted from 1."""
    layout: str = ""
    """How it was saved, in words."""
    comments: tuple[str, ...] = ()
    header: tuple[str, ...] = ()
    """One title for each column, once the table is `headed`."""

    def __len__(self) -> int:
        return len(self.lines)

    def row(self, index: int) -> list[str]:
        """Less the empty cells at its end."""
        cells = [column[index].as_py() for column in self.columns]
        while cells and not cells[-1]:
            cells.pop()
        return cells

    @cached_property
    def top(self) -> list[list[str]]:
        """The rows among which the table proper begins."""
        return [self.row(index) for index in range(min(len(self), _MOST_TITLE_ROWS + 2))]

    @cached_property
    def numeric(self) -> list[bool]:
        """For each column, whether its first rows hold numbers."""
        return [is_numeric(column[:_ROWS_SAMPLED]) for column in self.columns]

    @property
    def titles(self) -> list[str]:
        """A name of its own for each column: its title, or else its number."""
        header = self.header or [""] * len(self.columns)
        numbered = range(1, len(header) + 1)
        return distinct([t or f"column {n}" for n, t in enumerate(header, 1)], numbered)

    @property
    def numbers_its_rows(self) -> bool:
        """Whether the first column counts from 1 below the first row."""
        return self.texts(0)[1:] == list(map(str, range(1, len(self))))

    def by_title(self, without: Sequence[int] = ()) -> dict[str, pa.Array]:
        numbered = enumerate(zip(self.titles, self.columns, strict=True))
        return {title: column for index, (title, column) in numbered if index not in without}

    def texts(self, column: int) -> list[str]:
        return self.columns[column].to_pylist()

    def numbers(self, column: int) -> NDArray[np.float64]:
        """NaN where a cell is empty or says so; any other text is refused, with its line."""
        return numbers(
            self.columns[column],
            lambda row: f"Column {column + 1} on line {self.lines[row]:,} of {self.name}",
        )

    def keeping(self, rows: NDArray[np.bool_]) -> "Table":
        if rows.all():
            return self
        columns = [column.filter(rows) for column in self.columns]
        return replace(self, columns=columns, lines=self.lines[rows])

    def starting(self, row: int) -> "Table":
        """Without the rows above, and the columns at the sides that only they filled."""
        columns = [column[row:] for column in self.columns]
        used = [index for index, column in enumerate(columns) if filled(column).any()] or [0]
        return replace(self, columns=columns[used[0] : used[-1] + 1], lines=self.lines[row:])

    def untitled(self) -> "Table":
        """From the header on, or from the first row of values where there is no header."""
        width = max(map(len, self.top[(len(self.top) - 1) // 2 :]))
        wide = [index for index, cells in enumerate(self.top) if len(cells) >= width]
        # Of the wide rows above the first with a number, the last is the header.
        first = next((index for index in wide if any(map(is_number, self.top[index]))), 0)
        start = max((index for index in wide if index < first), default=wide[0])
        return self.starting(start)

    def headed(self, *, row_names: bool = False) -> "Table":
        """With the first row as the header. Rows that repeat it, as in joined files, go too.

        R gives its column of row numbers, or of `row_names`, no title.
        """
        header = [column[0].as_py() for column in self.columns]
        row_names = row_names and bool(filled(self.columns[-1])[1:].all())
        if not header[-1] and (row_names or self.numbers_its_rows):
            header = ["", *header[:-1]]
        repeats = np.arange(len(self)) == 0
        again = np.flatnonzero(mask(pc.equal(self.columns[0], self.columns[0][0])))
        for column in self.columns[1:]:
            again = again[mask(pc.equal(column.take(again), column[0]))]
        repeats[again] = True
        return replace(self.keeping(~repeats), header=tuple(header))

    def refuse_rows(self, wrong: NDArray[np.bool_], fault: str) -> None:
        for row in np.flatnonzero(wrong)[:1]:
            cells = ", ".join(self.row(row))
            raise InputError(f"Line {self.lines[row]:,} of {self.name} {fault}: {cells!r:.80}")


def whole_table(
    file: UserFile, separator: str | None = None, sheet: ChooseSheet = first_sheet
) -> Table:
    """With any title rows."""
    comments: Sequence[str] = ()
    if file.is_workbook:
        blocks, title = split_workbook(file, sheet)
        layout = f"sheet {title!r} of a workbook"
    else:
        separator = separator or find_separator(file.text)
        blocks, comments = split_text(file.text, separator, file.name)
        layout = f"{file.encoding} text, separated by {separator}s"
    columns, lines = blocks.joined()
    table = Table(file.name, list(map(_cleaned, columns)), lines, layout, tuple(comments))
    used = np.zeros(len(table), dtype=bool)
    for column in table.columns:
        used |= filled(column)
    if not used.any():
        raise InputError(f"{file.name} is empty: it has no rows of two columns.")
    return table.keeping(used).starting(0)


def _cleaned(column: pa.Array) -> pa.Array:
    column = pc.utf8_trim_whitespace(column)
    if not pc.any(pc.starts_with(column, "'")).as_py():
        return column
    coded = column.dictionary_encode()
    return pa.array(map(unescaped, coded.dictionary.to_pylist()), pa.string()).take(coded.indices)
