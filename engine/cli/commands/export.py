"""`hyperlens export`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from engine.cli.options import Colour, Labels, check_destination
from engine.errors import InputError


def export(
    run_ids: Annotated[
        list[str], Argument(metavar="RUN_ID...", help="From `hyperlens runs`; the start will do.")
    ],
    out: Annotated[
        Path, Argument(help="A csv, json, html, svg, png, pdf, safetensors or sh file.")
    ],
    what: Annotated[
        str | None,
        Option(
            help="coordinates, predictions, metrics, history or run; "
            "replay, disk, learning, fit, roc, precision, confusion, branches or curve.",
            show_default="by the file's ending",
        ),
    ] = None,
    sweep: Annotated[bool, Option("--sweep", help="Take all the runs of its sweep.")] = False,
    labels: Labels = 40,
    colour: Colour = None,
    twin: Annotated[bool, Option(help="Put the flat twin in a replay, if it is stored.")] = True,
) -> None:
    """Write a stored run's coordinates, predictions, scores, weights, figures, replay or command.

    Several runs give their table, or one chart of them all.
    """
    from engine.runs.store_index import StoreIndex

    index = StoreIndex.default()
    runs = [index.record(index.find(start)) for start in dict.fromkeys(run_ids)]
    # A run's files are named as they were given, perhaps from another folder.
    inputs = {word for run in runs for word in (run.graph, *run.graph_arguments)}
    check_destination(out, *inputs, *(out.parent / Path(word).name for word in inputs))
    if sweep and len(runs) > 1:
        raise InputError("--sweep takes one run, and finds the others.")

    from engine.figures import downloads
    from engine.runs.export_command import repeat_of, sweep_of
    from engine.runs.store import Store

    store, first, kind = Store.default(), runs[0], out.suffix.lower().removeprefix(".")
    if sweep:
        runs = sweep_of(store.graph_of(first.run_id), first, store.runs().items)
    if len(runs) == 1 and not sweep:
        graph, result = store.graph_of(first.run_id), store.load(first.run_id)
        files = downloads.run_files(graph, result, twin=twin, labels=labels, colour=colour)
        files["command.sh"] = lambda: repeat_of(graph, result).script.encode()
    elif kind in downloads.IMAGES:
        if not all(run.compares_with(first) for run in runs):
            raise InputError("One chart takes runs of one task on one graph.")
        graph, results = store.graph_of(first.run_id), [store.load(run.run_id) for run in runs]
        files = downloads.curve_files(graph, results) if sweep else {}
        files |= downloads.chart_files(graph, results)
    else:
        files = downloads.metrics_files(runs)

    fitting = [name for name in files if name.endswith(f".{kind}")]
    if not (name := next((n for n in fitting if what in (None, Path(n).stem)), None)):
        raise InputError(
            f"There is no {what or 'export'} as {out.suffix or 'a file with no ending'} here. "
            f"By --what and ending, there are {', '.join(files)}."
        )
    out.write_bytes(files[name]())
    subject = f"run {first.run_id}" if len(runs) == 1 else f"{len(runs):,} runs"
    print(f"Wrote {out}: {Path(name).stem}, of {subject}.", file=sys.stderr)
