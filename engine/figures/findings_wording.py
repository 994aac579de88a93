"""What is said of a study: its claims' outcomes, their evidence, its size and its cost."""

import math
import statistics
from collections.abc import Sequence

from engine.analysis.metrics import METRICS
from engine.figures.sweep_wording import roughly
from engine.figures.wording import number
from engine.studies.findings.claims import (
    JUDGING_SEEDS,
    Claim,
    Evidence,
    Judgement,
    is_indicative,
    rival_score,
)
from engine.studies.findings.published import IN_PER_CENT
from engine.studies.findings.replication import Replication
from engine.studies.findings.scores import CellScores, StudyScores
from engine.studies.findings.study import Exhibit, Study

_JUDGED = {
    "held": "the claim held",
    "held where run": "the claim held where it was run",
    "did not hold": "the claim did not hold",
    "undecided": "the claim is undecided",
}
_LEANINGS = {
    "held": "leans for",
    "held where run": "leans for",
    "did not hold": "leans against",
    "undecided": "mixed",
}
STAND_IN = "†"
IN_BRACKETS = "The paper's figures are in brackets."
_TINY = 1e-4


def score_text(value: float, metric: str) -> str:
    return f"{100 * value:z.2f}" if metric in IN_PER_CENT else number(value)


def spread_text(values: Sequence[float], metric: str) -> str:
    """The mean and the standard deviation, to the same place."""
    mean = statistics.fmean(values)
    if len(values) < 2 or not math.isfinite(mean):
        return score_text(mean, metric)
    spread = statistics.stdev(values)
    if metric in IN_PER_CENT:
        return f"{100 * mean:.2f} ± {100 * spread:.2f}"
    if abs(mean) < _TINY:
        return f"{mean:.1e} ± {spread:.0e}"
    places = max(2 - math.floor(math.log10(abs(mean))), 0)
    places += not round(spread, places)
    return f"{mean:.{places}f} ± {spread:.{places}f}"


def metric_title(metric: str) -> str:
    return METRICS[metric].label + " (%)" * (metric in IN_PER_CENT)


def outcome_word(study: Study, scores: StudyScores, judgement: Judgement) -> str:
    if judgement.outcome is None:
        return "not run"
    return _LEANINGS[judgement.outcome] if is_indicative(study, scores) else judgement.outcome


def exhibit_title(exhibit: Exhibit) -> str:
    if exhibit.kind not in ("scores", "gains"):
        return f"{exhibit.title}: {exhibit.kind}"
    return f"{exhibit.title}: {metric_title(exhibit.metric)}"


def basis(study: Study, scores: StudyScores, judgement: Judgement) -> str:
    """Whose settings a judgement rests on, unless they are all the authors'."""
    if is_indicative(study, scores) or not study.trains or "tuned" not in judgement.presets:
        return ""
    return "partly our settings" if "paper" in judgement.presets else "our settings"


def outcome_line(study: Study, scores: StudyScores, judgement: Judgement) -> str:
    """The outcome, how much of the claim it rests on, and the comparison that decides it."""
    outcome, evidence, wanted = judgement.outcome, judgement.evidence, len(judgement.claim.checks)
    if outcome is None:
        return "Its runs are not among these results."
    if is_indicative(study, scores):
        line = (
            f"Indicative only: the evidence {'is ' * (outcome == 'undecided')}{_LEANINGS[outcome]}"
        )
        line += " the claim" * (outcome != "undecided")
    elif settings := basis(study, scores, judgement):
        line = f"With {settings}, {_JUDGED[outcome]}"
    else:
        line = _JUDGED[outcome].capitalize()
    if wanted > 1:
        held = sum(each.outcome == "held" for each in evidence)
        line += f" ({held} of {len(evidence)} comparisons for it"
        line += f"; {wanted - len(evidence)} more not run)" if wanted > len(evidence) else ")"
    deciding = next(each for each in evidence if outcome.startswith(each.outcome))
    return f"{line}. {evidence_sentence(scores, judgement.claim, deciding)}"


