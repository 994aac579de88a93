"""Studies as text for a terminal."""

import json
import sys

from rich.table import Table
from rich.text import Text

from engine.cli.console import plain_console, table_of
from engine.figures import findings_wording as wording
from engine.figures.findings_tables import Entry, tables_of
from engine.runs.progress_bar import progress_bar
from engine.studies.findings.catalogue import STUDIES
from engine.studies.findings.replication import Replication
from engine.studies.findings.scores import StudyScores
from engine.studies.findings.study import Study

_MOST_COLUMNS = 4


def print_studies(*, as_json: bool) -> None:
    listed = [
        {"study": key, "source": study.source, "question": study.question}
        for key, study in STUDIES.items()
    ]
    if as_json:
        return print(json.dumps({"studies": listed}))
    rows = [dict(zip(("Study", "From", "Question"), s.values(), strict=True)) for s in listed]
    plain_console().print(table_of(rows))


def replicate_aloud(replication: Replication) -> StudyScores:
    if not replication.ended:
        print(wording.cost_sentence(replication), file=sys.stderr)
        with progress_bar(replication.scope.study.title) as advance:
            replication.finish(lambda: advance(replication.fraction_done))
    for problem in replication.problems:
        print(f"Warning: {problem}", file=sys.stderr)
    return replication.scores


def print_study(study: Study, scores: StudyScores) -> None:
    console = plain_console()
    for text in tables_of(study, scores):
        console.print(text.title, style="bold")
        for start in range(0, len(text.heads), _MOST_COLUMNS):
            part = slice(start, start + _MOST_COLUMNS)
            table = Table("", *text.heads[part], box=None)
            for name, entries in text.rows.items():
                table.add_row(name, *map(_cell, entries[part]))
            console.print(table, end="\n\n")
    for claim in study.claims:
        console.print(claim.text, style="bold")
        console.print(wording.outcome_line(study, scores, claim.judge(scores)), end="\n\n")
    notes = [wording.IN_BRACKETS, *wording.size_notes(study, scores)]
    for note in notes + wording.lack_notes(scores.lacking):
        console.print(f"Note: {note}")


def _cell(entry: Entry) -> Text:
    paper = f"\n({entry.paper})" * bool(entry.paper)
    return Text.assemble((entry.ours or "–", "bold" * entry.best), (paper, "dim"))
