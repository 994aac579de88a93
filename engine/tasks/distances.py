"""Pairwise distance prediction (`pdp`): recover shortest-path lengths from the embedding."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from engine.analysis.embedding import distortions, reconstruction
from engine.analysis.fit import best_head, fit_of
from engine.geometry.space import Space
from engine.graphs.graph import Graph
from engine.models.encoder import Encoder
from engine.spec import RunSpec
from engine.tasks.listed_pairs import ListedPairs
from engine.tasks.pair_split import ALL_PAIRS_UP_TO, Pairs, PairSplit, SampledSplit, most_sampled
from engine.tasks.pair_stress import PairStress
from engine.tasks.task import Glance, Part, Report, Task, mean_by_node


class SampledStress(nn.Module):
    """`PairStress` for the pairs of a sample."""

    def __init__(self, splits: list[SampledSplit], nodes: int, device: torch.device) -> None:
        super().__init__()
        sample = splits[0].sample
        self._pairs = ListedPairs(np.column_stack([sample.first, sample.second]), nodes, device)
        members = np.array([[split.parts == part for split in splits] for part in list(Part)[:2]])
        self.weights, self.targets = (
            nn.Buffer(torch.tensor(values, dtype=torch.float32), persistent=False)
            for values in (
                members / members.sum(axis=-1, keepdims=True),
                np.array([split.targets for split in splits]),
            )
        )

    def forward(
        self, points: Tensor, space: Space, slope: Tensor, intercept: Tensor
    ) -> tuple[Tensor, Tensor]:
        predicted = slope[:, 0] * self._pairs.distances(points, space) + intercept[:, 0]
        train, val = (self.weights * (predicted / self.targets - 1).square()).sum(dim=-1)
        return train, val.detach()


class DistancePrediction(Task):
    """The prediction is a·d(zᵢ, zⱼ) + b, and the loss is its stress."""

    title = "Distance prediction"
    description = "Place the nodes so that distance in the space predicts hops in the graph."
    target = "distance"
    settings = frozenset({"scale", "extra_dims"})
    embeds_at_limit = needs_clipping = True

    def __init__(self, graph: Graph, encoder: Encoder, seeds: list[int]) -> None:
        super().__init__(graph, encoder, seeds)
        plan = encoder.plan
        kind = SampledSplit if _is_sampled(graph) else PairSplit
        by_seed = {seed: kind(graph, seed, control=plan.spec.control) for seed in set(seeds)}
        self.splits: list[Any] = [by_seed[seed] for seed in seeds]
        tables = [(split.targets, split.parts) for split in self.splits]
        self._stress = (
            SampledStress(self.splits, graph.nodes, plan.device)
            if _is_sampled(graph)
            else PairStress(tables, plan.output_width, plan.device)
        )
        self._learns_head = plan.spec.scale == "learned"
        hold = nn.Parameter if self._learns_head else nn.Buffer
        # Above c = 1 the radius limit leaves little room, so a learned slope starts steeper.
        slope = plan.space.scale.clamp(min=1, max=None if self._learns_head else 1)
        self.slope = hold(slope.float())
        self.intercept = hold(plan.randomness.constant(1).data)

    @classmethod
    def memory(cls, graph: Graph, specs: Sequence[RunSpec], device: torch.device) -> int:
        if _is_sampled(graph):
            return ListedPairs.memory(most_sampled(graph), specs)
        # Each seed's split, and one run's final evaluation at a time.
        seeds = len({spec.seed for spec in specs})
        for_stress = PairStress.memory(graph.nodes, len(specs), seeds, device)
        return graph.nodes**2 * (3 * seeds + 40) + for_stress

    @classmethod
    def check(cls, graph: Graph, spec: RunSpec) -> None:
        sizes = np.bincount(graph.components)
        cls.need(graph, "connected pairs", int((sizes * (sizes - 1) // 2).sum()))

    @classmethod
    def remarks(cls, graph: Graph, spec: RunSpec) -> list[str]:
        sampled = (
            f"Past {ALL_PAIRS_UP_TO:,} nodes, training takes a sample of pairs, and the scores are "
            "estimates from other samples."
        )
        return [sampled] * _is_sampled(graph)

    def forward(self, points: Tensor, space: Space) -> tuple[Tensor, Tensor]:
        train, val = self._stress(points, space, self.slope, self.intercept)
        return train, torch.stack([train.detach(), val])

    def start_from(self, points: Tensor, space: Space) -> None:
        if not self._learns_head:
            return
        for run, split in enumerate(self.splits):
            pairs = split.pairs(Part.TRAIN, most=100_000)
            distances = _distances_of(pairs, points[run], space.of_run(run))
            self.slope.data[run], self.intercept.data[run] = best_head(pairs.hops, distances)

    def distance_head(self, run: int) -> tuple[float, float]:
        return self.slope[run].item(), self.intercept[run].item()

    def glance(self, points: Tensor, space: Space, runs: list[int]) -> list[Glance]:
        glances = []
        for run in runs:
            pairs = self.splits[run].glanced
            distances = _distances_of(pairs, points[run], space.of_run(run))
            glances.append(self._glance_at(run, pairs, distances))
        return glances

    def report(self, points: Tensor, space: Space, runs: list[int]) -> list[Report]:
        return [self._report_on(run, points[run].cpu(), space.of_run(run)) for run in runs]

    def _report_on(self, run: int, points: Tensor, space: Space) -> Report:
        split = self.splits[run]
        held_out = split.pairs(Part.VAL), split.pairs(Part.TEST)
        if _is_sampled(self.graph):
            val, test = (self._glance_at(run, p, _distances_of(p, points, space)) for p in held_out)
            return Report(val.fit, {}, test)
        distances, connected = space.all_distances(points).numpy(), split.targets > 0
        val, test = (self._glance_at(run, p, distances[p.first, p.second]) for p in held_out)
        embedding = distortions(self.graph.hops[connected], distances[connected])
        return Report(val.fit, embedding | reconstruction(self.graph, distances), test)

    def _glance_at(self, run: int, pairs: Pairs, distances: NDArray[np.float64]) -> Glance:
        slope, intercept = self.distance_head(run)
        predicted = slope * distances + intercept
        errors = np.abs(predicted - pairs.hops)
        node_errors = mean_by_node(pairs.first, pairs.second, errors, self.graph.nodes)
        return Glance(fit_of(pairs.hops, predicted), node_errors)


def _is_sampled(graph: Graph) -> bool:
    return graph.nodes > ALL_PAIRS_UP_TO


def _distances_of(pairs: Pairs, points: Tensor, space: Space) -> NDArray[np.float64]:
    first, second = torch.from_numpy(pairs.first), torch.from_numpy(pairs.second)
    return space.pair_distances(points.cpu(), first, second).numpy()