def evidence_sentence(scores: StudyScores, claim: Claim, evidence: Evidence) -> str:
    metric = claim.metric
    told = _comparison(scores, metric, evidence)
    if evidence.less:
        told += f". {_comparison(scores, metric, evidence.less)}"
    if (lead := evidence.lead) is None:
        return f"{told}."
    mean, low, high = (score_text(value, metric) for value in (lead.mean, lead.low, lead.high))
    level = evidence.confidence
    span = f"{100 * level:.3g}% interval" if level else "over the seeds"
    told += f". The {'first lead exceeds the second by' if evidence.less else 'lead is'} {mean}"
    told += f" ({span} {low} to {high})" * (scores.seeds > 1)
    if lead.mean > 0 and evidence.outcome == ("held" if claim.denies else "did not hold"):
        told += ", too small to matter"
    if evidence.p is not None:
        if not evidence.less and (rival := rival_score(evidence, metric)):
            told += f", a relative gain of {lead.mean / rival:+.2%}"
        told += f"; paired t-test p = {evidence.p:.2g}"
    constant = evidence.ours.constant(metric)
    if constant and METRICS[metric].sign * (evidence.ours.mean(metric) - constant) >= 0:
        told += f". {evidence.ours.row} is no better than the best constant"
    return f"{told}."


def stands_in(scores: StudyScores, cell: CellScores) -> bool:
    """Whether our settings stand in for the authors', in results that have some of theirs."""
    theirs = any(other.preset == "paper" for other in scores.cells)
    return scores.size == "full" and cell.preset == "tuned" and theirs


def size_notes(study: Study, scores: StudyScores) -> list[str]:
    """What a reader must know of these results before setting them beside the paper's."""
    notes = []
    if study.trains:
        notes.append(f"Mean ± standard deviation on test data, over seeds 0 to {scores.seeds - 1}.")
    if study.trains and scores.size == "quick":
        changes = [f"{study.quick.settings['epochs']} epochs"]
        changes += [f"{small} for {full}" for full, small in study.quick.graphs.items()]
        ours = "a shortened form of the authors'" if "preset" in study.quick.settings else "our"
        notes.append(f"The quick size is indicative: {ours} settings, with {', '.join(changes)}.")
    elif is_indicative(study, scores):
        notes.append(f"Fewer than {JUDGING_SEEDS} seeds are only indicative.")
    if any(stands_in(scores, cell) for cell in scores.cells):
        notes.append(
            f"{STAND_IN} Our settings, as the authors' are not known. Such a cell is compared only "
            "where no model on its side has theirs."
        )
    if any(cell.diverged for cell in scores.cells):
        notes.append("A cell with a diverged run is scored at its last good state, and not ranked.")
    return [*notes, *study.notes]


def lack_notes(lacking: dict[str, str]) -> list[str]:
    return [f"{name} is left out, for lack of {files}." for name, files in lacking.items()]


def cost_sentence(replication: Replication) -> str:
    ended, wanted = replication.counts
    if not replication.scope.study.trains:
        return f"To measure: δ of {wanted - ended} graphs, in seconds."
    stored = wanted - replication.untrained
    told = f"To train: {replication.untrained:,} runs{_time_left(replication, ', in {}')}"
    told += f"; the store has the other {stored:,}" * bool(stored)
    if not replication.untrained:
        told = f"The store has {stored:,} runs, and nothing at hand needs training"
    if replication.lacking:
        told += (
            f". More follow for {', '.join(replication.lacking)}, if the files can be downloaded"
        )
    return f"{told}."


def progress_sentence(replication: Replication) -> str:
    ended, wanted = replication.counts
    return f"{replication.stage} · {ended} of {wanted} done{_time_left(replication, ' · {} left')}"


def _time_left(replication: Replication, form: str) -> str:
    seconds = replication.seconds_left()
    return form.format(roughly(seconds, stops_early=replication.stops_early)) if seconds else ""


def _comparison(scores: StudyScores, metric: str, evidence: Evidence) -> str:
    def named(cell: CellScores, *, placed: bool) -> str:
        place = f" at {cell.column.partition(', ')[2]}" * placed
        return f"{cell.row}{STAND_IN * stands_in(scores, cell)}{place}"

    ours, rival = evidence.ours, evidence.rival
    across = isinstance(rival, CellScores) and rival.column != ours.column
    group, _, title = ours.column.partition(", ")
    only_group = all(cell.column.startswith(f"{group}, ") for cell in scores.cells)
    where = group if across else f"At {title}" if only_group and "=" in title else ours.column
    told = f"{where}: {named(ours, placed=across)} has {score_text(ours.mean(metric), metric)}"
    theirs = score_text(rival_score(evidence, metric), metric)
    if isinstance(rival, CellScores):
        return f"{told}, against {theirs} for {named(rival, placed=across)}"
    return f"{told}, against {'the published ' * (evidence.lead is None)}{theirs}"
