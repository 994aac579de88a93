"""Where an edge table begins, whether it has a header, and what a header's words mean."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import pyarrow as pa
import pyarrow.compute as pc

from engine.errors import InputError
from engine.graphs.readers.ambiguity import Ambiguous
from engine.graphs.readers.columns import MISSING, is_number, plain
from engine.graphs.readers.reading import Reading
from engine.graphs.readers.table import Table

ROW_NUMBERS = ("", "id", "index", "row", "edge", "edgeid", "unnamed0")
_FROM = ("source", "src", "from", "origin", "sender", "head", "subject", "start")
_TO = ("target", "tgt", "dst", "destination", "dest", "to", "receiver", "tail", "object", "end")
_VAGUE = ("head", "subject", "start")
_FILLING = "(?:node|vertex|n)?(?:id|name|label)?"
_END = re.compile(rf"{_FILLING}({'|'.join(_FROM + _TO)}){_FILLING}")
_NUMBERED = re.compile(r"([^\W\d]{2,})([1a])(id|name)?")
_PARENT = re.compile(r"parent(\w*)|pid")
_CHILD = (
    "id",
    "uniqueid",
    "child",
    "childid",
    "childname",
    "node",
    "nodeid",
    "code",
    "key",
    "name",
)
_ROWS_SAMPLED = 200


def named_ends(titles: Sequence[str]) -> tuple[int, int] | None:
    """The columns that edges run from and to, if the titles say."""
    keys = list(map(plain, titles))
    words: dict[str, int] = {}
    for column in sorted(range(len(keys)), key=lambda column: len(keys[column])):
        if match := _END.fullmatch(keys[column]):
            words.setdefault(match[1], column)
    # Words such as `start` or `tier 1` are ends only where they lead the table.
    first = int(len(keys) > 2 and keys[0] in ROW_NUMBERS)
    for start, end in product(_FROM, _TO):
        if start in words and end in words:
            ends = words[start], words[end]
            if start not in _VAGUE or min(ends) <= first:
                return ends
    for match in filter(None, map(_NUMBERED.fullmatch, keys[first : first + 1])):
        second, third = (match.expand(rf"\g<1>{chr(ord(match[2]) + n)}\3") for n in (1, 2))
        if second in keys and third not in keys:  # as in gene1 and gene2
            return first, keys.index(second)
    return None


def named_family(titles: Sequence[str]) -> tuple[int, list[int]] | None:
    """The parents' column in a taxonomy, and those that may hold the children, likeliest first."""
    keys = list(map(plain, titles))
    for column in sorted(range(len(keys)), key=lambda column: not keys[column].endswith("id")):
        if match := _PARENT.fullmatch(keys[column]):
            own = [match[1], f"child{match[1]}"] if match[1] else []
            if children := [keys.index(key) for key in (*own, *_CHILD) if key in keys]:
                return column, children
    return None


def from_its_start(table: Table, reading: Reading) -> Table:
    """Without title rows, and headed if it has a header."""
    start = next((row for row, cells in enumerate(table.top) if len(cells) > 1), None)
    if start is None:
        raise InputError(f"{table.name} has no rows of two columns. Write one edge a row: a,b")
    start, headed = _known_header(table, reading) or _above_numbers(table) or (start, False)
    titles = [" ".join(cells) for cells in table.top[:start]]
    if titles:
        reading.say("Ignored", f"The rows before line {table.lines[start]} were taken as a title.")
    table = replace(table.starting(start), comments=(*table.comments, *titles))
    if reading.choose("header", (True, False), headed):
        return table.headed()
    for comment in table.comments[-1:]:  # SNAP and NumPy write the header as one.
        words = re.split(r"[,;|\s]+", comment.lstrip("#% \t"))
        if comment.startswith("#\t") and len(words) == len(table.columns) - 1:
            words = ["#", *words]
        if len(words) == len(table.columns) and named_ends(words):
            return replace(table, header=tuple(words))
    return table


def _known_header(table: Table, reading: Reading) -> tuple[int, bool] | None:
    asked = {str(reading.options.get(f"{end}_column")).lower() for end in ("source", "target")}
    asked = {title for title in asked - {"none", ""} if not title.isdecimal()}
    for row, cells in enumerate(table.top):
        numbered = cells[:3] in (["", "0", "1"], ["", "V1", "V2"])  # untitled, by pandas and R
        if numbered or (asked and asked <= {cell.lower() for cell in cells}):
            return row, True
        family = named_family(cells)
        ends = named_ends(cells) or (family and (family[0], family[1][0]))
        if not ends or _starts_a_series(table, row, ends[0]):
            continue
        if _stands_apart(table, row, ends):
            return row, True
        if not row and not _NUMBERED.fullmatch(plain(cells[ends[0]])):
            if "header" in reading.options:
                return row, True
            raise Ambiguous(
                f"Line {table.lines[row]} of {table.name}, {', '.join(cells)!r:.60}, looks like a "
                "header, but a node has one of its words as a name.",
                "header",
                (True, False),
            )
    return None


def _above_numbers(table: Table) -> tuple[int, bool] | None:
    """Above columns of numbers, a row with words there is a title or header, whatever it says."""
    sample = [column[:_ROWS_SAMPLED].to_pylist() for column in table.columns[:20]]
    half = len(table.top) // 2
    numeric = [cells for cells in sample if all(map(is_number, cells[half:]))]
    rows = list(zip(*numeric, strict=True))
    first = next((row for row, cells in enumerate(rows) if all(map(is_number, cells))), 0)
    wordy = [row for row in range(first) if not any(map(is_number, rows[row]))]
    if not wordy or not _stands_apart(table, wordy[-1], (0, 1)):
        return None
    row = wordy[-1]
    if len(table.top[row]) != len(table.top[row + 1]):
        by_r = 1 < len(table.top[row]) == len(table.top[row + 1]) - 1
        return (row, True) if by_r and table.starting(row).numbers_its_rows else (row + 1, False)
    return None if all(cell.lower() in MISSING for cell in rows[row]) else (row, True)


def _stands_apart(table: Table, row: int, ends: tuple[int, int]) -> bool:
    """Words such as `node1` or `start` may be nodes; then one of them occurs in another edge."""
    first, second = (table.columns[end] for end in ends)
    words = pa.array([column[row].as_py() for column in (first, second)])
    words = words.filter(pc.not_equal(words, ""))
    using = pc.or_(pc.is_in(first, words), pc.is_in(second, words))
    same = pc.and_(pc.equal(first, first[row]), pc.equal(second, second[row]))
    return not pc.any(pc.and_not(using, same)).as_py()


def _starts_a_series(table: Table, row: int, column: int) -> bool:
    """`gene1` above `gene3` is a node like it."""
    stems = [
        re.sub(r"\d+$", "#", cell) for cell in table.columns[column][row : row + 2].to_pylist()
    ]
    return len(stems) == 2 and stems[0] == stems[1] and stems[0].endswith("#")
