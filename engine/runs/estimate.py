"""How long a job will take: by a model of its cost at first, and then by its own rate."""

import statistics
import time
from collections import Counter, deque
from collections.abc import Callable
from functools import cache

import torch

from engine.graphs.catalogue import load_named
from engine.graphs.graph import Graph
from engine.runs.job import Job
from engine.runs.progress import RunProgress
from engine.spec import RunSpec
from engine.training.memory import estimate_memory
from engine.training.network import stack_kind
from engine.training.resolve import resolve
from engine.training.stack import Stack

_CALLS, _A_BYTE, _A_PAIR = 4.3e-3, 2.1e-10, 1e-8
"""An epoch's cost for a stack, for a byte of a run's tensors, and for a pair in its stress."""
_CPU = torch.device("cpu")
_TIMED_STEPS = 5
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
    """Each missing run's share of the work."""
    kinds = {run.run_id: stack_kind(run.spec) for run in missing_runs(job)}
    each = {
        kind: kind.epochs * _epoch_cost(job.graph, kind, runs) / runs
        for kind, runs in Counter(kinds.values()).items()
    }
    return {name: each[kind] for name, kind in kinds.items()}


def _epoch_cost(graph: Graph, spec: RunSpec, runs: int) -> float:
    one, two = (estimate_memory(graph, [spec] * count, _CPU) for count in (1, 2))
    pairs = graph.nodes * (spec.sources or graph.nodes / 2) * (spec.task == "pdp")
    return _CALLS + runs * (_A_BYTE * (two - one) + _A_PAIR * pairs)


def _pace(job: Job) -> float | None:
    """Seconds for a unit of cost: as the job's ended runs took them, else as this CPU does."""
    ended = (run.result for run in job.runs if run.result and run.result.epochs >= _TIMED_STEPS)
    stacks = {tuple(r.stack): r for r in ended if r.device == job.device_name}
    if stacks:
        return statistics.median(
            r.train_seconds / (r.epochs * _epoch_cost(job.graph, r.spec, len(r.stack)))
            for r in stacks.values()
        )
    return _pace_of_this_cpu() if job.device_name == "CPU" else None


@cache
def _pace_of_this_cpu() -> float:
    """From a few steps of a small run, timed so that other work does not count."""
    graph = load_named("tree:3,4")
    spec = resolve(graph, RunSpec())
    stack = Stack(graph, [spec], _CPU)
    stack.step()  # The first has torch to warm up.
    began = time.thread_time()
    for _ in range(_TIMED_STEPS):
        stack.step()
    return (time.thread_time() - began) / (_TIMED_STEPS * _epoch_cost(graph, spec, 1))
