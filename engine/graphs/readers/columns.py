"""A column of values as text or as numbers, whether it came from a file or from an object."""

import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from engine.errors import InputError

Column = Any
"""An Arrow array of text, a NumPy array, or a list with None where a value is missing."""

MISSING = ("", "na", "n/a", "#n/a", "nan", "null", "none", "\\n", "-", "?")
_POINT = r"([1-9]\d{0,2}(,\d{3})+|\d+)(\.\d*)?|\.\d+"
_COMMA = r"([1-9]\d{0,2}(\.\d{3})+|\d+)(,\d*)?|,\d+"
_THOUSANDS_APART = "[\u00a0\u202f\u2009’]([0-9]{3})"
_WITH_POINT, _WITH_COMMA = (
    rf"(?i)^[-+−]?(({digits})(e[-+]?\d+)?|inf|infinity|nan)$" for digits in (_POINT, _COMMA)
)


def is_number(cell: str) -> bool:
    return bool(re.match(_WITH_POINT, cell) or re.match(_WITH_COMMA, cell))


def as_text(value: object) -> str:
    """A whole number has no decimals: tables turn ids into floats."""
    if isinstance(value, float | np.floating):
        return "" if np.isnan(value) else str(value).removesuffix(".0")
    return "" if value is None else str(value)


def texts(column: Column) -> list[str]:
    return column.to_pylist() if isinstance(column, pa.Array) else list(map(as_text, column))


def text_array(column: Column) -> pa.Array:
    return column if isinstance(column, pa.Array) else pa.array(texts(column), pa.string())


def taken(column: Column, rows: NDArray[np.intp]) -> Column:
    """The values at `rows`; −1 takes a missing one."""
    if isinstance(column, pa.Array):
        return column.take(pa.array(rows, mask=rows < 0)).fill_null("")
    if isinstance(column, np.ndarray) and rows.min(initial=0) >= 0:
        return column[rows]
    return [None if row < 0 else column[row] for row in rows.tolist()]


def is_numeric(column: Column) -> bool:
    """Whether it has a number, and nothing else but missing values."""
    try:
        return not np.isnan(numbers(column, str)).all()
    except InputError:
        return False


def is_mostly_numeric(column: Column) -> bool:
    cells = [cell for cell in texts(column[:200]) if cell.lower() not in MISSING]
    return 2 * sum(map(is_number, cells)) > len(cells)


def plain(title: str) -> str:
    """A title as it is compared: `Parent ID` and `parent_id` are one."""
    return re.sub(r"[\W_]", "", title.lower())


def numbers(column: Column, place: Callable[[int], str]) -> NDArray[np.float64]:
    """NaN where a value is missing. `place` words where a row's value stands, for messages.

    A decimal comma is understood, unless the whole column could as well be thousands.
    """
    if isinstance(column, np.ndarray) and column.dtype.kind in "biuf":
        if column.ndim > 1:
            raise InputError(f"{place(0)} is a list, and not one number.")
        return column.astype(np.float64)
    cells = text_array(column)
    try:
        return cells.cast(pa.float64()).to_numpy()
    except pa.ArrowInvalid:
        cells = pc.if_else(pc.is_in(pc.utf8_lower(cells), pa.array(MISSING)), "nan", cells)
        cells = pc.replace_substring_regex(cells, _THOUSANDS_APART, r"\1")
    point, comma = (mask(pc.match_substring_regex(cells, p)) for p in (_WITH_POINT, _WITH_COMMA))
    if not point.all() and not comma.all():
        row = int(max(point.argmin(), comma.argmin()))
        raise InputError(f"{place(row)} is {cells[row].as_py()!r:.60}, which is not a number.")
    row = pc.index(pc.match_substring(cells, ","), True).as_py()
    if row >= 0 and point.all() and comma.all():
        raise InputError(
            f"{place(row)} is {cells[row].as_py()!r:.60}, where the comma may mark decimals or "
            "thousands. Save the numbers with a decimal point, and no mark for thousands."
        )
    changes = {",": ""} if point.all() else {".": "", ",": "."}
    for old, new in (changes | {"−": "-"}).items():
        cells = pc.replace_substring(cells, old, new)
    return cells.cast(pa.float64()).to_numpy()


def mask(flags: pa.Array) -> NDArray[np.bool_]:
    return flags.to_numpy(zero_copy_only=False)


def filled(column: pa.Array) -> NDArray[np.bool_]:
    return pc.binary_length(column).to_numpy() > 0


def distinct(names: Sequence[str], marks: Sequence[object]) -> list[str]:
    """The names, each followed by its mark in brackets if an earlier one is the same."""
    used, seen, result = set(names), set[str](), []
    for name, mark in zip(names, marks, strict=True):
        if name in seen:
            while name in used:
                name = f"{name} ({mark})"
            used.add(name)
        seen.add(name)
        result.append(name)
    return result
