"""What the store holds, as text for a terminal."""

from collections.abc import Sequence

from rich.cells import cell_len
from rich.filesize import decimal

from engine.analysis.metrics import METRICS
from engine.runs.store_index import StoredGraph, StoredRun, StoreIndex


def print_runs(runs: Sequence[StoredRun], most: int | None) -> None:
    def row(run: StoredRun) -> list[object]:
        metric, value = run.headline
        c = run.spec["curvature"]
        return [
            run.id, _when(run), run.graph, *(run.spec[name] for name in ("task", "model", "dim")),
            c if c == "learn" else f"{c:g}", run.spec["seed"], run.status,
            f"{METRICS[metric].label} {'–' if value is None else f'{value:.3g}'}",
        ]  # fmt: skip

    titles = ["Run", "Stored", "Graph", "Task", "Model", "dim", "c", "Seed", "Status", "Test"]
    _print_table(titles, [row(run) for run in runs[:most]], len(runs), "runs")


def print_graphs(graphs: Sequence[StoredGraph], most: int | None) -> None:
    rows = [[g.id, _when(g), g.name, f"{g.nodes:,}", decimal(g.size)] for g in graphs[:most]]
    _print_table(["Graph", "Stored", "Name", "Nodes", "Size"], rows, len(graphs), "graphs")


def print_disk_use(store: StoreIndex) -> None:
    used = store.disk_use()
    parts = ", ".join(f"{kind} {decimal(size)}" for kind, size in used.items() if size)
    print(f"{store.folder} holds {decimal(sum(used.values()))}{f': {parts}' if parts else ''}.")
    for path in store.set_aside():
        print(f"Damaged, and set aside: {path}")


def _when(item: StoredRun | StoredGraph) -> str:
    return f"{item.saved.astimezone():%Y-%m-%d %H:%M}"


def _print_table(
    titles: list[str], rows: Sequence[Sequence[object]], total: int, kind: str
) -> None:
    """Never wrapped or cut, so that an id can be copied and a line searched for."""
    if not rows:
        print(f"No {kind}.")
        return
    lines = [titles, *([_printable(str(cell)) for cell in row] for row in rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        padded = (c + " " * (width - cell_len(c)) for c, width in zip(line, widths, strict=True))
        print("  ".join(padded).rstrip())
    if len(rows) < total:
        print(f"The newest {len(rows)} of {total:,} {kind}; --all lists them all.")


def _printable(text: str) -> str:
    return text if text.isprintable() else repr(text)
