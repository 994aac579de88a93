"""A sweep on this machine: a thread for each GPU, or this process and others for the cores."""

import logging
import threading
import uuid
import weakref
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from contextlib import suppress
from functools import cached_property, partial
from queue import SimpleQueue

import torch

from engine.graphs.graph import Graph
from engine.runs.crew import attempt, packed, see_through, unpacked
from engine.runs.messages import Assignment, News, Order, Outcome
from engine.runs.processes import kept_pool
from engine.runs.shift import Shift

Place = torch.device | Executor
"""A device of this process, or another process."""
_log = logging.getLogger(__name__)


class LocalCrew:
    """Each thread of its executor takes the next free place, and trains a wave there.

    `devices` are free from the start, so nothing waits for a process to load.
    """

    def __init__(
        self, graph: Graph, devices: list[torch.device], processes: int, backlog: float
    ) -> None:
        self._graph, self._order = graph, Order("go")
        self._told, self._closed = threading.Condition(), False
        self._news: SimpleQueue[News] = SimpleQueue()
        self._free: SimpleQueue[Place] = SimpleQueue()
        for device in devices:
            self._free.put(device)
        self._threads = ThreadPoolExecutor(len(devices) + processes, "hyperlens-crew")
        self._pool = kept_pool()
        self._pool.borrow(processes, backlog, self._free.put)
        _crews.add(self)

    def submit(self, assignment: Assignment) -> Future[Outcome]:
        return self._threads.submit(self._train, assignment)

    def tell(self, order: Order) -> None:
        with self._told:
            self._order = order
            self._told.notify_all()

    def news(self) -> list[News]:
        return [self._news.get() for _ in range(self._news.qsize())]

    def outcome(self, done: Future[Outcome]) -> Outcome:
        return done.result()

    def close(self) -> None:
        self.dismiss()
        self._threads.shutdown(cancel_futures=True)
        self._pool.give_back()

    def dismiss(self) -> None:
        self._closed = True
        self.tell(Order("discard"))

    def _next_order(self) -> Order:
        with self._told:
            self._told.wait_for(lambda: self._closed or self._order.action != "hold")
            return Order("discard") if self._closed else self._order

    def _train(self, assignment: Assignment) -> Outcome:
        place, lost = self._free.get(), False
        try:
            return attempt(partial(self._train_at, place, assignment))
        except BrokenExecutor:
            assert isinstance(place, Executor)
            _log.warning("A worker process has died. Its runs will start again elsewhere.")
            self._pool.forget(place)
            lost = True
            return "handed back"
        finally:
            if not lost:
                self._free.put(place)

    def _train_at(self, place: Place, assignment: Assignment) -> Outcome:
        if isinstance(place, torch.device):
            shift = Shift(self._graph, assignment, place)
            return see_through(self._next_order, shift.follow, self._news.put)
        key = uuid.uuid4()
        try:
            place.submit(_begin, key, self._packed, assignment).result()
            return see_through(
                self._next_order,
                lambda order: place.submit(_follow, key, order).result(),
                self._news.put,
            )
        finally:
            with suppress(RuntimeError):  # It has died, or Python is exiting.
                place.submit(_end, key)

    @cached_property
    def _packed(self) -> bytes:
        return packed(self._graph)


_shifts: dict[uuid.UUID, Shift] = {}
"""In a worker process."""


def _begin(key: uuid.UUID, graph: bytes, assignment: Assignment) -> None:
    _shifts[key] = Shift(unpacked(graph), assignment, torch.device("cpu"))


def _follow(key: uuid.UUID, order: Order) -> News:
    return _shifts[key].follow(order)


def _end(key: uuid.UUID) -> None:
    _shifts.pop(key, None)


_crews: weakref.WeakSet[LocalCrew] = weakref.WeakSet()


def _dismiss_crews() -> None:
    for crew in list(_crews):
        crew.dismiss()


# Python waits for an executor's threads before it calls anything given to `atexit`.
threading._register_atexit(_dismiss_crews)  # type: ignore[attr-defined]
