"""Which of the nodes' columns are their names, classes, targets, split and features."""

import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from engine.graphs.readers.ambiguity import listed
from engine.graphs.readers.columns import (
    MISSING,
    Column,
    distinct,
    is_mostly_numeric,
    is_numeric,
    numbers,
    plain,
    texts,
)
from engine.graphs.readers.listing import Listing
from engine.graphs.readers.node_features import feature_table, usual_features
from engine.graphs.readers.reading import Reading

ID_WORDS = ("id", "nodeid", "node", "vertex", "key", "uniqueid")
NAME_WORDS = ("name", "label", "title")
_CLASS_WORDS = ("class", "label", "target", "category", "group", "community", "club")
_NO_CLASS = {"NA", "N/A", "#N/A", "#NV", "<NA>", "NaN", "nan", "NULL", "\\N"}
_PARTS = {"training": "train", "validation": "val", "valid": "val", "dev": "val", "testing": "test"}
_WORDING = {
    "name_column": "Names",
    "class_column": "Classes",
    "value_column": "Numeric targets",
    "split_column": "The split's parts",
}
_SHARE_DISTINCT = 0.9
"""Of a `label` column that names the nodes. One with more repeats holds their classes."""


def node_roles(
    listing: Listing, from_table: Sequence[str], reading: Reading
) -> tuple[dict[str, Any], set[str]]:
    """Arguments for `Graph.from_edges`, and the titles that they were taken from."""
    columns, titles = listing.node_columns, list(listing.node_columns)
    used = {str(reading.options.get(option, "")).lower() for option in _WORDING}
    chosen: dict[str, str] = {}
    for option, (words, fits) in _usual(from_table).items():
        free = [t for word in words for t in titles if plain(t) == word and t.lower() not in used]
        if option == "class_column":  # Beside a `name`, Gephi's `Label` is a second name.
            free = [t for t in free if plain(t) != "label" or not _are_names(columns[t])]
        usual = listing.roles.get(option) or next(
            (t for t in free if plain(t) == "name" or fits(columns[t])), ""
        )
        usual = "" if usual.lower() in used else usual
        if title := reading.column(option, titles, usual, listing.node_titles):
            chosen[option] = title
            used.add(title.lower())
            reading.say("Nodes", f"{_WORDING[option]} are from {title!r:.40}.")
    asked = "feature_columns" in reading.options
    inputs = [] if asked else usual_features(listing, from_table, chosen, reading)
    features = reading.columns("feature_columns", titles, inputs, listing.node_titles)

    parts: dict[str, Any] = {"names": listing.ids}
    if title := chosen.get("name_column", ""):
        parts["names"] = _names(texts(columns[title]), listing.ids, reading)
    if title := chosen.get("class_column", ""):
        parts["labels"] = _classes(columns[title], reading)
    if title := chosen.get("value_column", ""):
        parts["targets"] = numbers(columns[title], listing.place_of(title))
    if title := chosen.get("split_column", ""):
        parts["split"] = _split(columns[title])
    if features:
        parts["features"] = feature_table(listing, features)
        reading.say("Nodes", f"Features are from {listed(features)}.")
    for option in ("class_column", "value_column"):
        if chosen.get(option) in features:
            reading.say("Check", f"{chosen[option]!r:.40} is both an input and to be predicted.")
    return parts, {*chosen.values(), *features}


def _usual(
    from_table: Sequence[str],
) -> dict[str, tuple[Sequence[str], Callable[[Column], bool]]]:
    """For each role, the titles that suggest it and a test of the values."""
    bare = ["column2"] * (list(from_table) == ["column 2"])  # a list of nodes and their classes
    return {
        "name_column": (NAME_WORDS, _are_names),
        "value_column": (("target",), is_mostly_numeric),
        "class_column": ((*_CLASS_WORDS, *bare), lambda c: any(texts(c)) and not _has_fractions(c)),
        "split_column": (("split", "set", "partition"), lambda c: "train" in _split(c)),
    }


def _names(names: list[str], ids: list[str], reading: Reading) -> list[str]:
    names = [name or own for name, own in zip(names, ids, strict=True)]
    if repeated := len(names) - len(set(names)):
        reading.say("Nodes", f"Names that repeat got their id in brackets: {repeated:,}.")
    return distinct(names, ids)


def _classes(column: Column, reading: Reading) -> list[str]:
    """R writes `NA` for none, but among codes such as `EU` it is a class."""
    cells = texts(column)
    blanks = set(cells) & _NO_CLASS
    if all(re.fullmatch("[A-Z]{2}|", cell) for cell in set(cells) - blanks):
        blanks -= {"NA"}
    if blanks:
        reading.say("Check", f"A class of {listed(sorted(blanks))} was taken as missing.")
    return ["" if cell in blanks else cell for cell in cells]


def _split(column: Column) -> list[str]:
    parts = (part.lower() for part in texts(column))
    return ["" if part in MISSING else _PARTS.get(part, part) for part in parts]


def _are_names(column: Column) -> bool:
    names = [name for name in texts(column) if name]
    return len(set(names)) > _SHARE_DISTINCT * len(names) and not _has_fractions(column)


def _has_fractions(column: Column) -> bool:
    return is_numeric(column) and bool((np.abs(np.modf(numbers(column, str))[0]) > 0).any())
