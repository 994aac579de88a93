"""Worker processes, kept from one sweep to the next.

Threads would take turns at the interpreter, where a small stack spends much of its time. A process
takes seconds to import torch, so none is started until that much work has had to wait.

This module is what a worker loads first, so it imports nothing heavy.
"""

import atexit
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from functools import cache
from importlib import import_module

import psutil
from loky.backend import get_context

_START_SECONDS, _IDLE_SECONDS, _WATCH_SECONDS = 2.5, 300.0, 0.2


class Pool:
    """Each process is an executor of its own, since a stack stays where it was built.

    Jobs share them. They train in short spells, so a paused job holds no process back.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._workers: dict[Executor, Future[None]] = {}
        self._backlog, self._borrowers = 0.0, 0
        self._retirement: threading.Timer | None = None

    def borrow(self, count: int, backlog: float, on_ready: Callable[[Executor], object]) -> None:
        """Offer up to `count` processes, each once it can train, for so many seconds of work."""
        if multiprocessing.current_process().daemon:  # It may have no children.
            count = 0
        with self._lock:
            self._borrowers += 1
            if self._retirement:
                self._retirement.cancel()
            self._backlog += backlog * (len(self._workers) < count)
            if self._backlog >= _START_SECONDS:
                self._backlog = 0
                self._workers.update(_start() for _ in range(count - len(self._workers)))
            offered = list(self._workers.items())[:count]
        for worker, ready in offered:
            ready.add_done_callback(lambda _, worker=worker: on_ready(worker))  # type: ignore[misc]

    def give_back(self) -> None:
        with self._lock:
            self._borrowers -= 1
            if self._workers and not self._borrowers:
                self._retirement = threading.Timer(_IDLE_SECONDS, self.retire)
                self._retirement.daemon = True
                self._retirement.start()

    def forget(self, dead: Executor) -> None:
        with self._lock:
            self._workers.pop(dead, None)

    def retire(self) -> None:
        """End the processes, unless a job has them."""
        with self._lock:
            while self._workers and not self._borrowers:
                self._workers.popitem()[0].shutdown()


def kept_pool() -> Pool:
    return _pool_of(os.getpid())  # A forked child cannot use its parent's.


@cache
def _pool_of(process: int) -> Pool:
    return Pool()


def _start() -> tuple[Executor, Future[None]]:
    # Unlike Python's own ways, loky's neither forks a process with threads nor runs __main__ again.
    worker = ProcessPoolExecutor(1, get_context("loky"), _settle_in, (os.getpid(),))
    return worker, worker.submit(_load_engine)


def _settle_in(parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to answer.
    threading.Thread(target=_end_with, args=[parent], daemon=True).start()


def _end_with(parent: int) -> None:
    """An orphan is given another parent, except on Windows."""
    first = os.getppid()
    while os.getppid() == first and psutil.pid_exists(parent):
        time.sleep(_WATCH_SECONDS)
    os._exit(1)


def _load_engine() -> None:
    import_module("engine.runs.local_crew")
    atexit.register(os._exit, 0)  # The parent would wait for torch to be taken apart.
