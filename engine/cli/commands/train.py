"""`hyperlens train`."""

import json
import sys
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
    Task,
    check_destination,
    spec_of,
)
from engine.errors import InputError

if TYPE_CHECKING:
    from engine.spec import RunSpec


@reads_graph
def train(
    source: GraphSource,
    task: Task = "pdp",
    model: Annotated[str, Option(help=f"{MODEL_NAMES}.")] = "hgcn",
    dim: Annotated[int, Option(help="Dimension of the space.")] = 2,
    curvature: Annotated[str, Option(help="c from 0 to 100, or learn.")] = "1",
    scale: Annotated[str, Option(help="learned, or fixed at one unit an edge.")] = "learned",
    seed: Annotated[int, Option(help="Decides the split and the starting weights.")] = 0,
    preset: Preset = "tuned",
    epochs: Epochs = None,
    layers: Layers = None,
    hidden: Hidden = None,
    noise: Annotated[float, Option(help="Deviation of noise added to the features.")] = 0,
    gamma: Annotated[float, Option(help="Share of features inherited down a tree.")] = 0,
    control: Control = False,
    others: Others = None,
    device: DeviceName = "auto",
    embedding: Annotated[
        Path | None, Option(help="Write the coordinates to this CSV file.")
    ] = None,
    stack: Annotated[
        str | None,
        Option(metavar="C:SEED,...", help="Train it among these runs, to repeat its rounding."),
    ] = None,
    theory: Annotated[
        bool, Option("--theory", help="Also measure distortion, and a linear head's factors.")
    ] = False,
    again: Again = False,
    as_json: AsJson = False,
) -> None:
    """Train one run and print its scores."""
    spec = spec_of(
        others, task=task, model=model, dim=dim, curvature=curvature, scale=scale, seed=seed,
        preset=preset, epochs=epochs, layers=layers, hidden=hidden, control=control,
        noise=noise, gamma=gamma,
    )  # fmt: skip
    if embedding:
        check_destination(embedding, source.graph, source.nodes)
    together = _stacked(spec, stack) if stack else None
    loaded = source.load()
    from engine.cli import tables
    from engine.runs import api
    from engine.runs.export import coordinates_table
    from engine.runs.export_tables import table_csv
    from engine.runs.job import Job
    from engine.runs.progress_bar import wait_with_bar
    from engine.runs.theory import theory_of
    from engine.training.resolve import resolve

    if together:
        job = Job(loaded, together, device=device, again=again, workers=1)
        own = resolve(loaded, spec)
        result = next(run for run in wait_with_bar(job) if run.spec == own)
        if job.store_problem:
            print(f"Warning: {job.store_problem}", file=sys.stderr)
    else:
        result = api.train(loaded, spec, device=device, again=again, progress=True)
    tables.print_remarks(loaded, result.spec)
    measured = theory_of(loaded, result) if theory else None
    if as_json:
        more = {"theory": measured.summary(loaded)} if measured else {}
        print(json.dumps(result.summary() | more))
    else:
        tables.print_run(result)
        if measured:
            tables.print_theory(loaded, measured)
    if embedding:
        embedding.write_bytes(table_csv(coordinates_table(loaded, result)))


def _stacked(spec: "RunSpec", places: str) -> "list[RunSpec]":
    pairs = (place.strip().partition(":") for place in places.split(","))
    specs = [spec.but(curvature=curvature, seed=seed) for curvature, _, seed in pairs]
    if spec not in specs:
        raise InputError(f"--stack must hold the run itself, as {spec.curvature}:{spec.seed}.")
    return specs
