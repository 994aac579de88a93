"""The runs behind a verdict: which to train, and in what order, so that it can end at any time."""

import math
from collections.abc import Callable, Iterator, Sequence

from engine.analysis.metrics import METRICS
from engine.errors import InputError
from engine.graphs.graph import Graph
from engine.models import MODELS
from engine.results import RunResult
from engine.spec import RunSpec
from engine.studies.comparison import (
    CONSTANT,
    CONTROL,
    MLP,
    OURS,
    TWIN,
    Comparison,
    Try,
    minimum_effect,
)
from engine.tasks import TASKS
from engine.training.resolve import USUAL_SOURCES, resolve

Train = Callable[[str, Sequence[RunSpec]], list[RunResult]]
"""Told what the runs are for, it gives a result for each spec."""

DIMS = (2, 16)
CURVATURES, RATE_FACTORS = (1.0, 0.1, 0.01, 10.0), (1.0, 0.5, 2.0, 0.25)
"""The hyperbolic model's tries, and as many for the twin, which has no c to choose."""
SEEDS, MORE_SEEDS = (3, 5), (10, 20)
FEWEST_EPOCHS, _MOST_FIRST_EPOCHS, _MOST_DOUBLINGS = 50, 400, 2
_QUICK_DISTANCES = {"sources": USUAL_SOURCES, "hidden": 64}
_POINTS_UP_TO_DIM = 3
"""Free points are quickest. In more dimensions they overfit a sample, and flat ones more so."""
_CREEP, _NEGLIGIBLE = 0.25, 0.02
_LATE = 0.5
"""A run whose best epoch came before this share of them has had epochs enough."""


def metric_of(task: str) -> str:
    """The task's usual metric; for distances, the one that training minimises."""
    return "stress" if task == "pdp" else TASKS[task].metrics[0]


def contested_spec(graph: Graph, spec: RunSpec) -> RunSpec:
    """With the verdict's own defaults, or refused."""
    defaults = _QUICK_DISTANCES if spec.task == "pdp" else {}
    spec = spec.but(**defaults | spec.model_dump(exclude_unset=True))
    if not MODELS[spec.model].curved or spec.curvature in (0, "learn"):
        raise InputError(
            "A verdict sets a hyperbolic model against its flat twin, so it needs a curved model, "
            "and a curvature above 0 or none at all."
        )
    resolve(graph, spec)
    return spec


def comparisons(graph: Graph, spec: RunSpec, train: Train) -> Iterator[Comparison]:
    """The low dimension first. A later comparison at a dimension replaces the one before."""
    dims = [spec.dim] if "dim" in spec.model_fields_set else DIMS
    latest = {}
    for dim in dims:
        free = spec.task == "pdp" and dim <= _POINTS_UP_TO_DIM
        model = "points" if free and "model" not in spec.model_fields_set else spec.model
        contest = _Contest(graph, spec.but(dim=dim, model=model), train)
        for seeds in SEEDS:
            latest[contest] = contest.over(seeds)
            yield latest[contest]
    for seeds in MORE_SEEDS:
        for contest, comparison in latest.items():
            if comparison.converged and comparison.answer == "cannot tell":
                latest[contest] = contest.over(seeds)
                yield latest[contest]


class _Contest:
    """Building one chooses the settings and the epochs, on the first seed's validation data."""

    def __init__(self, graph: Graph, spec: RunSpec, train: Train) -> None:
        self._graph, self._spec, self._train = graph, spec, train
        self._metric = metric_of(spec.task)
        fixed = "epochs" in spec.model_fields_set
        self._epochs = (
            spec.epochs if fixed else min(resolve(graph, spec).epochs, _MOST_FIRST_EPOCHS)
        )
        chosen, before = self._choose(max(self._epochs // 2, 1))
        for doubled in range(1 if fixed else 1 + _MOST_DOUBLINGS):
            self._epochs *= 2 if doubled else 1
            pair = [run.but(epochs=self._epochs) for run in chosen]
            after = train(f"Dimension {spec.dim}: checking that training has converged", pair)
            self._converged, before = self._has_settled(before, after), after
            if self._converged:
                break
        self._entrants = {OURS: pair[0], TWIN: pair[1], MLP: pair[0].but(model="mlp")}
        if not spec.control:
            self._entrants[CONTROL] = pair[0].but(control=True)

    def over(self, seeds: int) -> Comparison:
        first, names = self._spec.seed, list(self._entrants)
        specs = [s.but(seed=first + n) for s in self._entrants.values() for n in range(seeds)]
        results = self._train(f"Dimension {self._spec.dim}: comparing on {seeds} seeds", specs)
        runs = {name: results[at * seeds : (at + 1) * seeds] for at, name in enumerate(names)}
        constants = [run.constant["test"][self._metric] for run in runs[OURS]]
        scores = {
            name: [
                constant if (score := run.test[self._metric]) is None else score
                for run, constant in zip(runs[name], constants, strict=True)
            ]
            for name in names
        }
        return Comparison(
            model=self._spec.model,
            dim=self._spec.dim,
            curvature=float(self._entrants[OURS].curvature),
            metric=self._metric,
            epochs=self._epochs,
            scores=scores | {CONSTANT: constants},
            converged=self._converged and all(r.status == "done" for r in runs[OURS] + runs[TWIN]),
            tries=self._tries,
            runs=tuple(results),
        )

    def _choose(self, epochs: int) -> tuple[list[RunSpec], list[RunResult]]:
        """The best hyperbolic try and the best flat one."""
        spec = self._spec.but(epochs=epochs)
        curvatures = [spec.curvature] if "curvature" in spec.model_fields_set else CURVATURES
        flat, count = spec.but(curvature=0), len(curvatures)
        rate = resolve(self._graph, flat).learning_rate
        specs = [spec.but(curvature=curvature) for curvature in curvatures]
        specs += [flat.but(learning_rate=rate * factor) for factor in RATE_FACTORS[:count]]
        results = self._train(f"Dimension {spec.dim}: choosing c, and tuning the twin", specs)
        self._tries = tuple(
            Try(run.curvature, run.spec.learning_rate, self._val(run)) for run in results
        )
        costs = list(map(self._cost, results))
        best = [min(range(start, start + count), key=costs.__getitem__) for start in (0, count)]
        return [specs[at] for at in best], [results[at] for at in best]

    def _has_settled(self, before: list[RunResult], after: list[RunResult]) -> bool:
        """Whether twice the epochs gained either model less than the minimum effect.

        A curve that has levelled off would prove nothing: the step size cools down at the end.
        """
        twin = self._val(after[1])
        if self._epochs < FEWEST_EPOCHS or twin is None or self._val(after[0]) is None:
            return False
        least = minimum_effect(self._metric, twin, after[1].constant["val"][self._metric])
        return all(self._is_done(*pair, least) for pair in zip(before, after, strict=True))

    def _is_done(self, short: RunResult, long: RunResult, least: float) -> bool:
        """A run that creeps gains little too, but that little is half of all it has gained."""
        start = METRICS[self._metric].sign * (long.frames[0].fit.scores[self._metric] or 0)
        allowed = min(max(_CREEP * (start - self._cost(long)), _NEGLIGIBLE * least), least)
        peaked_early = long.kept_epoch < _LATE * self._epochs
        return peaked_early or self._cost(short) - self._cost(long) < allowed

    def _val(self, run: RunResult) -> float | None:
        return run.val[self._metric] if run.status == "done" else None

    def _cost(self, run: RunResult) -> float:
        return math.inf if (val := self._val(run)) is None else METRICS[self._metric].sign * val
