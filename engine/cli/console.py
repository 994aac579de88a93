"""A terminal on which text stays text."""

from collections.abc import Mapping, Sequence

from rich.console import Console
from rich.table import Table


def plain_console(*, stderr: bool = False) -> Console:
    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)


def table_of(rows: Sequence[Mapping[str, str]]) -> Table:
    """Each row has its cells by their columns' titles."""
    table = Table(*rows[0], box=None)
    for row in rows:
        table.add_row(*row.values())
    return table
