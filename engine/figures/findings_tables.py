"""A study's tables, with ours beside the paper's: as text, as LaTeX, and run by run for CSV."""

import re
import statistics
from typing import Any, NamedTuple

from engine.analysis.metrics import METRICS
from engine.figures.findings_wording import (
    IN_BRACKETS,
    STAND_IN,
    exhibit_title,
    score_text,
    size_notes,
    spread_text,
    stands_in,
)
from engine.runs.export_tables import Table
from engine.studies.findings.claims import Pick, best_of
from engine.studies.findings.common import FEATURES, FLAT_GNNS
from engine.studies.findings.published import published
from engine.studies.findings.scores import StudyScores
from engine.studies.findings.study import Column, Exhibit, Row, Study

_IN_LATEX = {
    "±": r"$\pm$", "≤": r"$\leq$", "†": r"$\dagger$", "↓": r"$\downarrow$", "↑": r"$\uparrow$",
    "δ": r"$\delta$", "γ": r"$\gamma$", "ρ": r"$\rho$", "σ": r"$\sigma$", "²": "$^2$",
    "·": r"$\cdot$", "√": r"$\surd$", "–": "--", "“": "``", "”": "''",
    "%": r"\%", "&": r"\&", "_": r"\_",
}  # fmt: skip


class Entry(NamedTuple):
    ours: str = ""
    paper: str = ""
    best: bool = False
    """In its column, on validation data."""

    def inline(self, bold: str) -> str:
        """With the paper's figure in brackets. `bold` is a form for `str.format`."""
        ours = bold.format(self.ours) if self.best else self.ours or "–"
        return ours + f" ({self.paper})" * bool(self.paper)


class TextTable(NamedTuple):
    title: str
    heads: list[str]
    rows: dict[str, list[Entry]]


def tables_of(study: Study, scores: StudyScores) -> list[TextTable]:
    return [t for exhibit in study.exhibits if (t := text_table(study, scores, exhibit)).rows]


def text_table(study: Study, scores: StudyScores, exhibit: Exhibit) -> TextTable:
    """Without the rows and columns that have neither our figure nor the paper's."""
    title, metric = exhibit_title(exhibit), exhibit.metric
    if exhibit.kind == "gains":
        return _gains(study, scores, exhibit)._replace(title=title)
    if exhibit.kind != "scores":
        return TextTable(title, [], {})
    rows = [*[FEATURES] * (metric == "embedding_stress"), *study.rows]
    by_column = {
        c: [_entry(study, scores, r, c, metric) for r in rows] for c in study.columns_of(exhibit)
    }
    kept = {column: entries for column, entries in by_column.items() if any(map(any, entries))}
    one_group = len({column.group for column in kept}) == 1
    lines = zip(rows, *kept.values(), strict=True)
    return TextTable(
        title,
        [column.title if one_group else column.label for column in kept],
        {row.title: entries for row, *entries in lines if any(map(any, entries))},
    )


def latex(study: Study, scores: StudyScores) -> str:
    """Every table, for a document that loads `booktabs`."""
    caption = " ".join([IN_BRACKETS, *size_notes(study, scores)])
    return f"% {scores.command}\n" + "\n".join(_latex(t, caption) for t in tables_of(study, scores))


def runs_of(study: Study, scores: StudyScores) -> Table:
    """A line for each run: its place, its test scores, and the paper's means."""
    places = {(r.title, c.label): (r, c) for r in study.rows for c in study.columns}
    lines: list[dict[str, Any]] = []
    for cell in scores.cells:
        theirs = {m: published(*places[cell.row, cell.column], m) for m in study.metrics}
        lines += (
            {"study": study.key, "size": scores.size}
            | cell.model_dump(exclude={"runs"})
            | run.model_dump(include={"seed", "run_id", "status"})
            | {metric: run.test.get(metric) for metric in study.metrics}
            | {f"published_{m}": figure and figure.mean for m, figure in theirs.items()}
            for run in cell.runs
        )
    return {name: [line[name] for line in lines] for name in (lines[0] if lines else ["study"])}


def _entry(study: Study, scores: StudyScores, row: Row, column: Column, metric: str) -> Entry:
    paper = theirs.printed if (theirs := published(row, column, metric)) else ""
    if row is FEATURES:
        return Entry(_stress_of_features(study, scores, column), paper)
    if (cell := scores.at(row, column, metric)) is None:
        return Entry(paper=paper)
    ours = spread_text(cell.values(metric), metric)
    ours += STAND_IN * stands_in(scores, cell) + f" ({cell.diverged} diverged)" * bool(
        cell.diverged
    )
    rivals = [found for other in study.rows if (found := scores.at(other, column, metric))]
    best = study.trains and len(rivals) > 1 and best_of(rivals, metric)
    return Entry(ours, paper, best=cell is best)


def _stress_of_features(study: Study, scores: StudyScores, column: Column) -> str:
    cell = scores.at(study.rows[0], column, "normalised_stress")
    if cell is None:
        return ""
    pairs = zip(cell.values("embedding_stress"), cell.values("normalised_stress"), strict=True)
    return score_text(statistics.fmean(a / b for a, b in pairs), "embedding_stress")


def _gains(study: Study, scores: StudyScores, exhibit: Exhibit) -> TextTable:
    """For each hyperbolic model that the paper has ahead: by how much, and how much is left."""
    metric, sign, lines = exhibit.metric, METRICS[exhibit.metric].sign, {}
    for column in study.columns_of(exhibit):
        rivals = [figure.mean for row in FLAT_GNNS if (figure := published(row, column, metric))]
        for row in (row for row in study.rows if row.twin in study.rows):
            theirs = published(row, column, metric)
            if (
                not (theirs and rivals)
                or (claimed := min(sign * (r - theirs.mean) for r in rivals)) <= 0
            ):
                continue
            ours, flat, twin = (
                Pick(rows, [column]).of(scores, metric) for rows in ([row], FLAT_GNNS, [row.twin])
            )
            texts = [""] * 4
            if ours and flat and twin:
                gain, left = (sign * (c.mean(metric) - ours.mean(metric)) for c in (flat, twin))
                # Only under the authors' settings is our gain one that theirs can be set against.
                comparable = scores.size == "full" and ours.preset == "paper"
                texts = [score_text(gain, metric), score_text(left, metric)]
                texts += [f"{left / gain:.0%}" if gain > 0 else "no gain"]
                texts += [f"{left / claimed:.0%}" * comparable]
            first, *others = texts
            entries = [Entry(first, score_text(claimed, metric)), *map(Entry, others)]
            lines[f"{column.label}: {row.title}"] = entries
    heads = ["Gain over GCN and GAT", "Over the twin", "Share of our gain", "Of the paper's"]
    return TextTable("", heads, lines)


def _latex(table: TextTable, caption: str) -> str:
    def escaped(text: str) -> str:
        return re.sub(".", lambda found: _IN_LATEX.get(found[0], found[0]), text)

    def written(entry: Entry) -> str:
        return escaped(entry.inline(r"\textbf{{{}}}"))

    lines = [" & ".join([escaped(name), *map(written, row)]) for name, row in table.rows.items()]
    return "\n".join(
        [
            r"\begin{table}\centering\small",
            rf"\caption{{{escaped(f'{table.title}. {caption}')}}}",
            rf"\begin{{tabular}}{{l{'r' * len(table.heads)}}}\toprule",
            " & ".join(["", *map(escaped, table.heads)]) + r" \\ \midrule",
            *(rf"{line} \\" for line in lines),
            r"\bottomrule\end{tabular}\end{table}" + "\n",
        ]
    )
