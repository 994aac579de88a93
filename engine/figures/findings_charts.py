"""A study's charts: each seed, their mean and spread, and the paper's figure beside them."""

import itertools
import statistics
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

import plotly.graph_objects as go
from plotly.subplots import make_subplots

from engine.analysis.metrics import METRICS
from engine.figures import palette
from engine.figures.findings_wording import metric_title, score_text
from engine.figures.sweep_plot import model_colours
from engine.studies.findings.published import IN_PER_CENT, published
from engine.studies.findings.scores import StudyScores
from engine.studies.findings.study import Column, Exhibit, Row, Study

_SYMBOLS, _DASHES = ("circle", "square"), ("solid", "dash")
_LOG_FROM_RATIO, _DECADES_FROM, _LOG_FLOOR = 20, 2000, 1e-5


class _Mark(NamedTuple):
    row: Row
    column: Column
    values: list[float]
    theirs: float | None


def scores_figure(study: Study, scores: StudyScores, exhibit: Exhibit) -> go.Figure | None:
    """A panel for each group of columns. A lone column has the rows along its axis."""
    marks = list(_marks(study, scores, exhibit))
    if not (marks and study.trains):
        return None
    alone = len(study.columns_of(exhibit)) == 1
    groups = list(dict.fromkeys(mark.column.group for mark in marks))
    titles = groups if len(groups) > 1 else None
    ticks = [
        list(dict.fromkeys(_tick(m, alone) for m in marks if m.column.group == g)) for g in groups
    ]
    figure = make_subplots(
        cols=len(groups), subplot_titles=titles, column_widths=[len(t) + 1 for t in ticks]
    )
    styles = _styles(study)
    for panel, (group, names) in enumerate(zip(groups, ticks, strict=True), 1):
        for index, row in enumerate(study.rows):
            own = [mark for mark in marks if (mark.row, mark.column.group) == (row, group)]
            aside = (index - (len(study.rows) - 1) / 2) / len(study.rows) * (not alone)
            aside *= 0.3 if study.along else 0.7
            places = [names.index(_tick(mark, alone)) + aside for mark in own]
            for trace in _traces(own, places, styles[row], exhibit.metric, bool(study.along)):
                figure.add_scatter(col=panel, row=1, **trace)
        in_panel = [mark for mark in marks if mark.column.group == group]
        figure.update_yaxes(col=panel, zeroline=False, **_scale(in_panel, exhibit.metric))
        short = [name.partition(" = ")[2] or name if study.along else name for name in names]
        figure.update_xaxes(
            col=panel, tickvals=list(range(len(names))), ticktext=short, title_text=study.along,
            range=[-0.5, len(names) - 0.5], showgrid=False, zeroline=False,
        )  # fmt: skip
    if not alone:
        _add_legend(figure, marks, styles)
    return figure.update_layout(
        yaxis_title=metric_title(exhibit.metric),
        legend={"orientation": "h", "yref": "container", "y": 0, "yanchor": "bottom"},
        margin={"t": 30 if titles else 10, "b": 10, "l": 10, "r": 10},
        height=420,
    )


def _marks(study: Study, scores: StudyScores, exhibit: Exhibit) -> Iterator[_Mark]:
    for column, row in itertools.product(study.columns_of(exhibit), study.rows):
        cell = scores.at(row, column, exhibit.metric)
        theirs = published(row, column, exhibit.metric)
        if cell or theirs:
            yield _Mark(
                row,
                column,
                cell.values(exhibit.metric) if cell else [],
                theirs.mean if theirs else None,
            )


def _tick(mark: _Mark, alone: bool) -> str:
    return mark.row.title if alone else mark.column.title


def _styles(study: Study) -> dict[Row, dict[str, str]]:
    """A model has the colour that it has in sweeps. Its twins are hollow, its variants square."""
    styles, seen = {}, Counter[str]()
    for row in study.rows:
        model = row.settings["model"].removesuffix("-flat")
        variant = min(seen[model], 1)
        seen[model] += not row.twin_of
        styles[row] = {
            "colour": model_colours(model, alone=False)[0],
            "symbol": "circle-open" if row.twin_of else _SYMBOLS[variant],
            "dash": "dot" if row.twin_of else _DASHES[variant],
        }
    return styles


def _traces(
    marks: list[_Mark], places: list[float], style: dict[str, str], metric: str, joined: bool
) -> Iterator[dict[str, Any]]:
    unit, colour = 100 if metric in IN_PER_CENT else 1, style["colour"]
    placed = list(zip(places, marks, strict=True))
    ours = [(x, mark, statistics.fmean(mark.values)) for x, mark in placed if mark.values]
    theirs = [(x, mark, mark.theirs) for x, mark in placed if mark.theirs is not None]
    seeds = [(x, mark, value) for x, mark in placed for value in mark.values]

    def trace(points: list[Any], what: str, **marker: Any) -> dict[str, Any]:
        return {
            "x": [x for x, _, _ in points],
            "y": [unit * value for _, _, value in points],
            "hovertext": [f"{m.row.title}, {what}: {score_text(v, metric)}" for _, m, v in points],
            "hoverinfo": "text",
            "mode": "markers",
            "marker": {"color": colour, "line": {"color": colour, "width": 1.5}} | marker,
            "legendgroup": marks[0].row.title,
            "showlegend": False,
        }

    if marks:
        yield trace(seeds, "one seed", size=4, opacity=0.35)
        yield trace(theirs, "in the paper", size=8, symbol="x-thin")
        yield trace(ours, "mean", size=9, symbol=style["symbol"]) | {
            "mode": "lines+markers" if joined else "markers",
            "line": {"color": colour, "dash": style["dash"], "width": 1.5},
        }


def _add_legend(figure: go.Figure, marks: list[_Mark], styles: dict[Row, dict[str, str]]) -> None:
    def add(name: str, colour: str, symbol: str) -> None:
        marker = {
            "color": colour,
            "symbol": symbol,
            "size": 9,
            "line": {"color": colour, "width": 1.5},
        }
        figure.add_scatter(
            x=[None], y=[None], mode="markers", name=name, legendgroup=name, marker=marker
        )

    for row in dict.fromkeys(mark.row for mark in marks):
        add(row.title, styles[row]["colour"], styles[row]["symbol"])
    if any(mark.theirs is not None for mark in marks):
        add("In the paper", palette.NEUTRAL, "x-thin")


def _scale(marks: list[_Mark], metric: str) -> dict[str, Any]:
    values = [v for mark in marks for v in [*mark.values, mark.theirs] if v is not None]
    ratio = max(values) / min(values) if min(values) > _LOG_FLOOR else 1
    if ratio < _LOG_FROM_RATIO or METRICS[metric].better == "↑":
        return {}
    return {"type": "log", "tickformat": ".4~g", "dtick": "D2" if ratio < _DECADES_FROM else 1}
