"""Work that trains several jobs in turn, in a background thread, under one set of controls."""

import threading
from collections.abc import Callable
from typing import Self

from engine.runs.controls import Controls
from engine.runs.job import Job

_POLL_SECONDS = 0.02


class Errand:
    """Building one starts nothing. A subclass gives `_work`."""

    def __init__(self) -> None:
        self.controls = Controls()
        self.error: Exception | None = None
        self._thread = threading.Thread(target=self._run, name="hyperlens-errand", daemon=True)
        self._ended = threading.Event()

    @property
    def ended(self) -> bool:
        return self._ended.is_set()

    def start(self) -> Self:
        if self._thread.ident is None and not self.ended:
            self._thread.start()
        return self

    def discard(self) -> None:
        self.controls.stop()

    def wait(self, seconds: float | None = None) -> bool:
        """Whether it has ended by then."""
        return self.start()._ended.wait(seconds)

    def finish(self, on_progress: Callable[[], object] = lambda: None) -> None:
        """Work to the end, and raise what went wrong. Ctrl-C stops it."""
        try:
            while not self.wait(0.1):
                on_progress()
        finally:
            self.discard()
        if self.error is not None:
            raise self.error

    def _work(self) -> None:
        raise NotImplementedError

    def _resumed(self) -> None:
        """After each pause."""

    def _see_through(self, job: Job, goes_on: Callable[[], bool]) -> bool:
        """Whether the job ended. At a stop, or unless it `goes_on`, what is unfinished is lost."""
        while not job.ended:
            if self.controls.stopped or not goes_on():
                job.discard()
                return False
            job.start()
            self.controls.rest(_POLL_SECONDS)
            if self.controls.paused:
                self.controls.await_turn(before_pause=job.controls.pause)
                self._resumed()
                job.controls.resume()
        return True

    def _run(self) -> None:
        try:
            self._work()
        except Exception as error:  # Handed to whoever watches; a thread has nobody to raise it to.
            self.error = error
        finally:
            self._ended.set()
