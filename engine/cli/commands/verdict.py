"""`hyperlens verdict`."""

import json
from typing import Annotated

from typer import Option

from engine.cli.graph_source import GraphSource, reads_graph
from engine.cli.options import AsJson, Control, DeviceName, Epochs, Others, Task, spec_of
from engine.studies import VERDICT_SECONDS


@reads_graph
def verdict(
    source: GraphSource,
    task: Task = "pdp",
    seconds: Annotated[
        float, Option(help="Time budget for training; inf for none.")
    ] = VERDICT_SECONDS,
    model: Annotated[
        str | None, Option(help="A curved model.", show_default="hgcn; points for pdp at dim 2")
    ] = None,
    dim: Annotated[int | None, Option(help="Only this one.", show_default="2, then 16")] = None,
    curvature: Annotated[
        float | None, Option(help="Only this c.", show_default="the best of four")
    ] = None,
    seed: Annotated[int, Option(help="The first seed.")] = 0,
    epochs: Epochs = None,
    control: Control = False,
    others: Others = None,
    device: DeviceName = "auto",
    as_json: AsJson = False,
) -> None:
    """Say whether hyperbolic space helps with a task on a graph, and show the evidence."""
    spec = spec_of(
        others, task=task, model=model, dim=dim, curvature=curvature, seed=seed, epochs=epochs,
        control=control,
    )  # fmt: skip
    graph = source.load()
    from engine.cli.verdict_text import print_verdict, verdict_aloud

    found = verdict_aloud(graph, spec, seconds, device, to_stderr=as_json)
    if as_json:
        print(json.dumps(found.summary()))
    else:
        print_verdict(found)
