"""Still charts of ended runs of one task: how they learned, and how they did on test data."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
import plotly.graph_objects as go

from engine.analysis.confusion import Confusion
from engine.analysis.fit import Fit
from engine.analysis.metrics import METRICS
from engine.analysis.ranking import Ranking
from engine.figures import palette
from engine.figures.branch_disks import branch_disks
from engine.figures.chart_text import as_chart_text
from engine.figures.wording import describe
from engine.graphs.graph import Graph
from engine.results import RunResult
from engine.tasks import TASKS

_MOST_CURVE_POINTS, _MOST_CLASSES_WITH_COUNTS = 2000, 15
_SHARES = {
    "false_positive_rate": "Share of non-edges accepted",
    "recall": "Recall: share of edges found",
    "precision": "Precision",
}


def charts_of(graph: Graph, results: Sequence[RunResult]) -> dict[str, Callable[[], go.Figure]]:
    """The charts that these runs have, by name. Some show only one run, and need it alone."""
    first, alone = results[0], len(results) == 1
    fit = first.final.fit
    offered = {
        "learning": (True, partial(_learning, graph, results)),
        "fit": (isinstance(fit, Fit), partial(_fit, graph, results)),
        "roc": (
            isinstance(fit, Ranking),
            partial(_shares, results, "false_positive_rate", "recall"),
        ),
        "precision": (isinstance(fit, Ranking), partial(_shares, results, "recall", "precision")),
        "confusion": (alone and isinstance(fit, Confusion), partial(_confusion, graph, first)),
        "branches": (alone and len(first.branches) > 0, partial(branch_disks, graph, first)),
    }
    return {name: draw for name, (present, draw) in offered.items() if present}


def run_titles(results: Sequence[RunResult]) -> list[str]:
    """With the start of the id, where nothing shorter tells the runs apart."""
    titles = [describe(result.spec) for result in results]
    if len(set(titles)) == len(titles):
        return titles
    return [f"{title} ({run.run_id[:6]})" for title, run in zip(titles, results, strict=True)]


def _learning(graph: Graph, results: Sequence[RunResult]) -> go.Figure:
    figure, watched = go.Figure(), METRICS[TASKS[results[0].spec.task].watched_on(graph)]
    for result, title, colour in _series(results):
        epochs = np.arange(len(result.history))[:: -(-len(result.history) // _MOST_CURVE_POINTS)]
        train, val = result.history[epochs].T
        line = {"x": epochs, "mode": "lines", "line_color": colour, "legendgroup": title}
        figure.add_scatter(y=train, name="training", opacity=0.35, showlegend=False, **line)
        figure.add_scatter(y=val, name=title, **line)
    scale = {"type": "log" if watched.better == "↓" else "linear", "tickformat": ".3~g"}
    up = f"{watched.label}: bold validation, faint training"
    return _framed(figure, {"title": "Epoch"}, scale | {"title": up})


def _fit(graph: Graph, results: Sequence[RunResult]) -> go.Figure:
    figure, task = go.Figure(), TASKS[results[0].spec.task]
    fits: list[Any] = [result.final.fit for result in results]
    ends = [min(fit.true[0] for fit in fits), max(fit.true[-1] for fit in fits)]
    _add_reference(figure, "Perfect", ends, ends)
    for index, (fit, (_, title, colour)) in enumerate(zip(fits, _series(results), strict=True)):
        aside = (index - (len(fits) - 1) / 2) * 0.012 * (ends[1] - ends[0])
        figure.add_scatter(
            name=title,
            x=np.add(fit.true, aside),
            y=fit.mean,
            mode="markers",
            marker={"color": colour, "size": 7},
            error_y={"array": fit.deviation, "color": colour, "width": 0},
        )
    what = task.target_of(graph) + (f" ({unit})" if (unit := task.unit(graph)) else "")
    return _framed(figure, {"title": f"True {what}"}, {"title": f"Predicted {what}, mean ± s.d."})


def _shares(results: Sequence[RunResult], across: str, up: str) -> go.Figure:
    figure, guess = go.Figure(), results[0].final.fit.constant["ap"]
    _add_reference(figure, "A guess", [0, 1], [guess, guess] if up == "precision" else [0, 1])
    for result, title, colour in _series(results):
        x, y = (getattr(result.final.fit, name) for name in (across, up))
        figure.add_scatter(name=title, x=x, y=y, mode="lines", line_color=colour)
    return _framed(figure, *({"title": _SHARES[n], "range": [-0.02, 1.02]} for n in (across, up)))


def _confusion(graph: Graph, result: RunResult) -> go.Figure:
    task: Any = TASKS[result.spec.task]
    fit: Any = result.final.fit
    counts, names = np.array(fit.counts), task.classes(graph, result.spec).names
    cells = go.Heatmap(
        z=counts / np.maximum(counts.sum(axis=1, keepdims=True), 1),
        zmin=0,
        zmax=1,
        text=counts,
        texttemplate="%{text}" if len(names) <= _MOST_CLASSES_WITH_COUNTS else None,
        hovertemplate="%{text} test examples<extra></extra>",
        colorscale=["#f2f7fb", palette.CURVED],
        colorbar={"title": "Share of row", "thickness": 10},
    )
    ticks = {"tickvals": np.arange(len(names)), "ticktext": [as_chart_text(n[:24]) for n in names]}
    across = ticks | {"title": f"Predicted {task.target}", "showgrid": False}
    down = across | {"title": f"True {task.target}", "autorange": "reversed"}
    return _framed(go.Figure(cells), across, down)


def _series(results: Sequence[RunResult]) -> Iterator[tuple[RunResult, str, str]]:
    curved = itertools.cycle(palette.CURVED_SERIES)
    own = [next(curved) if result.spec.curvature else palette.FLAT for result in results]
    colours = own if len(set(own)) == len(own) else itertools.cycle(palette.CATEGORICAL)
    return zip(results, run_titles(results), colours, strict=False)


def _add_reference(figure: go.Figure, name: str, x: list[float], y: list[float]) -> None:
    line = {"color": palette.NEUTRAL, "dash": "dash", "width": 1}
    figure.add_scatter(name=name, x=x, y=y, mode="lines", line=line, hoverinfo="skip")


def _framed(figure: go.Figure, across: dict[str, Any], up: dict[str, Any]) -> go.Figure:
    return figure.update_layout(
        xaxis=across | {"zeroline": False},
        yaxis=up | {"zeroline": False},
        legend={"orientation": "h", "y": 1.02, "yanchor": "bottom"},
        showlegend=True,
        margin={"t": 40, "b": 10, "l": 10, "r": 10},
        height=400,
    )
