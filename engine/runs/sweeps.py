"""Sweeps over model, dimension, curvature and seed, and the curves that they give."""

import itertools
import math
import statistics
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from engine.errors import InputError
from engine.geometry import MAX_CURVATURE
from engine.geometry.space import RADIUS_LIMIT
from engine.graphs.graph import Graph
from engine.runs.progress import RunProgress
from engine.spec import RunSpec
from engine.tasks import TASKS

MAX_RUNS = 1000
SWEEP_FRAMES = 8
LIMIT_DECIDES = 0.01
"""The share of nodes at the radius limit from which a score speaks of the limit, not of c."""
_ROUND_CURVATURES = [float(f"{m}e{e}") for e in range(-8, 3) for m in (1, 3)]


def default_curvatures(graph: Graph, task: str) -> list[float]:
    """Zero and seven more, from all but flat up to where the radius limit takes over.

    At one unit an edge, the graph reaches the limit when √c times its radius does.
    """
    if not TASKS[task].embeds_at_limit:
        return [0, 0.001, 0.01, 0.1, 0.3, 1, 10, 100]
    top = min((RADIUS_LIMIT / graph.radius) ** 2, MAX_CURVATURE)
    below = [c for c in _ROUND_CURVATURES if c < 0.8 * top][-6:]
    return [0, *below, float(f"{top:.2g}")]


def sweep_specs(
    graph: Graph,
    spec: RunSpec,
    *,
    curvatures: Sequence[float | str] | None = None,
    seeds: int | Sequence[int] = 5,
    models: Sequence[str] | None = None,
    dims: Sequence[int] | None = None,
) -> list[RunSpec]:
    """Every combination. A number of seeds counts up from the spec's.

    Distances are at fixed scale unless the spec says otherwise: a learned scale would undo c.
    """
    if "scale" not in spec.model_fields_set:
        spec = spec.but(scale="fixed")
    if curvatures is None:
        curvatures = default_curvatures(graph, spec.task)
    if isinstance(seeds, int):
        if not 1 <= seeds <= MAX_RUNS:
            raise InputError(f"seeds must be from 1 to {MAX_RUNS:,}, not {seeds}.")
        seeds = range(spec.seed, spec.seed + seeds)
    axes = [models or [spec.model], dims or [spec.dim], curvatures, seeds]
    if not 1 <= (count := math.prod(map(len, axes))) <= MAX_RUNS:
        raise InputError(f"A sweep takes from 1 to {MAX_RUNS:,} runs; this one has {count:,}.")
    return [
        spec.but(model=model, dim=dim, curvature=curvature, seed=seed)
        for model, dim, curvature, seed in itertools.product(*axes)
    ]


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
    """All seeds of one model, dimension and curvature."""

    model: str
    dim: int
    curvature: float | str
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
        median = statistics.median(
            math.inf if score is None or seed.status == "diverged" else score
            for seed, score in zip(self.seeds, scores, strict=True)
        )
        return median if math.isfinite(median) else None


@dataclass(frozen=True)
class Curve:
    """A sweep's scores in one metric, at any moment of its training."""

    metric: str
    points: tuple[CurvePoint, ...]
    constant: float | None
    """The best constant prediction's median score: on test data once the runs have ended."""

    @classmethod
    def of(cls, runs: Sequence[RunProgress], metric: str = "mae") -> "Curve":
        groups: dict[tuple[str, int, float | str], list[SeedScore]] = {}
        for run in runs:
            key = (run.spec.model, run.spec.dim, run.spec.curvature)
            groups.setdefault(key, []).append(_score(run, metric))
        limited = TASKS[runs[0].spec.task].embeds_at_limit
        points = tuple(
            CurvePoint(
                *key,
                tuple(seeds),
                limited and statistics.median(s.share_at_limit for s in seeds) >= LIMIT_DECIDES,
            )
            for key, seeds in groups.items()
        )
        constants = [run.frames[-1].fit.constant[metric] for run in runs if run.frames]
        return cls(metric, points, statistics.median(constants) if constants else None)

    @property
    def finished(self) -> bool:
        return bool(self.points) and all(point.finished for point in self.points)

    @property
    def best(self) -> CurvePoint | None:
        """The point with the lowest median on validation data."""
        ranked = [(point.val, point) for point in self.points if point.val is not None]
        return min(ranked, key=lambda scored: scored[0])[1] if ranked else None


def _score(run: RunProgress, metric: str) -> SeedScore:
    if not run.frames:
        return SeedScore(run.spec.seed, "waiting", None, None, 0.0)
    latest, result = run.frames[-1], run.result
    if result is None:
        return SeedScore(
            run.spec.seed, "training", latest.fit.scores[metric], None, latest.share_at_limit
        )
    return SeedScore(
        run.spec.seed, result.status, result.val[metric], result.test[metric], latest.share_at_limit
    )
