"""`hyperlens sweep`."""

import json
import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from engine.cli.graph_source import GraphSource, reads_graph
from engine.cli.options import (
    MODEL_NAMES,
    Again,
    AsJson,
    Control,
    DeviceName,
    Epochs,
    Hidden,
    Layers,
    Others,
    Preset,
    Scheduler,
    Task,
    check_destination,
    spec_of,
)
from engine.errors import InputError

if TYPE_CHECKING:
    from engine.runs.job import Job


@reads_graph
def sweep(
    source: GraphSource,
    task: Task = "pdp",
    model: Annotated[str, Option(help=f"A list of {MODEL_NAMES}.")] = "hgcn",
    dim: Annotated[str, Option(help="A list of dimensions, as in 2,3,8.")] = "2",
    curvature: Annotated[
        str | None, Option(help="A list, as in 0,0.1,1.", show_default="eight that suit the graph")
    ] = None,
    scale: Annotated[str, Option(help="fixed at one unit an edge, or learned.")] = "fixed",
    seeds: Annotated[int, Option(help="How many seeds.")] = 5,
    seed: Annotated[int, Option(help="The first seed.")] = 0,
    preset: Preset = "tuned",
    epochs: Epochs = None,
    layers: Layers = None,
    hidden: Hidden = None,
    noise: Annotated[str | None, Option(help="A list of feature noises, as in 0,0.5,1.")] = None,
    gamma: Annotated[str | None, Option(help="A list of Tree1111's γ, as in 0,0.1,0.2.")] = None,
    control: Control = False,
    others: Others = None,
    refine: Annotated[
        bool, Option("--refine", help="Then add a curvature on each side of the best.")
    ] = False,
    device: DeviceName = "auto",
    workers: Annotated[
        int | None, Option(help="Cut the runs for so many, and use no more.", show_default="all")
    ] = None,
    scheduler: Scheduler = None,
    table: Annotated[
        Path | None, Option(help="Write a row for each run to this CSV or JSON file.")
    ] = None,
    again: Again = False,
    as_json: AsJson = False,
) -> None:
    """Train every combination of the listed values and the seeds, and print the curve."""
    spec = spec_of(
        others, task=task, scale=scale, seed=seed, preset=preset, epochs=epochs, layers=layers,
        hidden=hidden, control=control,
    )  # fmt: skip
    for name in spec.model_fields_set & {"model", "dim", "curvature"}:
        raise InputError(f"A sweep takes its list of values for {name} as --{name}, not --set.")
    models, dims = spec.each("model", model), spec.each("dim", dim)
    curvatures, noises, gammas = (
        None if written is None else spec.each(name, written)
        for name, written in [("curvature", curvature), ("noise", noise), ("gamma", gamma)]
    )
    if table:
        if table.suffix.lower() not in (".csv", ".json"):
            raise InputError(f"--table writes a .csv or a .json file, not {table.name!r}.")
        check_destination(table, source.graph, source.nodes)
    loaded = source.load()
    from engine.cli import tables
    from engine.runs import api
    from engine.runs.export_tables import runs_table, table_csv, table_json

    began = time.perf_counter()
    result = api.sweep(
        loaded, spec, curvatures=curvatures, seeds=seeds, models=models, dims=dims,
        noises=noises, gammas=gammas, device=device, again=again, progress=True, workers=workers,
        scheduler=scheduler, refine=refine, on_start=_announce,
    )  # fmt: skip
    tables.print_remarks(loaded, result.runs[-1].spec)
    if as_json:
        runs = [run.summary() for run in result.runs]
        print(json.dumps({"runs": runs, "seconds": time.perf_counter() - began}))
    else:
        tables.print_sweep(result)
    if table:
        write = table_csv if table.suffix.lower() == ".csv" else table_json
        table.write_bytes(write(runs_table(result.runs)))


def _announce(job: "Job") -> None:
    from engine.figures.sweep_wording import describe_cost
    from engine.runs.estimate import estimate

    print(f"To train: {describe_cost(job, estimate(job))}.", file=sys.stderr)
