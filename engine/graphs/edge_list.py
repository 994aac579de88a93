"""Plain two-column edge lists, as people and spreadsheets save them. Ids stay text."""

import csv
import io
import re
from collections.abc import Iterator
from pathlib import Path

import charset_normalizer
import numpy as np

from engine.errors import InputError
from engine.graphs.graph import Graph

MAX_BYTES = 200_000_000
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # Names give too little to guess among more.
_SEPARATORS = "\t;,| "
_LINES_SAMPLED, _MOST_TITLE_ROWS = 200, 10
_END_WORDS = "source|target|src|dst|from|to|parent|child|head|tail|start|end|origin|destination"
_END_NAME = re.compile(
    rf"({_END_WORDS}|node|vertex)[\W_]*(node)?[\W_]*(id|name|[12ab])?|id[\W_]*[12]", re.IGNORECASE
)
_ARC_END = re.compile("target|dst|to|end|destination", re.IGNORECASE)
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?", re.IGNORECASE)

Row = tuple[int, list[str]]
"""A line's number and its cells."""


def read_edge_list(path: Path, *, directed: bool = False) -> Graph:
    """Comments, empty rows, titles, a header and a third column of weights are passed over."""
    with path.open("rb") as file:
        content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise InputError(f"{path.name} is larger than the limit of {MAX_BYTES // 10**6} MB.")
    text = charset_normalizer.from_bytes(content, cp_isolation=_ENCODINGS, threshold=1).best()
    if text is None or "\0" in str(text):
        raise InputError(
            f"{path.name} is not a text file in a known encoding. Save it as UTF-8 CSV."
        )
    lines = io.StringIO(str(text), newline=None).readlines()
    try:
        rows = list(_rows(lines, _separator(lines), strict=True))
    except csv.Error as error:
        raise InputError(f"{path.name} is not a table: {error}.") from error

    while rows and not any(cells[0] for _, cells in rows):  # a table that starts in column B
        rows = [(line, cells[1:]) for line, cells in rows]

    start, columns, remarks = _find_edges(path.name, rows, directed)
    if not text.encoding.startswith(("ascii", "utf")):
        remarks.append(
            f"The file was read as {text.encoding}. If names look wrong, save it as UTF-8."
        )
    numbers: dict[str, int] = {}
    ends, width = [], max(len(cells) for _, cells in rows[max(start - 1, 0) : start + 1])
    for line, cells in rows[start:]:
        if not max(columns) < len(cells) <= width or not all(cells[c] for c in columns):
            raise InputError(
                f"Line {line} of {path.name} is not an edge like those before it: "
                f"{lines[line - 1].strip()!r:.80}"
            )
        ends += [numbers.setdefault(cells[column], len(numbers)) for column in columns]

    edges = np.array(ends, dtype=np.int64).reshape(-1, 2)
    graph = Graph.from_edges(
        path.name, edges, names=list(numbers), remarks=remarks, directed=directed
    )
    # A header in words that are not known here would be an edge between two nodes of its own.
    if start == 0 and len(edges) > 2 and edges[1:].min() > 1:
        doubt = (
            f"Line {rows[0][0]} of {path.name} shares no node with any other, so it may be "
            "a header. If it is, change it to source,target; if not, add that above it."
        )
        if graph.components.max() == 1:
            raise InputError(doubt)
        graph = graph.remarking(doubt)
    if dropped := len(edges) - len(graph.edges if graph.arcs is None else graph.arcs):
        return graph.remarking(f"Rows that are loops or repeat an edge were dropped: {dropped:,}.")
    return graph


def _rows(lines: list[str], separator: str, *, strict: bool = False) -> Iterator[Row]:
    """Rows with content, less empty cells at their end. `#` and `%` start comment lines."""
    kept = ("\n" if _is_comment(line) else line.rstrip() + "\n" for line in lines)
    table = csv.reader(kept, delimiter=separator, skipinitialspace=True, strict=strict)
    for row in table:
        cells = [cell.strip() for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield table.line_num, cells


def _is_comment(line: str) -> bool:
    """A hashtag at the start of a row is a node's name, so a comment's mark stands apart."""
    return bool(re.match(r'"?(sep=|[#%]+([\s\W]|$))', line, re.IGNORECASE))


def _separator(lines: list[str]) -> str:
    """The first that splits most rows. Sniffers are misled by titles, and by spaces in names."""
    sample = lines[:_LINES_SAMPLED]
    split = [sum(len(cells) > 1 for _, cells in _rows(sample, mark)) for mark in _SEPARATORS]
    least = (
        min(max(split) / 2, max(split[:-1]) or max(split)) if max(split[:-1]) > 1 else max(split)
    )
    return next(mark for mark, count in zip(_SEPARATORS, split, strict=True) if count >= least)


def _find_edges(name: str, rows: list[Row], directed: bool) -> tuple[int, list[int], list[str]]:
    """The first edge's row, the two columns of its ends, and remarks on what is ignored."""
    top = [cells for _, cells in rows[: _MOST_TITLE_ROWS + 1]]
    for index, cells in enumerate(top):
        named = [column for column, cell in enumerate(cells) if _END_NAME.fullmatch(cell)]
        if len(named) == 2 and _is_header(index, named, rows):
            others = [cell for column, cell in enumerate(cells) if cell and column not in named]
            if directed:
                named.sort(key=lambda column: bool(_ARC_END.match(cells[column])))
            return index + 1, named, [f"Columns ignored: {', '.join(others)}."] * bool(others)

    start = next((index for index, cells in enumerate(top) if len(cells) > 1), None)
    if start is None:
        raise InputError(f"{name} has no rows of two columns. Write one edge a row, as in: a,b")
    # Above rows of numbers, rows without any are a title or a header, whatever their words.
    numbers = [
        [bool(_NUMBER.fullmatch(c)) for c in cells[:2]] for _, cells in rows[:_LINES_SAMPLED]
    ]
    wordy = next((index for index, found in enumerate(numbers) if any(found)), 0)
    if wordy < len(top) and all(map(all, numbers[wordy:])):
        start = max(start, wordy)
    line, first = rows[start]
    if len(first) > 3 or (len(first) == 3 and not _NUMBER.fullmatch(first[2])):
        raise InputError(
            f"Line {line} of {name} has {len(first)} columns. Keep only the two ends of each edge, "
            "or head them 'source' and 'target'."
        )
    remarks = [f"The rows before line {line} were taken as a title or header."] * bool(start)
    return start, [0, 1], remarks + ["The third column was ignored."] * (len(first) == 3)


def _is_header(index: int, columns: list[int], rows: list[Row]) -> bool:
    """Names such as `node1` or `start` may be nodes; then one of them occurs in another edge."""
    titles = {rows[index][1][column] for column in columns}
    later = (cells for _, cells in rows[index + 1 :])
    return not any(titles.intersection(cells) and cells != rows[index][1] for cells in later)
