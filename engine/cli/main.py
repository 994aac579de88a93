"""The commands. Each imports the engine only when it runs, so that `--help` is instant."""

import json
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import resources
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Option

from engine.cli.options import (
    MODEL_NAMES,
    Again,
    AsJson,
    Control,
    DeviceName,
    Directed,
    Epochs,
    GraphName,
    Hidden,
    Layers,
    Others,
    Preset,
    Task,
)
from engine.errors import InputError
from engine.graphs.shape.budget import DEFAULT_MEGABYTES, DEFAULT_SECONDS, Budget

if TYPE_CHECKING:
    from engine.graphs.graph import Graph
    from engine.spec import RunSpec

app = typer.Typer(
    help="Watch graph neural networks learn in hyperbolic space.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def ui(context: typer.Context) -> None:
    """Open the dashboard. Other options go to Streamlit, as in --server.port 8600."""
    from streamlit.web import cli

    app_file = resources.files("dashboard") / "app.py"
    cli.main(["run", str(app_file), *context.args], "streamlit")


@app.command()
def inspect(
    graph: GraphName,
    directed: Directed = None,
    seconds: Annotated[float, Option(help="Time budget; inf for none.")] = DEFAULT_SECONDS,
    megabytes: Annotated[float, Option(help="Memory budget for δ.")] = DEFAULT_MEGABYTES,
    as_json: AsJson = False,
) -> None:
    """Print a graph's size, degrees, diameter, ball growth and Gromov δ.

    When a budget is spent, δ and the diameter come as proven intervals.
    """
    with _plain_errors():
        budget = Budget(seconds, megabytes)
        from engine.cli.profile_text import inspect_aloud, print_profile

        profile = inspect_aloud(_load(graph, directed), budget)
        if as_json:
            print(json.dumps(profile.summary()))
        else:
            print_profile(profile)


@app.command()
def train(
    graph: GraphName,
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
    directed: Directed = None,
    others: Others = None,
    device: DeviceName = "auto",
    embedding: Annotated[
        Path | None, Option(help="Write the coordinates to this CSV file.")
    ] = None,
    again: Again = False,
    as_json: AsJson = False,
) -> None:
    """Train one run and print its scores."""
    with _plain_errors():
        spec = _spec(
            others, task=task, model=model, dim=dim, curvature=curvature, scale=scale, seed=seed,
            preset=preset, epochs=epochs, layers=layers, hidden=hidden, control=control,
            noise=noise, gamma=gamma,
        )  # fmt: skip
        if embedding:
            _check_destination(embedding, Path(graph))
        loaded = _load(graph, directed)
        from engine.cli import tables
        from engine.runs import api, export

        result = api.train(loaded, spec, device=device, again=again, progress=True)
        tables.print_remarks(loaded, result.spec)
        if as_json:
            print(json.dumps(result.summary()))
        else:
            tables.print_run(result)
        if embedding:
            export.write_embedding(loaded, result, embedding)


@app.command()
def sweep(
    graph: GraphName,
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
    directed: Directed = None,
    others: Others = None,
    device: DeviceName = "auto",
    again: Again = False,
    as_json: AsJson = False,
) -> None:
    """Train every combination of the listed values and the seeds, and print the curve."""
    with _plain_errors():
        spec = _spec(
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
        loaded = _load(graph, directed)
        from engine.cli import tables
        from engine.runs import api

        began = time.perf_counter()
        result = api.sweep(
            loaded, spec, curvatures=curvatures, seeds=seeds, models=models, dims=dims,
            noises=noises, gammas=gammas, device=device, again=again, progress=True,
        )  # fmt: skip
        tables.print_remarks(loaded, result.runs[-1].spec)
        if as_json:
            runs = [run.summary() for run in result.runs]
            print(json.dumps({"runs": runs, "seconds": time.perf_counter() - began}))
        else:
            tables.print_sweep(result)


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except (InputError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        raise typer.Exit(2) from None


def _spec(others: list[str] | None, **options: Any) -> "RunSpec":
    from engine.spec import RunSpec

    settings = {name: value for name, value in options.items() if value is not None}
    for setting in others or []:
        name, equals, value = setting.partition("=")
        if not equals:
            raise InputError(f"Write --set as NAME=VALUE, not {setting!r}.")
        settings[name.strip().replace("-", "_")] = value.strip()
    return RunSpec(**settings)


def _load(name: str, directed: bool | None = None) -> "Graph":
    from engine.graphs.loading import load_graph

    graph = load_graph(name, directed=directed)
    for note in graph.notes:
        print(f"Note: {note}", file=sys.stderr)
    return graph


def _check_destination(path: Path, source: Path) -> None:
    """Before training, so that a slip in the name costs no time and no data."""
    if path.is_dir() or not os.access(path.parent, os.W_OK):
        raise InputError(f"{path} cannot be written: name a file in a folder that exists.")
    if path.exists() and source.exists() and path.samefile(source):
        raise InputError(f"{path} is the graph itself, and would be overwritten.")
