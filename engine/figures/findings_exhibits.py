"""The charts of each kind of exhibit."""

from contextlib import suppress

import plotly.graph_objects as go

from engine.errors import InputError
from engine.figures.disk import disk_figure
from engine.figures.findings_charts import scores_figure
from engine.figures.run_charts import charts_of
from engine.figures.theory_charts import factors_figure
from engine.figures.theory_wording import factors_summary
from engine.results import RunResult
from engine.runs.store import Store
from engine.runs.theory import ScoresByCurvature
from engine.studies.findings.scores import StudyScores
from engine.studies.findings.study import Exhibit, Study


def exhibit_charts(
    study: Study, scores: StudyScores, exhibit: Exhibit, store: Store
) -> dict[str, go.Figure]:
    """By their captions."""
    if exhibit.kind == "factors":
        return _factors(study, scores)
    if exhibit.kind == "scores" and (figure := scores_figure(study, scores, exhibit)):
        return {"": figure}
    return _pictures(scores, exhibit, store)


def _pictures(scores: StudyScores, exhibit: Exhibit, store: Store) -> dict[str, go.Figure]:
    """Disks or fits of the first seed, whose run must be in the store."""
    runs: dict[str, list[RunResult]] = {}
    for row, column in exhibit.pictured:
        if cell := scores.at(row, column, exhibit.metric):
            title = f"{row.title}, {column.title}" if exhibit.kind == "disks" else column.title
            with suppress(InputError):
                result = store.load(str(cell.runs[0].run_id))
                runs.setdefault(title, []).append(result)
    pictures = {}
    for title, results in runs.items():
        graph = store.graph_of(results[0].run_id)
        pictures[title] = (
            disk_figure(results[0], graph, labels=0).update_layout(
                height=360, title=None, showlegend=False, margin={"t": 0, "b": 0, "l": 0, "r": 0}
            )
            if exhibit.kind == "disks"
            else charts_of(graph, results)["fit"]()
        )
    return pictures


def _factors(study: Study, scores: StudyScores) -> dict[str, go.Figure]:
    table: ScoresByCurvature = {
        column.settings["curvature"]: {run.seed: run.test for run in cell.runs}
        for column in study.columns
        if (cell := scores.at(study.rows[0], column, "mae"))
    }
    return (
        {factors_summary(table, robust=True) or "": factors_figure(table, robust=True)}
        if table
        else {}
    )
