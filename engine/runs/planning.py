"""Which runs train together, so that they fit in memory."""

from collections.abc import Iterable, Sequence

import torch

from engine.errors import InputError
from engine.graphs.graph import Graph
from engine.spec import RunSpec
from engine.training.device import spare_memory
from engine.training.memory import estimate_memory
from engine.training.network import stack_kind

_STACK_BYTES = 2**31
"""Stacks are cut at a fixed size where they can be, so that a command makes the same ones."""

Wave = list[list[RunSpec]]
"""Stacks that are in memory together, and take their epochs in turn."""


def plan_waves(graph: Graph, specs: Sequence[RunSpec], device: torch.device) -> list[Wave]:
    """Resolved specs in as few stacks and waves as memory allows."""
    planner = Planner(graph, device, spare_memory(device))
    return planner.waves(planner.stacks(alike(specs)))


def alike(specs: Iterable[RunSpec]) -> list[list[RunSpec]]:
    """The groups of runs that could share a stack."""
    groups: dict[RunSpec, list[RunSpec]] = {}
    for spec in specs:
        groups.setdefault(stack_kind(spec), []).append(spec)
    return list(groups.values())


def evenly(specs: list[RunSpec], pieces: int) -> list[list[RunSpec]]:
    count = len(specs)
    return [specs[count * n // pieces : count * (n + 1) // pieces] for n in range(pieces)]


def smaller(wave: Wave) -> list[Wave]:
    """What to try when a wave has run out of memory; nothing, if it was one run."""
    if len(wave) > 1:
        return [[stack] for stack in wave]
    return [[half] for stack in wave if len(stack) > 1 for half in evenly(stack, 2)]


class Planner:
    def __init__(self, graph: Graph, device: torch.device, room: int) -> None:
        self._graph, self._device, self._room = graph, device, room
        self._budget = min(room, _STACK_BYTES)

    def memory(self, *stacks: list[RunSpec]) -> int:
        return sum(estimate_memory(self._graph, stack, self._device) for stack in stacks)

    def stacks(self, groups: Iterable[list[RunSpec]]) -> list[list[RunSpec]]:
        """Cut each group to fit; refuse a run that cannot fit at all."""
        stacks: list[list[RunSpec]] = []
        for first, *others in groups:
            if (needed := self.memory([first])) > self._room:
                raise InputError(
                    f"This run would need about {needed / 1e9:.1f} GB of memory, and "
                    f"{self._room / 1e9:.1f} GB can be spared. Lower hidden, layers or dim, or "
                    "take a smaller graph."
                )
            stacks.append([first])
            for spec in others:
                if self.memory([*stacks[-1], spec]) > self._budget:
                    stacks.append([])
                stacks[-1].append(spec)
        return stacks

    def waves(self, stacks: Iterable[list[RunSpec]]) -> list[Wave]:
        waves: list[Wave] = []
        taken = 0
        for stack in stacks:
            needed = self.memory(stack)
            if not waves or taken + needed > self._budget:
                waves.append([])
                taken = 0
            waves[-1].append(stack)
            taken += needed
        return waves
