"""Text with a separator between its cells. Arrow parses what is regular, and `csv` the rest."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import csv as arrow_csv

from engine.errors import InputError
from engine.graphs.readers.blocks import Blocks, Row

SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "bar": "|", "space": " "}
_ROWS_SAMPLED, _CHARACTERS_SAMPLED = 200, 500_000
# A hashtag at the start of a row is a node's name, so a comment's mark stands apart.
# In `#,source,target` it is a cell.
_COMMENT = re.compile(r' *"?(sep=|[#%]+(?!"?[,;|]"?\w)(\W|$))', re.IGNORECASE)
_LATER_COMMENT = re.compile(rb'\n"?[#%]+\W')
_NUMBERS_AND_SPACE = re.compile(r"[-+.e\d\s]*")


def find_separator(text: str) -> str:
    """The first that splits most rows. Sniffers are misled by titles, and by spaces in names."""
    lines = (line for line in text[:_CHARACTERS_SAMPLED].split("\n") if line.strip())
    sample = list(islice((line for line in lines if not _COMMENT.match(line)), _ROWS_SAMPLED))
    if all(map(_NUMBERS_AND_SPACE.fullmatch, sample)) and re.search(r"\d \d", "\n".join(sample)):
        return "space"  # KONECT mixes spaces and tabs.
    widths = {name: [_width(line, mark) for line in sample] for name, mark in SEPARATORS.items()}
    for name, found in widths.items():
        if name != "space" and len(set(found)) == 1 and found[0] > 2:
            return name
    split = {name: sum(width > 1 for width in found) for name, found in widths.items()}
    most, most_marked = max(split.values()), max(list(split.values())[:-1])
    least = min(most / 2, most_marked) if most_marked > 1 else most
    return next(name for name, count in split.items() if count >= least)


def split_text(text: str, separator: str, name: str) -> tuple[Blocks, list[str]]:
    """The cells, and the comments among the first rows."""
    mark, blocks, comments = SEPARATORS[separator], Blocks(name), list[str]()
    blocks.check_room(text.count("\n") - text.count("\n\n"), 0)
    text = _with_corner(text, mark)
    stream = io.BytesIO((text.replace("\t", " ") if mark == " " else text).encode())
    table = _reader(_without_comments(stream, comments), mark, strict=True)
    rows: Iterator[Row] = ((table.line_num, cells) for cells in table if cells)
    try:
        top = list(islice(rows, _ROWS_SAMPLED))
        blocks.add_rows(top)
        heading, rest = comments.copy(), stream.getvalue()[stream.tell() :].rstrip(b"\n")
        if rest and (columns := _regular_columns(rest, mark, len(top[-1][1]))):
            blocks.add_columns(columns, table.line_num + 1 + np.arange(len(columns[0])))
        else:
            blocks.add_rows(rows)
    except csv.Error as error:
        raise InputError(
            f"{name} is not a table, or is cut short: {error} at line {table.line_num:,}. "
            "Look for a quotation mark without its pair."
        ) from error
    return blocks, heading


def _with_corner(text: str, mark: str) -> str:
    """R's `write.table` quotes its titles and row names, and gives the row names no title."""
    cell = r'"[^"\n]*+"'
    top = re.match(rf'({cell}(?:{re.escape(mark)}{cell})++)\n("[^\n]*)', text)
    short = top and _width(top[1], mark) + 1 == _width(top[2], mark)
    return f'""{mark}{text}' if short else text


def comment_lines(text: str, after: int) -> list[int]:
    """The numbers of those below that line."""
    lines = enumerate(islice(io.StringIO(text), after, None), start=after + 1)
    return [number for number, line in lines if _COMMENT.match(line)]


def _reader(lines: Iterable[str], mark: str, *, strict: bool = False) -> Any:
    return csv.reader(lines, delimiter=mark, skipinitialspace=True, strict=strict)


def _width(line: str, mark: str) -> int:
    return len(next(_reader([line[:10_000].strip(" ")], mark)))


def _without_comments(lines: Iterable[bytes], comments: list[str]) -> Iterator[str]:
    for line in map(bytes.decode, lines):
        if _COMMENT.match(line):
            comments.append(line.strip())
            yield "\n"
        else:
            yield line.rstrip(" \n") + "\n"


def _regular_columns(text: bytes, mark: str, width: int) -> list[pa.Array] | None:
    """None unless each line is a row of `width` cells, which Arrow splits as `csv` would."""
    text = b"\n" + text + b"\n"
    if mark == " " and b'"' not in text:  # Aligned columns, and KONECT's space at a line's end.
        while b"  " in text:
            text = text.replace(b"  ", b" ")
        text = text.replace(b" \n", b"\n").replace(b"\n ", b"\n")
    padding = [b"  ", b"\n "] if mark == " " else [f'{mark} "'.encode(), b'\n "']
    if text.count(b'"') % 2 or _LATER_COMMENT.search(text) or any(p in text for p in padding):
        return None
    names = list(map(str, range(width)))
    try:
        table = arrow_csv.read_csv(
            pa.py_buffer(text)[1:],
            arrow_csv.ReadOptions(column_names=names, block_size=len(text), use_threads=False),
            arrow_csv.ParseOptions(delimiter=mark, ignore_empty_lines=False),
            arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        )
    except pa.ArrowInvalid:
        return None
    whole = len(table) == text.count(b"\n") - 1
    return [column.combine_chunks() for column in table.columns] if whole else None
