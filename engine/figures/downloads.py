"""Every file that runs can be exported as, for the dashboard and the command line alike."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import plotly.graph_objects as go

from engine.figures.disk import disk_figure
from engine.figures.run_charts import charts_of
from engine.figures.sweep_views import sweep_figure
from engine.figures.viewer.replay import replay_html
from engine.graphs.graph import Graph
from engine.results import RunResult
from engine.runs.curves import Curve
from engine.runs.export import coordinates_table, history_table, predictions_table, weights_file
from engine.runs.export_command import repeat_of
from engine.runs.export_tables import (
    Summarised,
    Table,
    json_bytes,
    rows_of,
    runs_table,
    table_csv,
    table_json,
)
from engine.runs.progress import RunProgress
from engine.tasks import TASKS

Files = dict[str, Callable[[], bytes]]
"""What makes each, by its name. Of those with one suffix, the first is the usual one."""

IMAGES = ("svg", "png", "pdf")
FIGURES = (*IMAGES, "html")
CONTENTS = {
    "run": "Settings, scores, the command that repeats it, and coordinates",
    "coordinates": "Each node's point in the Poincaré ball, or at c = 0 in flat space",
    "predictions": "True and predicted values, with each one's part in the split",
    "metrics": "A row of scores and settings for each run",
    "history": "The training and validation score at each epoch",
    "weights": "The network at its best epoch",
    "replay": "The training in one file, with the same disk, for any browser or a slide",
    "disk": "The labelled disk",
    "learning": "Learning curves",
    "fit": "Predicted against true values, on test data",
    "roc": "The ROC curve, on test data",
    "precision": "Precision against recall, on test data",
    "confusion": "The confusion matrix, on test data",
    "branches": "Each of D-HYPR's branches before fusion",
}


def run_files(
    graph: Graph, result: RunResult, *, twin: RunResult | bool = True, **disk_options: Any
) -> Files:
    """`twin` is the replay's."""

    def everything() -> bytes:
        repeat, points = repeat_of(graph, result), rows_of(coordinates_table(graph, result))
        repeating = {"command": repeat.command, "command_caveat": repeat.caveat}
        return json_bytes(result.summary() | repeating | {"coordinates": points})

    return {
        "run.json": everything,
        **_table_files("coordinates", partial(coordinates_table, graph, result)),
        **_table_files("predictions", partial(predictions_table, graph, result)),
        **metrics_files([result]),
        **_table_files("history", partial(history_table, graph, result)),
        "weights.safetensors": partial(weights_file, result),
        "replay.html": lambda: replay_html(result, graph, twin=twin).encode(),
        **image_files("disk", partial(disk_figure, result, graph, **disk_options)),
        **chart_files(graph, [result]),
    }


def metrics_files(runs: Sequence[Summarised]) -> Files:
    return _table_files("metrics", partial(runs_table, runs))


def chart_files(graph: Graph, results: Sequence[RunResult]) -> Files:
    """For runs of one task on this graph."""
    files: Files = {}
    for name, draw in charts_of(graph, results).items():
        files |= image_files(name, draw)
    return files


def curve_files(graph: Graph, results: Sequence[RunResult]) -> Files:
    """For the runs of a sweep."""
    runs, unit = list(map(RunProgress.of, results)), TASKS[results[0].spec.task].unit(graph)
    return image_files("curve", lambda: sweep_figure(Curve.of(runs, unit=unit)))


def image_files(name: str, draw: Callable[[], go.Figure]) -> Files:
    def image(kind: str) -> bytes:
        from engine.figures.still import still_image  # Matplotlib can wait until now.

        return still_image(draw(), kind)

    return {f"{name}.{kind}": partial(image, kind) for kind in IMAGES}


def _table_files(name: str, table: Callable[[], Table]) -> Files:
    return {f"{name}.csv": lambda: table_csv(table()), f"{name}.json": lambda: table_json(table())}
