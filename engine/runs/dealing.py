"""A sweep cut for several workers, and ordered so that its whole outline comes first.

The cut changes rounding, so it hangs on the runs and the number of workers, and never on a clock.
"""

import math
from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple

import torch

from engine.graphs.graph import Graph
from engine.runs.planning import Planner, Wave, alike, evenly
from engine.spec import RunSpec
from engine.training.network import stack_kind

FEW_RUNS = 10
"""So many are cut only to fit in memory, and so alike on any number of cores."""
_EPOCH_SECONDS, _EPOCH_SECONDS_A_BYTE = 3e-3, 3.5e-10
"""A core's rough cost of calling torch for a stack, and of the memory that its runs go through."""
_LEAST_SECONDS = 1.5
"""Of the runs' own work, for which a further stack is worth its calls."""
_AMPLE_BYTES = 2**26
"""Past this a stack is no faster by the run, and only holds its results back."""


class Capacity(NamedTuple):
    """What a sweep is cut for."""

    device: torch.device
    workers: int
    room: int
    """Bytes that one stack may take."""


class Dealer:
    def __init__(self, graph: Graph, capacity: Capacity) -> None:
        self.planner = Planner(graph, capacity.device, capacity.room)
        self._workers, self._on_cpu = capacity.workers, capacity.device.type == "cpu"

    def deal(self, specs: Sequence[RunSpec]) -> list[Wave]:
        """The first seed of every setting trains at once, a wave to a worker; then seed by seed."""
        groups = alike(specs)
        shared_out = len(specs) > FEW_RUNS and self._workers > 1
        stacks = self.planner.stacks(self._cut(groups) if shared_out else groups)
        stacks.sort(key=_first_seed)
        outline = [stack for stack in stacks if _first_seed(stack) == _first_seed(stacks[0])]
        hands = (outline[worker :: self._workers] for worker in range(self._workers))
        first = [wave for hand in hands for wave in self.planner.waves(hand)]
        return first + [[stack] for stack in stacks[len(outline) :]]

    def seconds(self, wave: Wave) -> float:
        """Roughly, on one core."""
        return sum(stack[0].epochs * _EPOCH_SECONDS + self._work(stack) for stack in wave)

    def _cut(self, groups: list[list[RunSpec]]) -> list[list[RunSpec]]:
        total = sum(map(self._work, groups))
        settings = {stack_kind(group[0].but(seed=0)) for group in groups}
        # On a GPU a small stack takes as long as a large one, so one seed would end no sooner.
        outline_first = self._on_cpu and len(settings) > self._workers
        pieces = []
        for group in groups:
            by_seed = sorted(group, key=attrgetter("seed"))
            first = [spec for spec in by_seed if spec.seed == by_seed[0].seed]
            worthwhile = len(group) > max(FEW_RUNS, len(first)) and self._most_pieces(group) > 1
            if outline_first and worthwhile:
                pieces.append(first)
                group = by_seed = by_seed[len(first) :]
            count = self._pieces(group, max(round(self._workers * self._work(group) / total), 1))
            pieces += evenly(by_seed, count) if count > 1 else [group]
        return pieces

    def _pieces(self, group: list[RunSpec], workers: int) -> int:
        """A multiple of the group's share of the workers, so that they end together."""
        ample = max(_AMPLE_BYTES // self._bytes_a_run(group[0]), FEW_RUNS)
        rounds = math.ceil(len(group) / (ample * workers)) if self._on_cpu else 1
        return min(rounds * workers, self._most_pieces(group))

    def _most_pieces(self, group: list[RunSpec]) -> int:
        return min(int(self._work(group) / _LEAST_SECONDS), len(group))

    def _work(self, group: list[RunSpec]) -> float:
        return len(group) * group[0].epochs * self._bytes_a_run(group[0]) * _EPOCH_SECONDS_A_BYTE

    def _bytes_a_run(self, spec: RunSpec) -> int:
        return self.planner.memory([spec, spec]) - self.planner.memory([spec])


def _first_seed(stack: list[RunSpec]) -> int:
    return min(spec.seed for spec in stack)
