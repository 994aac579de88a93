"""How long a job will take: by a model of its cost at first, and then by its own rate."""

import statistics
import time
import timeit
from collections import deque
from collections.abc import Callable
from functools import cache

import torch

from engine.graphs.catalogue import load_named
from engine.graphs.graph import Graph
from engine.runs.dealing import Capacity, Dealer
from engine.runs.job import Job
from engine.runs.progress import RunProgress
from engine.spec import RunSpec
from engine.training.device import cpu_tuned_for
from engine.training.resolve import resolve
from engine.training.stack import Stack

_SECONDS_A_PAIR = 8e-9
_EPOCHS_OF_UPKEEP = 40
"""What a run's snapshots, final scores and storing cost."""
_CPU = torch.device("cpu")
_TIMED_STEPS = 8
_LEAST_SECONDS, _MEMORY_SECONDS = 2.0, 30.0
"""A rate is taken over at least the first, and over about the second."""


def missing_runs(job: Job) -> list[RunProgress]:
    """Those that Start or Continue would train."""
    return [run for run in job.runs if run.result is None or run.result.status == "stopped"]


def estimate(job: Job) -> float | None:
    """Seconds for the missing runs, if none stops early. None where there is nothing to go by."""
    pace = _pace(job)
    return pace and pace * sum(_costs(job).values())


class Countdown:
    """Follows one spell of training."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._costs: dict[str, float] | None = None
        self._seen: deque[tuple[float, float]] = deque()
        """When the cost that is left was seen to change, and to what."""

    def seconds_left(self, job: Job) -> float | None:
        costs = self._costs = _costs(job) if self._costs is None else self._costs
        left = sum(
            costs[run.run_id] * max(1 - len(run.history) / run.spec.epochs, 0)
            for run in job.runs
            if run.result is None
        )
        now, seen = self._clock(), self._seen
        if not seen or left != seen[-1][1]:
            seen.append((now, left))
        while len(seen) > 2 and now - seen[1][0] > _MEMORY_SECONDS:
            seen.popleft()
        (began, before), (latest, _) = seen[0], seen[-1]
        if latest - began >= _LEAST_SECONDS and before > left:
            return left * (latest - began) / (before - left)
        pace = _pace(job)
        return pace and pace * left


def _costs(job: Job) -> dict[str, float]:
    """Each missing run's share of the job's length, when its workers train side by side."""
    missing, plan = {run.spec: run.run_id for run in missing_runs(job)}, job.plan
    shares: dict[str, float] = {}
    longest = 0.0
    for wave in plan.waves:
        stacks = filter(None, ([spec for spec in stack if spec in missing] for stack in wave))
        costs = [(s, _cost(job.graph, s) * (1 + _EPOCHS_OF_UPKEEP / s[0].epochs)) for s in stacks]
        shares |= {missing[spec]: cost / len(stack) for stack, cost in costs for spec in stack}
        longest = max(longest, sum(cost for _, cost in costs))
    total = sum(shares.values())
    return {name: share * max(1 / plan.workers, longest / total) for name, share in shares.items()}


def _cost(graph: Graph, stack: list[RunSpec]) -> float:
    """The dealer goes by memory, of which a stress over pairs takes little."""
    spec = stack[0]
    pairs = graph.nodes * (spec.sources or graph.nodes / 2) * (spec.task == "pdp")
    by_memory = Dealer(graph, Capacity(_CPU, 1, 0)).seconds([stack])
    return by_memory + _SECONDS_A_PAIR * pairs * len(stack) * spec.epochs


def _pace(job: Job) -> float | None:
    """Seconds for a unit of cost: as the job's ended runs took them, else as this CPU does."""
    ended = (run.result for run in job.runs if run.result and run.result.epochs >= _TIMED_STEPS)
    stacks = {tuple(r.stack): r for r in ended if r.device == job.device_name}
    if stacks:
        return statistics.median(
            r.train_seconds / _cost(job.graph, [r.spec.but(epochs=r.epochs)] * len(r.stack))
            for r in stacks.values()
        )
    return _pace_of_this_cpu() if job.device_name == "CPU" else None


@cache
def _pace_of_this_cpu() -> float:
    """From a few steps of a small run, timed so that other work does not count."""
    graph = load_named("tree:3,4")
    spec = resolve(graph, RunSpec(epochs=_TIMED_STEPS))
    with cpu_tuned_for(0):
        steps = timeit.repeat(
            Stack(graph, [spec], _CPU).step, timer=time.thread_time, repeat=spec.epochs, number=1
        )
    return min(steps) * spec.epochs / _cost(graph, [spec])
