"""Which of the nodes' columns are a model's inputs, and their values."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from engine.errors import InputError
from engine.graphs.readers.columns import MISSING, Column, is_mostly_numeric, numbers, plain, texts
from engine.graphs.readers.listing import Listing
from engine.graphs.readers.reading import Reading

_ONE, _ALL = re.compile(r"(f|x|feat|feature)\d+"), ("x", "feat", "feature", "features")
_NO_INPUTS = {"id", "index", "unnamed", "class", "label", "target", "split", "fold", "mask"}
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_FEWEST_TO_TELL = 12


def usual_features(
    listing: Listing, from_table: Sequence[str], roles: dict[str, str], reading: Reading
) -> list[str]:
    """A node table's other numbers. Those in a graph's own file are mostly layout, and stay out."""
    # A column such as `price_band` would give away `price`.
    predicted = [roles[option] for option in ("class_column", "value_column") if option in roles]
    barred, tabled = _NO_INPUTS | set(map(plain, predicted)), set(from_table) - {"column 1"}
    answers = {
        title: _answers(listing, title, numeric=title == roles.get("value_column"))
        for title in predicted
    }

    def serves(title: str, column: Column) -> bool:
        words = map(str.lower, [*_WORD.findall(title), *re.split(r"[\W_]+", title)])
        if title in roles.values() or barred & {plain(title), *words}:
            return False
        if title == listing.roles.get("feature_columns"):
            return True
        if _is_wide(column):
            return plain(title) in _ALL
        if title not in tabled and not _ONE.fullmatch(plain(title)):
            return False
        try:
            values = numbers(column, listing.place_of(title))
        except InputError as error:
            if is_mostly_numeric(column):
                reading.say("Check", f"{error} So that column is no feature by default.")
            return False
        for answer in (answer for answer in answers if _recodes(values, answers[answer])):
            reading.say("Check", f"{title!r:.40} gives {answer!r:.40} away, so it is no feature.")
            return False
        return not np.isnan(values).all()

    return [title for title, column in listing.node_columns.items() if serves(title, column)]


def feature_table(listing: Listing, titles: Sequence[str]) -> NDArray[np.float32]:
    with np.errstate(over="ignore"):
        return np.column_stack([_values(title, listing) for title in titles])


def _answers(listing: Listing, title: str, *, numeric: bool) -> NDArray[np.float64]:
    """Targets, or a number for each class; NaN where a node has none."""
    column = listing.node_columns[title]
    if numeric:
        return numbers(column, listing.place_of(title))
    cells = texts(column)
    codes = {cell: code for code, cell in enumerate(set(cells)) if cell.lower() not in MISSING}
    return np.array([codes.get(cell, np.nan) for cell in cells], dtype=np.float64)


def _recodes(values: NDArray[np.float64], answers: NDArray[np.float64]) -> bool:
    """Whether they are the answers under other numbers, as a class's code or a price's log is."""
    known = np.isfinite(values) & np.isfinite(answers)
    if known.sum() < _FEWEST_TO_TELL:
        return False
    (kinds, own), (levels, theirs) = (
        np.unique(column[known], return_inverse=True) for column in (values, answers)
    )
    if len(kinds) != len(levels) or len(kinds) < 2:
        return False
    if 2 * len(kinds) <= len(own):  # Without repeats, any two columns match one to one.
        return len(np.unique(own * len(kinds) + theirs)) == len(kinds)
    return np.array_equal(own, theirs) or np.array_equal(own, len(kinds) - 1 - theirs)


def _is_wide(column: Column) -> bool:
    """Whether each node has a list of values in it."""
    return any(isinstance(cell, list | tuple) or getattr(cell, "ndim", 0) for cell in column[:1])


def _values(title: str, listing: Listing) -> NDArray[np.float32]:
    column, place = listing.node_columns[title], listing.place_of(title)
    if not _is_wide(column):
        column = numbers(column, place)
    try:
        values = np.asarray(column, dtype=np.float32).reshape(len(column), -1)
    except (ValueError, TypeError):
        raise InputError(f"Every node needs as many numbers in {title!r:.40}.") from None
    for row in np.flatnonzero(~np.isfinite(values).all(axis=1))[:1]:
        raise InputError(
            f"{place(int(row))} is missing or not finite. Fill it in, or choose other features."
        )
    return values
