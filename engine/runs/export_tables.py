"""Tables as CSV and JSON, and the table of several runs."""

import csv
import io
from collections.abc import Iterable, Mapping
from typing import Any, Protocol

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv
from pydantic_core import to_json

from engine.graphs.readers.cells import escaped

Table = Mapping[str, np.ndarray | list[Any]]
"""Columns by name. None and NaN are empty cells."""

_ROWS_AT_ONCE = 20_000
_NEEDS_QUOTES = r'[",;|\s]'
_FIRST_SETTINGS = ("task", "model", "dim", "curvature", "seed", "noise", "gamma")


class Summarised(Protocol):
    def summary(self) -> dict[str, Any]: ...


def runs_table(runs: Iterable[Summarised]) -> Table:
    """A row for each run: what it is, its scores, and its other settings."""
    rows = [_row(run.summary()) for run in runs]
    names = dict.fromkeys(name for group in zip(*rows, strict=True) for r in group for name in r)
    merged = [{name: value for part in row for name, value in part.items()} for row in rows]
    return {name: [row.get(name) for row in merged] for name in names}


def table_csv(table: Table) -> bytes:
    """At full precision. Text that a spreadsheet would run as a formula gets an apostrophe."""
    header, body = io.StringIO(), io.BytesIO()
    csv.writer(header, lineterminator="\n").writerow(map(escaped, table))
    columns = pa.table({name: _for_spreadsheets(column) for name, column in table.items()})
    texts = (column for column in columns.columns if pa.types.is_string(column.type))
    quoted = any(pc.any(pc.match_substring_regex(c, _NEEDS_QUOTES)).as_py() for c in texts)
    style = "needed" if quoted else "none"  # For Arrow, all text needs them.
    arrow_csv.write_csv(
        columns, body, arrow_csv.WriteOptions(include_header=False, quoting_style=style)
    )
    content = header.getvalue().encode() + body.getvalue()
    # Without the mark, Excel reads other scripts than Latin as nonsense.
    return content if content.isascii() else "\ufeff".encode() + content


def table_json(table: Table) -> bytes:
    """A list with an object for each row."""
    starts = range(0, max(map(len, table.values()), default=0), _ROWS_AT_ONCE)
    parts = ({k: cells[at : at + _ROWS_AT_ONCE] for k, cells in table.items()} for at in starts)
    return b"[" + b",".join(json_bytes(rows_of(part))[1:-2] for part in parts) + b"]\n"


def rows_of(table: Table) -> list[dict[str, Any]]:
    columns = [c.tolist() if isinstance(c, np.ndarray) else c for c in table.values()]
    return [dict(zip(table, row, strict=True)) for row in zip(*columns, strict=True)]


def json_bytes(value: Any) -> bytes:
    return to_json(value, inf_nan_mode="null") + b"\n"


def _row(run: dict[str, Any]) -> list[dict[str, Any]]:
    """In groups, so that the scores of several tasks stay side by side."""
    spec, tested = run["spec"], run["constant"]["test"]
    ending = {"final_curvature": run["curvature"], "last_epoch": run["epochs"]}
    rest = ("kept_epoch", "effective_curvature", "share_at_limit", "train_seconds", "device")
    return [
        {name: run[name] for name in ("run_id", "status", "graph")},
        {name: spec[name] for name in _FIRST_SETTINGS},
        *({f"{part}_{name}": v for name, v in run[part].items()} for part in ("val", "test")),
        {f"constant_test_{name}": value for name, value in tested.items()},
        run["embedding"],
        ending | {name: run[name] for name in rest},
        spec,
    ]


def _for_spreadsheets(column: np.ndarray | list[Any]) -> pa.Array:
    if isinstance(column, list) and any(isinstance(value, str) for value in column):
        column = [None if value is None else str(value) for value in column]
    values = pa.array(column, from_pandas=True)
    if not pa.types.is_string(values.type):
        return values
    distinct = values.dictionary_encode()
    safe = [escaped(text) for text in distinct.dictionary.to_pylist()]
    return pa.array(safe, pa.string()).take(distinct.indices)
