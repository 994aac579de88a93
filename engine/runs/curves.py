"""A sweep's scores in one metric, gathered over seeds."""

import math
import statistics
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from operator import attrgetter
from typing import Any

from engine.analysis.metrics import METRICS
from engine.errors import InputError
from engine.models import MODELS
from engine.runs.progress import RunProgress
from engine.spec import RunSpec
from engine.tasks import TASKS

LIMIT_DECIDES = 0.01
"""The share of nodes at the radius limit from which a score speaks of the limit, not of c."""
OF_THE_EMBEDDING = ("embedding_stress", "normalised_stress")
"""Measured on the whole graph, once a run has ended, so the same for validation and test."""
CONDITIONS = ("noise", "gamma")
"""Settings that change the problem. Points compete only where these are equal."""
AXES = (*CONDITIONS, "model", "dim", "curvature")
"""What tells a sweep's points apart."""
_TWIN_OF = {kind.flat_twin: name for name, kind in MODELS.items() if kind.flat_twin}


def metrics_of(task: str) -> tuple[str, ...]:
    return TASKS[task].metrics + ("direction",) * (task == "lp") + OF_THE_EMBEDDING


def place_of(setting: "RunSpec | CurvePoint") -> dict[str, Any]:
    """Its value on each of the `AXES`. A flat twin goes under the model that it stands in for."""
    place = {axis: getattr(setting, axis) for axis in AXES}
    return place | {"model": _TWIN_OF.get(setting.model, setting.model)}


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

    @cached_property
    def place(self) -> dict[str, Any]:
        return place_of(self)

    @property
    def finished(self) -> bool:
        return all(seed.status in ("done", "diverged") for seed in self.seeds)

    @cached_property
    def val(self) -> float | None:
        """Of the seeds that have begun, so that there is a rough curve early."""
        return self._median("val", [seed for seed in self.seeds if seed.status != "waiting"])

    @property
    def test(self) -> float | None:
        return self._median("test", self.seeds) if self.finished else None

    def _median(self, part: str, seeds: Sequence[SeedScore]) -> float | None:
        """A diverged seed counts as worse than any other, so that failing cannot help a point."""
        worst = METRICS[self.metric].sign * math.inf
        scores = [None if seed.status == "diverged" else getattr(seed, part) for seed in seeds]
        median = _median_of(worst if score is None else score for score in scores)
        return median if median is not None and math.isfinite(median) else None


@dataclass(frozen=True)
class Curve:
    """It can be taken at any moment of training."""

    metric: str
    points: tuple[CurvePoint, ...]
    constant: float | None
    """The best constant prediction's median score: on test data once the runs have ended."""
    by_degree: float | None = None
    """The same for a rule on degrees, where the metric has one."""
    unit: str = ""
    """Of the scores, for axis titles."""

    @classmethod
    def of(cls, runs: Sequence[RunProgress], metric: str | None = None, unit: str = "") -> "Curve":
        """By default in the task's usual metric. `unit` is that of the task's targets."""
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
        return cls(metric, points, constant, rule, unit * (metric == "mae"))

    @property
    def finished(self) -> bool:
        return bool(self.points) and all(point.finished for point in self.points)

    def values(self, axis: str) -> list[Any]:
        """Models as they were listed; numbers rising, and a learned curvature last."""
        found = list(dict.fromkeys(point.place[axis] for point in self.points))
        return found if axis == "model" else sorted(found, key=curvature_order)

    def where(self, **place: Any) -> "Curve":
        """The part at these values of the `AXES`, as in `where(dim=2)`."""
        for axis, value in place.items():
            if axis not in AXES:
                raise InputError(f"A sweep's axes are {', '.join(AXES)}, not {axis!r:.60}.")
            if value not in (known := self.values(axis)):
                listed = ", ".join(map(str, known))
                raise InputError(f"This sweep has {axis} = {listed}, not {value!r:.60}.")
        kept = (point for point in self.points if place.items() <= point.place.items())
        return replace(self, points=tuple(kept))

    @property
    def curved(self) -> "Curve":
        """Without the flat points."""
        return replace(self, points=tuple(point for point in self.points if point.curvature))

    @property
    def varied(self) -> list[str]:
        """The `CONDITIONS` that take several values."""
        return [name for name in CONDITIONS if len(self.values(name)) > 1]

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


_setting = attrgetter(*AXES)


def curvature_order(value: float | str) -> float:
    return math.inf if value == "learn" else float(value)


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
