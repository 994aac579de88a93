"""What a user may say about how a graph is to be read."""

import re
from collections.abc import Sequence
from typing import Any, TypedDict

from engine.graphs.readers.ambiguity import flag


class Options(TypedDict, total=False):
    """None leaves a choice to the reader. A column is a title or a number from 1; "" is none."""

    file_format: str | None
    sheet: str | None
    separator: str | None
    header: bool | None
    source_column: str | int | None
    target_column: str | int | None
    length_column: str | int | None
    sign_column: str | int | None
    node_sheet: str | None
    id_column: str | int | None
    name_column: str | int | None
    class_column: str | int | None
    value_column: str | int | None
    split_column: str | int | None
    feature_columns: str | Sequence[str] | None


HELP = {
    "file_format": "edges, taxonomy, matrix, graphml, gexf, gml, pajek, mtx, sif, json or newick.",
    "sheet": "The workbook's sheet with the edges.",
    "separator": "What stands between cells: tab, semicolon, comma, bar or space.",
    "header": "Whether the table's first row names its columns.",
    "source_column": "Where each edge starts; in a taxonomy, the parent.",
    "target_column": "Where each edge ends; in a taxonomy, the child.",
    "directed": "Whether edges have a direction.",
    "length_column": "Each edge's length. Without one, distances are hops.",
    "sign_column": "Each arc's sign: a positive or negative number, or + and -.",
    "nodes": "A table with a row for each node: names, classes, features, a target or a split.",
    "node_sheet": "The workbook's sheet with the nodes.",
    "id_column": "The node table's column with the ids that the edges use.",
    "name_column": "What to call each node, in place of its id.",
    "class_column": "Each node's class, for classification and for colour.",
    "value_column": "Each node's numeric target, for regression.",
    "split_column": "Each node's part of your own split: train, val or test.",
    "feature_columns": "The model's inputs, as in age,height or f*.",
}
NODE_OPTIONS = list(HELP)[list(HELP).index("nodes") :]


def command_words(path: str, options: dict[str, Any]) -> tuple[str, ...]:
    """What loads the same graph on the command line."""
    words = [re.sub("^-", "./-", path)]
    for option, value in options.items():
        if isinstance(value, bool):
            words.append(flag(option, value))
        else:
            several = isinstance(value, Sequence) and not isinstance(value, str)
            for item in (value or [""]) if several else [value]:
                words += [flag(option), str(item)]
    return tuple(words)
