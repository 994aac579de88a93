"""A sweep's scores in one metric, gathered over seeds."""

import math
import statistics
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter

from engine.analysis.metrics import METRICS
from engine.errors import InputError
from engine.runs.progress import RunProgress
from engine.tasks import TASKS

LIMIT_DECIDES = 0.01
"""The share of nodes at the radius limit from which a score speaks of the limit, not of c."""
OF_THE_EMBEDDING = ("embedding_stress", "normalised_stress")
"""Measured on the whole graph, once a run has ended, so the same for validation and test."""
CONDITIONS = ("noise", "gamma")
"""Settings that change the problem. Points compete only where these are equal."""


def metrics_of(task: str) -> tuple[str, ...]:
    return TASKS[task].metrics + ("direction",) * (task == "lp") + OF_THE_EMBEDDING


@dataclass(frozen=True)
class SeedScore:
    seed: int
    status: str
    """A result's status, "training" or "waiting"."""
    val: float | None
    test: float | None
    """None until the run has ended."""
    share_at_limit: float


@dataclass(frozen=True)
class CurvePoint:
    """All seeds of one setting."""

    model: str
    dim: int
    curvature: float | str
    noise: float
    gamma: float
    metric: str
    seeds: tuple[SeedScore, ...]
    limit_decides: bool

    @property
    def finished(self) -> bool:
        return all(seed.status in ("done", "diverged") for seed in self.seeds)

    @property
    def val(self) -> float | None:
        return self._median(seed.val for seed in self.seeds)

    @property
    def test(self) -> float | None:
        return self._median(seed.test for seed in self.seeds) if self.finished else None

    def _median(self, scores: Iterable[float | None]) -> float | None:
        """A diverged seed counts as worse than any other, so that failing cannot help a point."""
        worst = METRICS[self.metric].sign * math.inf
        median = statistics.median(
            worst if score is None or seed.status == "diverged" else score
            for seed, score in zip(self.seeds, scores, strict=True)
        )
        return median if math.isfinite(median) else None


@dataclass(frozen=True)
class Curve:
    """It can be taken at any moment of training."""

    metric: str
    points: tuple[CurvePoint, ...]
    constant: float | None
    """The best constant prediction's median score: on test data once the runs have ended."""
    by_degree: float | None = None
    """The same for a rule on degrees, where the metric has one."""

    @classmethod
    def of(cls, runs: Sequence[RunProgress], metric: str | None = None) -> "Curve":
        """By default in the task's usual metric."""
        task = runs[0].spec.task
        metric, known = metric or TASKS[task].metrics[0], metrics_of(task)
        if metric not in known:
            raise InputError(f"metric must be one of {', '.join(known)}, not {metric!r:.60}.")
        groups: dict[tuple, list[RunProgress]] = {}
        for run in runs:
            groups.setdefault(_setting(run.spec), []).append(run)
        points = tuple(_point(group, metric) for group in groups.values())
        fits = [run.frames[-1].fit for run in runs if run.frames]
        constant = _median_of(fit.constant.get(metric) for fit in fits)
        rule = _median_of(fit.scores.get(f"{metric}_by_degree") for fit in fits)
        return cls(metric, points, constant, rule)

    @property
    def finished(self) -> bool:
        return bool(self.points) and all(point.finished for point in self.points)

    @property
    def varied(self) -> list[str]:
        """The `CONDITIONS` that take several values."""
        return [name for name in CONDITIONS if len({getattr(p, name) for p in self.points}) > 1]

    @cached_property
    def winners(self) -> list[CurvePoint]:
        """For each noise and γ, the point with the best median on validation data."""
        sign = METRICS[self.metric].sign
        best: dict[tuple[float, float], CurvePoint] = {}
        ranked = [(sign * point.val, point) for point in self.points if point.val is not None]
        for _, point in sorted(ranked, key=lambda scored: scored[0]):
            best.setdefault((point.noise, point.gamma), point)
        return list(best.values())

    @property
    def best(self) -> CurvePoint | None:
        """The one winner, where noise and γ are not swept."""
        return self.winners[0] if self.winners and not self.varied else None


_setting = attrgetter("model", "dim", "curvature", *CONDITIONS)


def _median_of(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return statistics.median(known) if known else None


def _point(runs: list[RunProgress], metric: str) -> CurvePoint:
    spec, seeds = runs[0].spec, tuple(_score(run, metric) for run in runs)
    at_limit = statistics.median(seed.share_at_limit for seed in seeds) >= LIMIT_DECIDES
    limit_decides = TASKS[spec.task].embeds_at_limit and at_limit
    return CurvePoint(
        spec.model, spec.dim, spec.curvature, spec.noise, spec.gamma, metric, seeds, limit_decides
    )


def _score(run: RunProgress, metric: str) -> SeedScore:
    if not run.frames:
        return SeedScore(run.spec.seed, "waiting", None, None, 0.0)
    latest, result = run.frames[-1], run.result
    if result is None:
        val = latest.fit.scores.get(metric)
        return SeedScore(run.spec.seed, "training", val, None, latest.share_at_limit)
    val, test = ((scores | result.embedding).get(metric) for scores in (result.val, result.test))
    return SeedScore(run.spec.seed, result.status, val, test, latest.share_at_limit)
