"""Profiles made in the background and remembered, for the viewers of one server."""

import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field

from engine.graphs.graph import Graph
from engine.graphs.shape.budget import Budget
from engine.graphs.shape.profile import Profile, inspect_graph

_WORKERS, _MOST_KEPT = 2, 8
"""Two, so that one long search does not hold up a small graph; each may take a memory budget."""


@dataclass
class Inspection:
    future: Future[Profile] = field(default_factory=Future)
    stage: str = "Waiting for other graphs to finish"
    began: float = field(default_factory=time.monotonic)
    wanted_until: dict[str, float] = field(default_factory=dict)
    """By viewer."""
    abandoned: bool = False


class Inspector:
    """Work goes on only while a viewer keeps asking for it, at least every `patience` seconds."""

    def __init__(self, patience: float = 5.0) -> None:
        self._patience = patience
        self._inspections: dict[tuple[str, float], Inspection] = {}
        self._workers = ThreadPoolExecutor(_WORKERS, thread_name_prefix="hyperlens-inspect")
        self._lock = threading.Lock()

    def ask(self, viewer: str, graph: Graph, seconds: float) -> Inspection:
        """The inspection of this graph, begun if need be. The viewer gives up any other."""
        key = (graph.digest, seconds)
        with self._lock:
            for other in self._inspections.values():
                other.wanted_until.pop(viewer, None)
            inspection = self._inspections.pop(key, None)
            if inspection is None or inspection.abandoned:
                inspection = Inspection()
                budget = Budget(seconds, called_off=lambda: self._is_abandoned(inspection))
                inspection.future = self._workers.submit(_inspect, inspection, graph, budget)
            inspection.wanted_until[viewer] = time.monotonic() + self._patience
            self._inspections[key] = inspection
            self._forget()
            return inspection

    def _is_abandoned(self, inspection: Inspection) -> bool:
        """Once true, true for good: work that was cut short must not pass for a result."""
        with self._lock:
            inspection.abandoned |= not _is_wanted(inspection)
            return inspection.abandoned

    def _forget(self) -> None:
        for key, inspection in list(self._inspections.items()):
            if not _is_wanted(inspection) and (
                inspection.future.cancel()  # succeeds only while it waits its turn
                or inspection.abandoned
                or len(self._inspections) > _MOST_KEPT
            ):
                del self._inspections[key]


def _is_wanted(inspection: Inspection) -> bool:
    return max(inspection.wanted_until.values(), default=0) > time.monotonic()


def _inspect(inspection: Inspection, graph: Graph, budget: Budget) -> Profile:
    return inspect_graph(graph, budget, lambda stage: setattr(inspection, "stage", stage))
