"""Which of the nodes' columns are a model's inputs, and their values."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from engine.errors import InputError
from engine.graphs.readers.columns import Column, is_mostly_numeric, numbers, plain
from engine.graphs.readers.listing import Listing
from engine.graphs.readers.reading import Reading

_ONE, _ALL = re.compile(r"(f|x|feat|feature)\d+"), ("x", "feat", "feature", "features")
_NO_INPUTS = {"id", "index", "unnamed", "class", "label", "target", "split", "fold", "mask"}


def usual_features(
    listing: Listing, from_table: Sequence[str], roles: dict[str, str], reading: Reading
) -> list[str]:
    """A node table's other numbers. Those in a graph's own file are mostly layout, and stay out."""
    # A column such as `price_band` would give away `price`.
    predicted = [roles[option] for option in ("class_column", "value_column") if option in roles]
    barred, tabled = _NO_INPUTS | set(map(plain, predicted)), set(from_table) - {"column 1"}

    def serves(title: str, column: Column) -> bool:
        if title in roles.values() or barred & {plain(title), *re.split(r"[\W_]+", title.lower())}:
            return False
        if title == listing.roles.get("feature_columns"):
            return True
        if _is_wide(column):
            return plain(title) in _ALL
        if title not in tabled and not _ONE.fullmatch(plain(title)):
            return False
        try:
            return not np.isnan(numbers(column, listing.place_of(title))).all()
        except InputError as error:
            if is_mostly_numeric(column):
                reading.say("Check", f"{error} So that column is no feature by default.")
            return False

    return [title for title, column in listing.node_columns.items() if serves(title, column)]


def feature_table(listing: Listing, titles: Sequence[str]) -> NDArray[np.float32]:
    with np.errstate(over="ignore"):
        return np.column_stack([_values(title, listing) for title in titles])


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
