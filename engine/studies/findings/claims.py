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

Outcome = Literal["held", "held where run", "did not hold", "undecided"]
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
    confidence: float | None = None
    """Of that interval."""
    p: float | None = None
    """Of D-HYPR's paired t-test."""
    less: "Evidence | None" = None
    """A second lead, which was taken from this one."""

    @property
    def cells(self) -> list[CellScores]:
        own = [cell for cell in (self.ours, self.rival) if isinstance(cell, CellScores)]
        return own + (self.less.cells if self.less else [])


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
        theirs = [cell for cell in cells if cell.preset == "paper"]
        return best_of(theirs or cells, metric, worst=self.worst)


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
        p = paired_p_value(leads) if claim.by_t_test and len(leads) > 1 else None
        evidence = replace(evidence, p=p)
        if not judges(scores):
            lead = Difference(statistics.fmean(leads), min(leads), max(leads))
            return _decided(claim, evidence, lead, None)
        usual, wide = (
            _decided(claim, evidence, paired_difference(leads, confidence=level), level)
            # Any one check can refute a claim, so its checks share the risk of that.
            for level in (CONFIDENCE, 1 - (1 - CONFIDENCE) / len(claim.checks))
        )
        return wide if usual.outcome == "did not hold" else usual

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
        worst = min((each.outcome for each in self.evidence), key=order.index, default=None)
        in_part = len(self.evidence) < len(self.claim.checks)
        return "held where run" if worst == "held" and in_part else worst

    @property
    def presets(self) -> set[str]:
        return {cell.preset for each in self.evidence for cell in each.cells}


def best_of(cells: Sequence[CellScores], metric: str, *, worst: bool = False) -> CellScores | None:
    """On validation data. A cell with a diverged run comes last."""
    sign, choose = METRICS[metric].sign, max if worst else min
    return choose(cells, key=lambda c: (c.diverged > 0, sign * c.validated(metric)), default=None)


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


def _decided(
    claim: Claim, evidence: Evidence, lead: Difference, confidence: float | None
) -> Evidence:
    metric, outcome = claim.metric, evidence.outcome
    matters = minimum_effect(metric, rival_score(evidence, metric), evidence.ours.constant(metric))
    sure = (
        evidence.p < DHYPR_SIGNIFICANCE if confidence and evidence.p is not None else lead.low > 0
    )
    if any(cell.diverged for cell in evidence.cells):
        outcome = "undecided"
    elif claim.denies:
        outcome = (
            "held" if lead.high <= matters else "did not hold" if lead.low > matters else outcome
        )
    elif lead.high <= _NEGLIGIBLE * matters:
        outcome = "did not hold"
    elif sure and lead.mean > _NEGLIGIBLE * matters:
        outcome = "held"
    return replace(evidence, outcome=outcome, lead=lead, confidence=confidence)
