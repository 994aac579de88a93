"""A sweep on Dask. Each wave is one task, which Dask places, and runs again if its worker dies.

The graph is a task too, so it is sent once and outlives any worker. The standing order is that
task's metadata, which the scheduler drops with the task: so when a job is killed, its waves end.
News comes back by a queue, and only the job's own machine writes to the store.
"""

import logging
import pickle
import time
import uuid
from collections.abc import Iterator
from concurrent.futures import CancelledError, Future
from contextlib import closing, contextmanager, suppress
from functools import partial
from typing import Any

import dask
import torch
from distributed import Client, KilledWorker, Queue, Worker, get_client, rejoin, secede
from distributed.utils import silence_logging_cmgr

from engine.errors import InputError
from engine.graphs.graph import Graph
from engine.runs import store
from engine.runs.crew import attempt, packed, see_through, unpacked
from engine.runs.dealing import Capacity
from engine.runs.messages import Assignment, News, Order, Outcome
from engine.runs.shift import Shift
from engine.training.device import choose_device, spare_memory

_CONNECT_SECONDS, _DESERTED_SECONDS, _HOLD_SECONDS = 5.0, 30.0, 0.2


def capacity_of(address: str, device: str) -> Capacity:
    """Refuse a cluster that cannot train as this machine would."""
    with _connect(address) as client:
        try:
            workers = client.run(_introduce, device, store.NUMERICS_REVISION).values()
        except ImportError as error:
            raise InputError(
                f"The workers at {address} need this version of Hyperlens installed ({error})."
            ) from error
    if not workers:
        raise InputError(
            f"The Dask scheduler at {address} has no workers. Start some with `dask worker`."
        )
    kinds, threads, rooms = zip(*workers, strict=True)
    return Capacity(torch.device("cuda" if "cuda" in kinds else "cpu"), sum(threads), min(rooms))


class ClusterCrew:
    def __init__(self, graph: Graph, address: str, device: str) -> None:
        self._address, self._device = address, device
        self._client = _connect(address)
        self._executor = self._client.get_executor(pure=False)
        self._order: Order | None = None
        self._key, self._last_manned = f"hyperlens-graph-{uuid.uuid4().hex}", time.monotonic()
        unwarned = dask.config.set({"distributed.admin.large-graph-warning-threshold": "1 TB"})
        with self._in_touch(), unwarned:
            self._graph = self._client.submit(unpacked, packed(graph), key=self._key)
            self._news = Queue(self._key, self._client)

    def submit(self, assignment: Assignment) -> Future[Outcome]:
        # Dask would look into the arguments for tasks of its own, so they go inside the function.
        train = partial(_train, assignment, self._key, self._device, store.NUMERICS_REVISION)
        with self._in_touch():
            return self._executor.submit(train, self._graph)

    def tell(self, order: Order) -> None:
        if order != self._order:
            with self._in_touch():
                self._client.set_metadata(self._key, list(order))
            self._order, self._last_manned = order, time.monotonic()

    def news(self) -> list[News]:
        with self._in_touch():
            arrived = self._news.get(batch=True)
            if arrived or self._client.nthreads():
                self._last_manned = time.monotonic()
        if time.monotonic() - self._last_manned > _DESERTED_SECONDS:
            raise InputError(
                f"The Dask scheduler at {self._address} has lost all its workers. "
                "The runs that had ended are kept."
            )
        return [pickle.loads(news) for news in arrived]

    def outcome(self, done: Future[Outcome]) -> Outcome:
        with self._in_touch():
            try:
                return done.result()
            except KilledWorker:  # Several times over, as happens to one past its memory limit.
                return "out of memory"

    def close(self) -> None:
        # A client that is looking for a lost scheduler logs a traceback as it closes.
        with silence_logging_cmgr(logging.CRITICAL), closing(self._client), suppress(OSError):
            self._news.close()

    @contextmanager
    def _in_touch(self) -> Iterator[None]:
        try:
            if self._client.status != "running":
                raise ConnectionError
            yield
        except (OSError, CancelledError) as error:
            raise InputError(
                f"The Dask scheduler at {self._address} has stopped answering. "
                "The runs that had ended are kept."
            ) from error


class _ImpatientClient(Client):
    """Dask's own waits for ever at a port that is open but silent, as its status page's is."""

    def start(self, **settings: Any) -> None:
        try:
            super().start(callback_timeout=2 * _CONNECT_SECONDS, **settings)
        except Exception:
            self.close()
            raise


def _connect(address: str) -> Client:
    try:
        return _ImpatientClient(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise InputError(f"No Dask scheduler answers at {address!r:.100} ({error}).") from error


def _check_numerics(revision: int) -> None:
    if revision != store.NUMERICS_REVISION:
        raise InputError(
            f"A Dask worker has numerics revision {store.NUMERICS_REVISION} and this machine "
            f"{revision}, so their results would differ. Install the same Hyperlens on both."
        )


def _introduce(device: str, revision: int, dask_worker: Worker) -> tuple[str, int, int]:
    """A worker's kind of device, its threads, and the bytes that each of them has."""
    _check_numerics(revision)
    chosen, threads = choose_device(device), dask_worker.state.nthreads
    room = spare_memory(chosen)
    return (
        chosen.type,
        threads,
        min(room, dask_worker.memory_manager.memory_limit or room) // threads,
    )


def _train(assignment: Assignment, key: str, device: str, revision: int, graph: Graph) -> Outcome:
    _check_numerics(revision)  # A worker may have joined since the start.
    client = get_client()

    def standing_order() -> Order:
        return Order(*client.get_metadata(key, default=["discard"]))

    def next_order() -> Order:
        if (order := standing_order()).action == "hold":
            secede()  # A paused sweep leaves the worker to others.
            while (order := standing_order()).action == "hold":
                time.sleep(_HOLD_SECONDS)
            rejoin()
        return order

    if standing_order().action == "hold":
        return "handed back"
    with closing(Queue(key, client)) as news:
        return attempt(
            lambda: see_through(
                next_order,
                Shift(graph, assignment, choose_device(device)).follow,
                lambda latest: news.put(pickle.dumps(latest)),
            )
        )
