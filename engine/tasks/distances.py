"""Pairwise distance prediction (`pdp`): recover shortest-path lengths from the embedding."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from engine.analysis.embedding import distortions, reconstruction
from engine.analysis.fit import best_head, fit_of
from engine.errors import InputError
from engine.geometry.space import Space
from engine.graphs.graph import Graph
from engine.models.encoder import Encoder
from engine.spec import RunSpec
from engine.tasks.pair_stress import PairStress
from engine.tasks.task import Glance, Part, Report, Streams, Task, mean_by_node, random_split

MAX_NODES = 10_000
_GLANCE_PAIRS = 5000


@dataclass(frozen=True)
class Pairs:
    first: NDArray[np.int64]
    second: NDArray[np.int64]
    hops: NDArray[np.uint16]


class PairSplit:
    """All connected pairs i < j, split 70/15/15. The control shuffles their distances."""

    def __init__(self, graph: Graph, seed: int, *, control: bool) -> None:
        random, shuffler, *_ = Streams.of(seed)
        self.targets = np.triu(graph.hops)
        connected = self.targets > 0
        self.parts = np.full(connected.shape, len(Part), dtype=np.uint8)
        self.parts[connected] = random_split(int(connected.sum()), random)
        if control:
            self.targets[connected] = shuffler.permutation(self.targets[connected])
        self.glanced = self.pairs(Part.VAL, most=_GLANCE_PAIRS)

    def pairs(self, part: Part, most: int | None = None) -> Pairs:
        """The part's pairs; past `most`, every so many of them."""
        places = np.flatnonzero(self.parts == part)
        if most:
            places = places[:: -(-len(places) // most)]
        first, second = np.divmod(places, len(self.parts))
        return Pairs(first, second, self.targets.ravel()[places])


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
        by_seed = {
            seed: PairSplit(self.graph, seed, control=plan.spec.control) for seed in set(seeds)
        }
        self.splits = [by_seed[seed] for seed in seeds]
        self._stress = PairStress(
            [(s.targets, s.parts) for s in self.splits], plan.output_width, plan.device
        )
        self._learns_head = plan.spec.scale == "learned"
        hold = nn.Parameter if self._learns_head else nn.Buffer
        # Above c = 1 the radius limit leaves little room, so a learned slope starts steeper.
        slope = plan.space.scale.clamp(min=1, max=None if self._learns_head else 1)
        self.slope = hold(slope.float())
        self.intercept = hold(plan.randomness.constant(1).data)

    @classmethod
    def memory(cls, graph: Graph, specs: Sequence[RunSpec], device: torch.device) -> int:
        # Each seed's split, and one run's final evaluation at a time.
        seeds = len({spec.seed for spec in specs})
        for_stress = PairStress.memory(graph.nodes, len(specs), seeds, device)
        return graph.nodes**2 * (3 * seeds + 40) + for_stress

    @classmethod
    def check(cls, graph: Graph, spec: RunSpec) -> None:
        sizes = np.bincount(graph.components)
        cls.need(graph, "connected pairs", int((sizes * (sizes - 1) // 2).sum()))
        if graph.nodes > MAX_NODES:
            raise InputError(
                f"Distance prediction trains on all pairs, and takes up to {MAX_NODES:,} nodes; "
                f"{graph.name} has {graph.nodes:,}. The other tasks take larger graphs."
            )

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
        distances = space.all_distances(points).numpy()
        val, test = (self.splits[run].pairs(part) for part in (Part.VAL, Part.TEST))
        on_val, on_test = (
            self._glance_at(run, p, distances[p.first, p.second]) for p in (val, test)
        )
        connected = self.splits[run].targets > 0
        embedding = distortions(self.graph.hops[connected], distances[connected])
        return Report(on_val.fit, embedding | reconstruction(self.graph, distances), on_test)

    def _glance_at(self, run: int, pairs: Pairs, distances: NDArray[np.float64]) -> Glance:
        slope, intercept = self.distance_head(run)
        predicted = slope * distances + intercept
        errors = np.abs(predicted - pairs.hops)
        node_errors = mean_by_node(pairs.first, pairs.second, errors, self.graph.nodes)
        return Glance(fit_of(pairs.hops, predicted), node_errors)


def _distances_of(pairs: Pairs, points: Tensor, space: Space) -> NDArray[np.float64]:
    first, second = torch.from_numpy(pairs.first), torch.from_numpy(pairs.second)
    return space.pair_distances(points.cpu(), first, second).numpy()
