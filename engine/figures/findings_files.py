"""A study's results as files."""

import json
from collections.abc import Callable
from typing import Any

from engine.figures.findings_tables import latex, runs_of
from engine.figures.findings_wording import evidence_sentence, outcome_line
from engine.runs.export_tables import json_bytes, table_csv
from engine.studies.findings.claims import is_indicative
from engine.studies.findings.scores import StudyScores
from engine.studies.findings.study import Study


def study_files(study: Study, scores: StudyScores) -> dict[str, Callable[[], bytes]]:
    """By their suffixes."""
    return {
        "csv": lambda: table_csv(runs_of(study, scores)),
        "tex": lambda: latex(study, scores).encode(),
        "json": lambda: json_bytes(_summary(study, scores)),
    }


def _summary(study: Study, scores: StudyScores) -> dict[str, Any]:
    judgements = [claim.judge(scores) for claim in study.claims]
    claims = [
        {
            "claim": judged.claim.text,
            "outcome": judged.outcome,
            "line": outcome_line(study, scores, judged),
            "evidence": [evidence_sentence(scores, judged.claim, e) for e in judged.evidence],
        }
        for judged in judgements
    ]
    told = {"indicative": is_indicative(study, scores), "claims": claims}
    return told | json.loads(scores.model_dump_json())
