"""`hyperlens score`."""

import json
import sys
from pathlib import Path
from typing import Annotated

from rich.table import Table
from typer import Argument, Option

from engine.analysis.metrics import METRICS
from engine.cli.console import plain_console
from engine.cli.graph_source import GraphSource, reads_graph
from engine.cli.options import AsJson, Colour, Labels, check_destination
from engine.errors import InputError


@reads_graph
def score(
    source: GraphSource,
    embedding: Annotated[Path, Argument(help="A table of node,x1,...,xD, npy or word2vec text.")],
    curvature: Annotated[
        float, Option(help="c of its Poincaré ball or hyperboloid, usually 1; 0 if it is flat.")
    ],
    figure: Annotated[Path | None, Option(help="Draw its disk in this svg, png or pdf.")] = None,
    labels: Labels = 40,
    colour: Colour = None,
    as_json: AsJson = False,
) -> None:
    """Score an embedding that was trained elsewhere against a graph's distances and edges."""
    if figure:
        if figure.suffix.lower() not in (".svg", ".png", ".pdf"):
            raise InputError(f"--figure takes a file ending in svg, png or pdf, not {figure}.")
        check_destination(figure, source.graph, source.nodes, embedding)
    graph = source.load()
    from engine.analysis import scoring

    scored = scoring.score(graph, embedding, curvature)
    for note in scored.notes:
        print(f"Note: {note}", file=sys.stderr)
    if figure:
        from engine.figures.disk import disk_figure
        from engine.figures.still import still_image

        disk = disk_figure(scored, labels=labels, colour=colour)
        figure.write_bytes(still_image(disk, figure.suffix.lower()[1:]))
    if as_json:
        print(json.dumps(scored.summary()))
        return
    table = Table("Against the graph", "", box=None)
    for name, value in scored.scores.items():
        table.add_row(METRICS[name].label, "–" if value is None else f"{value:.4g}")
    plain_console().print(scored.description, table)
