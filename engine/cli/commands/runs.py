"""`hyperlens runs`."""

import json
import sys
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from engine.cli.options import AsJson
from engine.errors import InputError

if TYPE_CHECKING:
    from engine.runs.store_index import StoredGraph, StoredRun, StoreIndex


def runs(
    ids: Annotated[
        list[str] | None, Argument(metavar="[ID]...", help="Only these; the start will do.")
    ] = None,
    graph: Annotated[str | None, Option(help="Only on the graph of this name.")] = None,
    task: Annotated[str | None, Option(help="Only this task.")] = None,
    model: Annotated[str | None, Option(help="Only this model.")] = None,
    dim: Annotated[int | None, Option(help="Only this dimension.")] = None,
    curvature: Annotated[str | None, Option(help="Only this c, or learn.")] = None,
    seed: Annotated[int | None, Option(help="Only this seed.")] = None,
    status: Annotated[str | None, Option(help="Only done, diverged or stopped.")] = None,
    graphs: Annotated[bool, Option("--graphs", help="List the stored graphs instead.")] = False,
    every: Annotated[bool, Option("--all", help="All of them, and not the newest 30.")] = False,
    delete: Annotated[bool, Option("--delete", help="Delete all that match.")] = False,
    yes: Annotated[bool, Option("--yes", help="Do not ask before deleting.")] = False,
    as_json: AsJson = False,
) -> None:
    """List the stored runs and the disk that they take, or delete some."""
    from engine.cli.store_text import print_disk_use, print_graphs, print_runs
    from engine.runs.store_index import StoreIndex
    from engine.spec import RunSpec

    given = {"task": task, "model": model, "dim": dim, "curvature": curvature, "seed": seed}
    settings = RunSpec(**{k: v for k, v in given.items() if v is not None})
    wanted = settings.model_dump(exclude_unset=True) | ({"status": status} if status else {})
    if status not in (None, "done", "diverged", "stopped"):
        raise InputError(f"status must be done, diverged or stopped, not {status!r:.60}.")
    if graphs and wanted:
        raise InputError("Graphs are chosen by id or by --graph only.")
    if delete and not (ids or wanted or graph or every):
        raise InputError("Say what to delete: ids, a filter such as --status stopped, or --all.")

    store = StoreIndex.default()
    listing = store.graphs() if graphs else store.runs()
    for problem in listing.problems:
        print(f"Warning: {problem}", file=sys.stderr)
    named = {store.find(start, "graphs" if graphs else "runs") for start in ids or ()}
    found: list = [
        item
        for item in listing.items
        if (not ids or item.id in named) and item.matches(graph=graph, **wanted)
    ]
    if not as_json:
        (print_graphs if graphs else print_runs)(found, most=None if every else 30)
    if delete and found:
        _delete(store, found, graphs=graphs, ask=not yes)
    if as_json:
        key = "deleted" if delete else "graphs" if graphs else "runs"
        where = {"folder": str(store.folder), "bytes": store.disk_use()}
        print(json.dumps({key: [item.summary() for item in found]} | where))
    else:
        print_disk_use(store)


def _delete(
    store: "StoreIndex", found: "list[StoredRun | StoredGraph]", *, graphs: bool, ask: bool
) -> None:
    what = f"{len(found):,} {'graph' if graphs else 'run'}{'s' * (len(found) > 1)}"
    if ask:
        typer.confirm(f"Delete {what} for good?", abort=True, err=True)
    if graphs:
        store.delete_graph(*(item.id for item in found))
    else:
        for item in found:
            store.delete_run(item.id)
    print(f"Deleted {what}.", file=sys.stderr)
