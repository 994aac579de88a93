"""Rewrite the end of docs/findings.md from the studies' records: python -m tools.write_findings"""

from collections.abc import Iterator
from pathlib import Path

from engine.figures import findings_wording as wording
from engine.figures.findings_tables import TextTable, text_table
from engine.studies.findings.catalogue import STUDIES, recorded
from engine.studies.findings.scores import StudyScores
from engine.studies.findings.study import Study

PAGE = Path(__file__).parents[1] / "docs" / "findings.md"
MARK = "<!-- The rest is written by tools/write_findings.py. -->\n"


def written_page() -> str:
    sections = (line for study in STUDIES.values() for line in _section(study))
    return PAGE.read_text("utf-8").partition(MARK)[0] + MARK + "\n" + "\n\n".join(sections) + "\n"


def _section(study: Study) -> Iterator[str]:
    records = [scores for size, scores in recorded(study.key).items() if size != "quick"]
    if not records:
        return
    yield f"### {study.title}"
    for scores in records:
        yield f"**{study.size_title(scores.size)}:** `{scores.command}`"
        kind = study.exhibits[0].kind
        for exhibit in study.exhibits if kind == "gains" else study.exhibits[:1]:
            yield from _markdown(text_table(study, scores, exhibit))
        yield _claims(study, scores)


def _markdown(table: TextTable) -> Iterator[str]:
    """The rows and columns that we ran."""
    rows = {name: row for name, row in table.rows.items() if any(entry.ours for entry in row)}
    kept = [n for n in range(len(table.heads)) if any(row[n].ours for row in rows.values())]
    lines = [[table.title, *(table.heads[n] for n in kept)], ["---"] * (len(kept) + 1)]
    lines += ([name, *(row[n].inline("**{}**") for n in kept)] for name, row in rows.items())
    if rows:
        yield "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _claims(study: Study, scores: StudyScores) -> str:
    judged = (claim.judge(scores) for claim in study.claims)
    return "\n".join(
        f"- *{each.claim.text}* {wording.outcome_line(study, scores, each)}"
        for each in judged
        if each.outcome
    )


if __name__ == "__main__":
    PAGE.write_text(written_page(), "utf-8")
