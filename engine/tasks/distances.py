"""Pairwise distance prediction (`pdp`): recover shortest-path lengths from the embedding."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from engine.analysis.embedding import faithfulness
from engine.analysis.fit import best_head, fit_of
from engine.errors import InputError
from engine.geometry.space import Space
from engine.graphs.distances import unit_of
from engine.graphs.graph import Graph
from engine.models.encoder import Encoder
from engine.spec import RunSpec
from engine.tasks.pair_split import PairSplit, PairTargets
from engine.tasks.pair_stress import PairStress
from engine.tasks.splits import MIN_EXAMPLES, Part, part_names
from engine.tasks.task import Columns, Glance, Report, Task, mean_by_node, stacked

_VALUES_AT_ONCE = 2**19


class DistancePrediction(Task):
    """The prediction is a·d(zᵢ, zⱼ) + b, and the loss is its stress."""

    title = "Distance prediction"
    description = "Place the nodes so that distance in the space predicts distance in the graph."
    target = "distance"
    settings = frozenset({"scale", "sources", "extra_dims"})
    embeds_at_limit = needs_clipping = True

    def __init__(self, graph: Graph, encoder: Encoder, seeds: list[int]) -> None:
        super().__init__(graph, encoder, seeds)
        plan, spec = encoder.plan, encoder.plan.spec
        by_seed = {
            seed: PairSplit(graph, seed, control=spec.control, sources=spec.sources)
            for seed in set(seeds)
        }
        self.splits, self._sampled = [by_seed[seed] for seed in seeds], spec.sources > 0
        self.order = nn.Buffer(torch.tensor(self.splits[0].order), persistent=False)
        tables = [(split.targets, split.parts) for split in self.splits]
        self._stress = PairStress(tables, plan.output_width, plan.device)
        self._learns_head = spec.scale == "learned"
        hold = nn.Parameter if self._learns_head else nn.Buffer
        # Above c = 1 the radius limit leaves little room, so a learned slope starts steeper.
        slope = plan.space.scale.clamp(min=1, max=None if self._learns_head else 1)
        self.slope = hold(slope.float())
        self.intercept = hold(plan.randomness.constant(1).data)

    @classmethod
    def unit(cls, graph: Graph) -> str:
        return unit_of(graph)

    @classmethod
    def memory(cls, graph: Graph, specs: Sequence[RunSpec], device: torch.device) -> int:
        # Each seed's split, and one run's final evaluation at a time.
        seeds, sources = len({spec.seed for spec in specs}), specs[0].sources
        cells = graph.nodes * (sources or graph.nodes)
        for_stress = PairStress.memory(cells * (1 + bool(sources)), len(specs), seeds, device)
        return cells * (3 * seeds + 40) + for_stress

    @classmethod
    def check(cls, graph: Graph, spec: RunSpec) -> None:
        sizes = np.bincount(graph.components)
        cls.need(graph, "connected pairs", int((sizes * (sizes - 1) // 2).sum()))
        if 0 < spec.sources < MIN_EXAMPLES:
            raise InputError(f"sources must be 0, or {MIN_EXAMPLES} or more, not {spec.sources}.")
        if graph.lengths is None and sizes @ (sizes - 1) == 2 * len(graph.edges):
            raise InputError(
                f"In {graph.name} every connected pair is an edge, as in a clique. All distances "
                "are 1, so there is nothing to predict."
            )

    @classmethod
    def remarks(cls, graph: Graph, spec: RunSpec) -> list[str]:
        sampled = (
            f"Only the distances from {spec.sources:,} source nodes are used. The scores are "
            "estimates, from sources that training does not have."
        )
        return [sampled] * bool(spec.sources)

    def forward(self, points: Tensor, space: Space) -> tuple[Tensor, Tensor]:
        if self._sampled:
            points = points.gather(-1, self.order.expand_as(points))
        train, val = self._stress(points, space, self.slope, self.intercept)
        return train, torch.stack([train.detach(), val])

    def start_from(self, points: Tensor, space: Space) -> None:
        if not self._learns_head:
            return
        for run, split in enumerate(self.splits):
            pairs = split.pairs(Part.TRAIN, most=100_000)
            distances = _distances_of(pairs, points[run], space.of_run(run))
            self.slope.data[run], self.intercept.data[run] = best_head(pairs.true, distances)

    def distance_head(self, run: int) -> tuple[float, float]:
        return self.slope[run].item(), self.intercept[run].item()

    def glance(self, points: Tensor, space: Space, runs: list[int]) -> list[Glance]:
        return [self._glance_at(self.splits[run].glanced, points, space, run) for run in runs]

    def report(self, points: Tensor, space: Space, runs: list[int]) -> list[Report]:
        return [self._report_on(points, space, run) for run in runs]

    def predictions(self, points: Tensor, space: Space, run: int) -> Columns:
        def of_part(part: Part) -> Columns:
            pairs = self.splits[run].pairs(part)
            return {
                "source": pairs.first,
                "target": pairs.second,
                "part": part_names(np.full(len(pairs.true), part)),
                "true": pairs.true,
                "predicted": self._predict(pairs, points, space, run),
            }

        return stacked(of_part(Part.VAL), of_part(Part.TEST))

    def _report_on(self, points: Tensor, space: Space, run: int) -> Report:
        val, test = (self.splits[run].pairs(part) for part in (Part.VAL, Part.TEST))
        return Report(
            fit_of(val.true, self._predict(val, points, space, run)),
            faithfulness(self.graph, space.of_run(run), points[run].cpu(), exact=not self._sampled),
            self._glance_at(test, points, space, run),
        )

    def _predict(
        self, pairs: PairTargets, points: Tensor, space: Space, run: int
    ) -> NDArray[np.float64]:
        slope, intercept = self.distance_head(run)
        return slope * _distances_of(pairs, points[run], space.of_run(run)) + intercept

    def _glance_at(self, pairs: PairTargets, points: Tensor, space: Space, run: int) -> Glance:
        predicted = self._predict(pairs, points, space, run)
        errors = np.abs(predicted - pairs.true)
        node_errors = mean_by_node(pairs.first, pairs.second, errors, self.graph.nodes)
        return Glance(fit_of(pairs.true, predicted), node_errors)


def _distances_of(pairs: PairTargets, points: Tensor, space: Space) -> NDArray[np.float64]:
    """By one product with the second ends where those are few, and else pair by pair."""
    points, first, second = points.cpu(), *map(torch.from_numpy, (pairs.first, pairs.second))
    (dim, nodes), is_end = points.shape, np.bincount(pairs.second) > 0
    if len(first) * dim < max(_VALUES_AT_ONCE, is_end.sum() * nodes):
        return space.pair_distances(points, first, second).numpy()
    table = space.cross_distances(points, points[:, np.flatnonzero(is_end)]).numpy()
    return table[pairs.first, (np.cumsum(is_end) - 1)[pairs.second]]
