"""A sheet of an Excel workbook. Its rows are streamed, so a stray far cell costs little."""

import io
import re
import warnings
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

from engine.errors import InputError
from engine.graphs.readers.ambiguity import Ambiguous
from engine.graphs.readers.blocks import Blocks, Row
from engine.graphs.readers.columns import as_text
from engine.graphs.readers.reading import Reading
from engine.graphs.readers.user_file import UserFile

_MOST_ROWS = 2**20
"""Excel's own limit."""
_ROWS_SAMPLED = 20

ChooseSheet = Callable[[list[str]], str]
"""Given the names of the sheets that hold a table."""


def first_sheet(names: list[str]) -> str:
    return names[0]


def sheet_chooser(reading: Reading, option: str, pattern: str) -> ChooseSheet:
    """The user's choice, the only sheet, or the only one whose name fits; else a question."""

    def choose(names: list[str]) -> str:
        fitting = [name for name in names if re.search(pattern, name, re.IGNORECASE)] or names
        if not (name := reading.choose(option, names, fitting[0] if len(fitting) == 1 else None)):
            raise Ambiguous(f"The workbook has {len(names)} sheets with a table.", option, names)
        return name

    return choose


def split_workbook(file: UserFile, choose: ChooseSheet) -> tuple[Blocks, str]:
    """The cells of the chosen sheet, and its name."""
    import openpyxl

    warnings.filterwarnings("ignore", module="openpyxl")  # about styles, which are not read
    blocks = Blocks(file.name)
    try:
        book = openpyxl.load_workbook(io.BytesIO(file.content), read_only=True, data_only=True)
        tables = [sheet.title for sheet in book.worksheets if _holds_table(sheet)]
        title = choose(tables or book.sheetnames[:1])
        blocks.add_rows(_rows(book[title]))
    except InputError:
        raise
    except Exception as error:  # openpyxl has no error of its own for a damaged part
        raise InputError(f"{file.name} cannot be read as an Excel workbook: {error}.") from error
    return blocks, title


def _holds_table(sheet: Any) -> bool:
    return any(sum(map(bool, cells)) > 1 for _, cells in islice(_rows(sheet), _ROWS_SAMPLED))


def _rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # Some programs state them wrongly.
    for line, values in enumerate(islice(sheet.values, _MOST_ROWS), start=1):
        cells = [as_text(value) for value in values]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield line, cells
