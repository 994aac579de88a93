"""The microscope paper's theory, measured on a finished run. Nothing of it is stored."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch

from engine.analysis.distortion import Pair, Pairs, embedding_distortion
from engine.analysis.metrics import ROBUST
from engine.analysis.model_distortion import LinearHead, model_distortion, slopes
from engine.errors import InputError
from engine.geometry.space import Space
from engine.graphs.graph import Graph
from engine.models import MODELS
from engine.models.ball_head import FLAT_BALL_GAIN
from engine.results import RunResult, Scores
from engine.runs.curves import CONDITIONS, place_of
from engine.runs.export import graph_of
from engine.tasks.node_split import NodeSplit

_HEAD_WEIGHTS = "task.head.linear.weight"
"""Only a `LinearReadout` has them."""

ScoresByCurvature = dict[float | str, dict[int, Scores]]
"""For each curvature, each seed's scores."""


@dataclass(frozen=True)
class Theory:
    scores: Scores
    """As `theory_scores` gives them."""
    worst: dict[str, Pair]
    """The pairs that decide `contraction`, `expansion` and, with a linear head, `rho`."""
    exact: bool
    """If not, the pairs are a sample, and no figure is worse than the true one."""
    pairs: int
    coincident: int
    """How many of the pairs have both nodes at one point."""
    head_norm: float | None
    """‖w‖, in the target's unit."""
    slopes: tuple[float, float] | None
    """The least and greatest |ŷᵢ − ŷⱼ|/d(i, j): what α and β are bounds on."""

    def summary(self, graph: Graph) -> dict[str, Any]:
        """Ready for JSON, which has no infinite number."""
        scores = {name: "Infinity" if v == math.inf else v for name, v in self.scores.items()}
        worst = {name: [graph.names[n] for n in pair[:2]] for name, pair in self.worst.items()}
        about = {"exact": self.exact, "pairs": self.pairs, "coincident": self.coincident}
        return {**scores, "worst_pairs": worst, **about}


def theory_scores(graph: Graph, result: RunResult) -> Scores:
    """`contraction`, `expansion` and `distortion`; past 4,000 nodes, lower bounds from a sample.

    Regression by a linear head on flat or ball coordinates also has `xi`, `zeta`, `rho` (over pairs
    with different targets), `eta` (√c·η), `alpha`, `beta`, `model_distortion` and
    `model_distortion_bound`. Points that coincide give `math.inf`, so each has a counterpart such
    as `distortion_robust`, without them and the worst 1% of pairs. None is undefined.
    """
    return theory_of(graph, result).scores


def theory_of(graph: Graph, result: RunResult) -> Theory:
    graph = graph_of(result, graph)
    pairs = Pairs(graph, Space(result.curvature), torch.tensor(result.points.T))
    measured = embedding_distortion(pairs)
    if head := _linear_head(graph, result):
        measured = model_distortion(pairs, measured, head)
    scores = {
        name + ending: None if math.isnan(values[place]) else float(values[place])
        for place, ending in enumerate(["", ROBUST])
        for name, values in measured.figures.items()
    }
    return Theory(
        scores,
        measured.worst,
        exact=pairs.exact,
        pairs=len(pairs.apart),
        coincident=int(np.count_nonzero(~pairs.apart)),
        head_norm=head.norm if head else None,
        slopes=slopes(pairs, head) if head else None,
    )


def theory_by_curvature(
    graph: Graph,
    results: Iterable[RunResult],
    measure: Callable[[Graph, RunResult], Scores] = theory_scores,
) -> ScoresByCurvature:
    """With the test `mae`, of runs that differ in c and seed alone; inf for one that diverged."""
    table: ScoresByCurvature = {}
    for result in results:
        seeds = table.setdefault(result.spec.curvature, {})
        if result.spec.seed in seeds:
            raise InputError(
                f"Two runs have c = {result.spec.curvature} and seed {result.spec.seed}. "
                "Give those of one model and one dimension."
            )
        mae = math.inf if result.status == "diverged" else result.test.get("mae")
        seeds[result.spec.seed] = {"mae": mae} | measure(graph, result)
    return table


def lines_of(results: Iterable[RunResult]) -> dict[str, list[RunResult]]:
    """By name, a sweep's runs that differ in c and seed alone, if c varies and a head is linear."""
    lines: dict[str, list[RunResult]] = {}
    for result in results:
        place = place_of(result.spec)
        changes = (f", {name} = {place[name]:g}" for name in CONDITIONS if place[name])
        name = f"{MODELS[place['model']].title}, dim {place['dim']}{''.join(changes)}"
        lines.setdefault(name, []).append(result)
    return {
        name: runs
        for name, runs in lines.items()
        if any(map(has_linear_head, runs)) and len({run.spec.curvature for run in runs}) > 1
    }


def has_linear_head(result: RunResult) -> bool:
    """Whether it is a regression whose head is linear on flat or ball coordinates."""
    spec = result.spec
    on_coordinates = spec.head == "ball" or spec.curvature == 0
    return spec.task == "nr" and on_coordinates and _HEAD_WEIGHTS in result.weights


def _linear_head(graph: Graph, result: RunResult) -> LinearHead | None:
    if not has_linear_head(result):
        return None
    spec = result.spec
    flat_gain = FLAT_BALL_GAIN if spec.head == "ball" else MODELS[spec.model].head_gain
    split = NodeSplit(graph, spec.seed, control=spec.control)
    return LinearHead(
        weights=split.spread * result.weights[_HEAD_WEIGHTS][0].astype(np.float64),
        gain=1.0 if result.curvature else flat_gain,
        targets=np.where(split.known, split.targets, np.nan),
    )
