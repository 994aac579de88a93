"""Run a study in one call."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass

from engine.studies.findings.catalogue import find_study
from engine.studies.findings.cells import Scope
from engine.studies.findings.claims import Outcome, is_indicative
from engine.studies.findings.replication import Replication
from engine.studies.findings.scores import StudyScores
from engine.studies.findings.study import Size


@dataclass(frozen=True)
class Reproduction:
    scores: StudyScores
    outcomes: dict[str, Outcome | None]
    """By each claim's text; None where its cells were not run."""
    indicative: bool
    """If so, the outcomes are only leanings."""


def reproduce(
    study: str, size: Size = "quick", *, seeds: int | None = None, only: Sequence[str] = (),
    device: str = "auto", scheduler: str | None = None,
) -> Reproduction:  # fmt: skip
    """Train what the store lacks of a study, or of `only` some columns, and judge its claims."""
    scope = Scope(find_study(study), size, seeds, only)
    replication = Replication(scope, device=device, scheduler=scheduler)
    replication.finish()
    for problem in replication.problems:
        warnings.warn(problem, stacklevel=2)
    scores = replication.scores
    outcomes = {claim.text: claim.judge(scores).outcome for claim in scope.study.claims}
    return Reproduction(scores, outcomes, is_indicative(scope.study, scores))
