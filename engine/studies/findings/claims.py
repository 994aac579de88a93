"""A claim, the comparisons that it rests on, and what a study's results make of them."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, Protocol

from engine.analysis.metrics import METRICS
from engine.analysis.paired import CONFIDENCE, Difference, paired_difference, paired_p_value
from engine.studies.comparison import minimum_effect
from engine.studies.findings.published import published
from engine.studies.findings.scores import CellScores, StudyScores
from engine.studies.findings.study import Column, Row, Study

Outcome = Literal["held", "did not hold", "undecided"]
JUDGING_SEEDS, DHYPR_SIGNIFICANCE = 5, 0.001
_NEGLIGIBLE = 0.1
"""Of the effect that matters. A smaller lead is a tie."""


@dataclass(frozen=True)
class Evidence:
    """One comparison."""

    outcome: Outcome
    ours: CellScores
    rival: CellScores | float
    lead: Difference | None = None
    """Of ours over the rival. Below the seeds that judge, its ends are those of the seeds."""
    p: float | None = None
    """Of D-HYPR's paired t-test."""
    less: "Evidence | None" = None
    """A second lead, which was taken from this one."""


class Check(Protocol):
    def weigh(self, claim: "Claim", scores: StudyScores) -> Evidence | None:
        """None while a cell is missing."""


class Pick(NamedTuple):
    """Of several cells, the best on validation data, or the worst."""

    rows: Sequence[Row]
    columns: Sequence[Column]
    worst: bool = False

    def of(self, scores: StudyScores, metric: str) -> CellScores | None:
        found = [scores.at(row, column, metric) for row in self.rows for column in self.columns]
        if scores.size != "quick" and not all(found):
            return None
        cells = [cell for cell in found if cell]
        # Our settings stand in for the authors' only where none of theirs are known.
        cells = [cell for cell in cells if cell.preset == "paper"] or cells
        sign, choose = METRICS[metric].sign, max if self.worst else min
        return choose(
            cells, key=lambda c: (c.diverged > 0, sign * c.validated(metric)), default=None
        )


@dataclass(frozen=True)
class Lead:
    """One cell scores better than another, or than a number."""

    ours: Pick
    rival: Pick | float
    less: "Lead | None" = None
    """It must also be larger than this lead."""

    def weigh(self, claim: "Claim", scores: StudyScores) -> Evidence | None:
        if (first := self._measure(claim.metric, scores)) is None:
            return None
        evidence, leads = first
        if self.less:
            if (second := self.less._measure(claim.metric, scores)) is None:
                return None
            evidence = replace(evidence, less=second[0])
            leads = [a - b for a, b in zip(leads, second[1], strict=True)]
        judged, mean = judges(scores), statistics.fmean(leads)
        lead = Difference(mean, min(leads), max(leads))
        if judged:
            lead = paired_difference(leads, confidence=claim.confidence)
        p = paired_p_value(leads) if claim.by_t_test and len(leads) > 1 else None
        evidence = replace(evidence, lead=lead, p=p)
        return replace(evidence, outcome=_outcome(claim, evidence, lead, judged=judged))

    def _measure(self, metric: str, scores: StudyScores) -> tuple[Evidence, list[float]] | None:
        ours = self.ours.of(scores, metric)
        rival = self.rival.of(scores, metric) if isinstance(self.rival, Pick) else self.rival
        if ours is None or rival is None:
            return None
        theirs = rival.values(metric) if isinstance(rival, CellScores) else [rival] * scores.seeds
        pairs = zip(theirs, ours.values(metric), strict=True)
        return Evidence("undecided", ours, rival), [
            METRICS[metric].sign * (a - b) for a, b in pairs
        ]


@dataclass(frozen=True)
class Agreement:
    """A cell equals the published figure."""

    row: Row
    column: Column

    def weigh(self, claim: "Claim", scores: StudyScores) -> Evidence | None:
        ours = scores.at(self.row, self.column, claim.metric)
        theirs = published(self.row, self.column, claim.metric)
        if ours is None or theirs is None:
            return None
        agrees = ours.mean(claim.metric) == theirs.mean
        return Evidence("held" if agrees else "did not hold", ours, theirs.mean)


@dataclass(frozen=True)
class Claim:
    text: str
    metric: str
    checks: Sequence[Check]
    """All must hold."""
    denies: bool = False
    """Whether it says that there is no lead that matters."""
    by_t_test: bool = False
    """Whether a lead must pass D-HYPR's test, and not ours."""

    @property
    def confidence(self) -> float:
        """Of each interval: any one check can refute the claim, so they share the risk."""
        return 1 - (1 - CONFIDENCE) / len(self.checks)

    def judge(self, scores: StudyScores) -> "Judgement":
        weighed = (check.weigh(self, scores) for check in self.checks)
        return Judgement(self, [evidence for evidence in weighed if evidence])


@dataclass(frozen=True)
class Judgement:
    claim: Claim
    evidence: list[Evidence]
    """For the checks whose cells are there."""

    @property
    def outcome(self) -> Outcome | None:
        """None without results."""
        order: list[Outcome] = ["did not hold", "undecided", "held"]
        return min((each.outcome for each in self.evidence), key=order.index, default=None)


def judges(scores: StudyScores) -> bool:
    """Whether trained results are more than indicative."""
    return scores.size != "quick" and scores.seeds >= JUDGING_SEEDS


def is_indicative(study: Study, scores: StudyScores) -> bool:
    return study.trains and not judges(scores)


def leads(
    ours: Sequence[Row], rivals: Sequence[Row] | float, columns: Sequence[Column], *,
    each: bool = False,
) -> list[Lead]:  # fmt: skip
    """In every column the best of `ours` leads the best rival; with `each`, even the worst."""
    return [
        Lead(
            Pick(ours, [c], worst=each),
            rivals if isinstance(rivals, float | int) else Pick(rivals, [c]),
        )
        for c in columns
    ]


def trade_off(row: Row, curvatures: Sequence[Column]) -> list[Lead]:
    """The best curvature between the ends is ahead of both."""
    first, *between, last = curvatures
    return [Lead(Pick([row], between), Pick([row], [end])) for end in (first, last)]


def rival_score(evidence: Evidence, metric: str) -> float:
    rival = evidence.rival
    return rival.mean(metric) if isinstance(rival, CellScores) else rival


def _outcome(claim: Claim, evidence: Evidence, lead: Difference, *, judged: bool) -> Outcome:
    if any(isinstance(c, CellScores) and c.diverged for c in (evidence.ours, evidence.rival)):
        return "undecided"
    metric = claim.metric
    least = minimum_effect(metric, rival_score(evidence, metric), evidence.ours.constant(metric))
    least *= 1 if claim.denies else _NEGLIGIBLE
    if lead.high <= least:
        return "held" if claim.denies else "did not hold"
    sure = evidence.p < DHYPR_SIGNIFICANCE if judged and evidence.p is not None else lead.low > 0
    if sure and lead.mean > least:
        return "did not hold" if claim.denies else "held"
    return "undecided"
