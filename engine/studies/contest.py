"""The runs behind a verdict: which to train, and in what order, so that it can end at any time."""

import math
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from engine.analysis.metrics import METRICS
from engine.graphs.graph import Graph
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
from engine.studies.question import MORE_SEEDS, SEEDS, at_each_dim, own_test_nodes, tries_of
from engine.tasks import TASKS
from engine.training.resolve import resolve

Train = Callable[[str, Sequence[RunSpec]], list[RunResult]]
"""Told what the runs are for, it gives a result for each spec."""

_FEWEST_EPOCHS, _MOST_FIRST_EPOCHS, _MOST_DOUBLINGS = 50, 400, 2
_CREEP, _NEGLIGIBLE = 0.25, 0.02
"""What longer training may still gain: shares of the whole gain, and of the minimum effect."""
_LATE = 0.5
"""A run whose best epoch came before this share of them has had epochs enough."""


def comparisons(graph: Graph, spec: RunSpec, train: Train) -> Iterator[Comparison]:
    """The low dimension first. A later comparison at a dimension replaces the one before."""
    latest = {}
    for at_dim in at_each_dim(spec):
        contest = _Contest(graph, at_dim, train)
        for seeds in SEEDS:
            latest[contest] = contest.over(seeds)
            yield latest[contest]
    for seeds in MORE_SEEDS:
        for contest, comparison in latest.items():
            if not comparison.doubt and comparison.answer == "cannot tell":
                latest[contest] = contest.over(seeds)
                yield latest[contest]


class _Contest:
    """Building one chooses the settings and the epochs, on the first seed's validation data."""

    def __init__(self, graph: Graph, spec: RunSpec, train: Train) -> None:
        self._graph, self._spec, self._train = graph, spec, train
        # For distances, the score that training minimises.
        self._metric = "stress" if spec.task == "pdp" else TASKS[spec.task].metrics[0]
        fixed = "epochs" in spec.model_fields_set or spec.preset == "paper"
        epochs = min(resolve(graph, spec).epochs, math.inf if fixed else _MOST_FIRST_EPOCHS)
        pair, best = self._choose(max(int(epochs) // 2, 1))
        for doubled in range(1 if fixed else 1 + _MOST_DOUBLINGS):
            self._epochs = int(epochs) * 2**doubled
            longer = [run.but(epochs=self._epochs) for run in pair]
            after = train(f"Dimension {spec.dim}: checking that training has converged", longer)
            self._settled = self._has_settled(best, after)
            for at, result in enumerate(after):  # A model that longer training harms is spared it.
                if self._cost(result) <= self._cost(best[at]):
                    pair[at], best[at] = longer[at], result
            if self._settled:
                break
        self._entrants = {OURS: pair[0], TWIN: pair[1], MLP: longer[0].but(model="mlp")}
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
        doubt = None if self._settled else f"training had not converged in {self._epochs} epochs"
        if diverged := sum(run.status == "diverged" for run in runs[OURS] + runs[TWIN]):
            doubt = f"{diverged} of the {2 * seeds} runs of the model and its twin diverged"
        return Comparison(
            spec=self._entrants[OURS],
            metric=self._metric,
            scores=scores | {CONSTANT: constants},
            doubt=doubt,
            test_set_variance=self._test_set_variance(runs[OURS], runs[TWIN]),
            tries=self._tries,
            run_ids={name: [run.run_id for run in runs[name]] for name in names},
        )

    def _choose(self, epochs: int) -> tuple[list[RunSpec], list[RunResult]]:
        """The best hyperbolic try and the best flat one."""
        specs = tries_of(self._graph, self._spec.but(epochs=epochs))
        results = self._train(f"Dimension {self._spec.dim}: choosing c, and tuning the twin", specs)
        self._tries = tuple(
            Try(run.curvature, run.spec.learning_rate, self._val(run)) for run in results
        )
        costs, count = list(map(self._cost, results)), len(specs) // 2
        best = [min(range(start, start + count), key=costs.__getitem__) for start in (0, count)]
        return [specs[at] for at in best], [results[at] for at in best]

    def _has_settled(self, before: list[RunResult], after: list[RunResult]) -> bool:
        """Whether twice the epochs gained either model less than the minimum effect.

        A curve that has levelled off would prove nothing: the step size cools down at the end.
        """
        twin = self._val(after[1])
        if self._epochs < _FEWEST_EPOCHS or twin is None or self._val(after[0]) is None:
            return False
        least = minimum_effect(self._metric, twin, after[1].constant["val"][self._metric])
        return all(self._is_done(*pair, least) for pair in zip(before, after, strict=True))

    def _is_done(self, short: RunResult, long: RunResult, least: float) -> bool:
        """A run that creeps gains little too, but that little is half of all it has gained."""
        start = METRICS[self._metric].sign * (long.frames[0].fit.scores[self._metric] or 0)
        allowed = min(max(_CREEP * (start - self._cost(long)), _NEGLIGIBLE * least), least)
        peaked_early = long.kept_epoch < _LATE * self._epochs
        return peaked_early or self._cost(short) - self._cost(long) < allowed

    def _test_set_variance(self, ours: list[RunResult], twins: list[RunResult]) -> float:
        """Where all seeds share their test nodes, the luck of those, from each node's error."""
        if (tested := own_test_nodes(self._graph, self._spec)) is None:
            return 0.0
        errors = [np.mean([r.final.node_errors[tested] for r in runs], 0) for runs in (ours, twins)]
        return float(np.var(errors[0] - errors[1], ddof=1) / tested.sum())

    def _val(self, run: RunResult) -> float | None:
        return run.val[self._metric] if run.status == "done" else None

    def _cost(self, run: RunResult) -> float:
        return math.inf if (val := self._val(run)) is None else METRICS[self._metric].sign * val
