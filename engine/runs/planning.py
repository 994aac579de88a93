"""Which runs train together."""

from collections.abc import Sequence

import torch

from engine.errors import InputError
from engine.graphs.graph import Graph
from engine.spec import RunSpec
from engine.training.device import free_memory
from engine.training.memory import estimate_memory
from engine.training.network import stack_kind

_SHARE_OF_FREE_MEMORY = 0.7
_STACK_BYTES = 2**31
"""Stacks are cut at a fixed size where they can be, so that a command makes the same ones."""

Wave = list[list[RunSpec]]
"""Stacks that are in memory together, and take their epochs in turn."""


def plan_waves(graph: Graph, specs: Sequence[RunSpec], device: torch.device) -> list[Wave]:
    """Group resolved specs into stacks, and stacks into waves; refuse what cannot fit at all."""
    room = int(free_memory(device) * _SHARE_OF_FREE_MEMORY)
    alike: dict[RunSpec, list[RunSpec]] = {}
    for spec in specs:
        alike.setdefault(stack_kind(spec), []).append(spec)

    budget = min(room, _STACK_BYTES)
    waves: list[Wave] = []
    taken = 0
    for group in alike.values():
        if (needed := estimate_memory(graph, group[:1], device)) > room:
            raise InputError(
                f"This run would need about {needed / 1e9:.1f} GB of memory, and "
                f"{room / 1e9:.1f} GB can be spared. Lower hidden, layers or dim, or take a "
                "smaller graph."
            )
        for stack in _cut_to_fit(graph, group, budget, device):
            needed = estimate_memory(graph, stack, device)
            if not waves or taken + needed > budget:
                waves.append([])
                taken = 0
            waves[-1].append(stack)
            taken += needed
    return waves


def _cut_to_fit(
    graph: Graph, specs: list[RunSpec], budget: int, device: torch.device
) -> list[list[RunSpec]]:
    stacks = [specs[:1]]
    for spec in specs[1:]:
        if estimate_memory(graph, [*stacks[-1], spec], device) > budget:
            stacks.append([])
        stacks[-1].append(spec)
    return stacks
