"""A cap on the memory that a server's snapshots and replays take."""

import ctypes
import gc
import platform
import weakref
from collections.abc import Sequence
from typing import Any

from engine.errors import InputError
from engine.runs.job import Job
from engine.runs.postings import Posting, Work

MOST_BYTES = 500_000_000
_IDLE_SECONDS, _SECONDS_BETWEEN_COLLECTIONS = 10.0, 60.0
_SHARE_WORTH_COLLECTING = 0.05


class FrameBudget:
    """Counts every job that is alive, whether the board, a session or a cache keeps it so.

    The largest is left out, so that one big sweep neither refuses itself nor keeps others out.
    """

    def __init__(self, most_bytes: int = MOST_BYTES) -> None:
        self._most = most_bytes
        self._jobs: weakref.WeakSet[Job] = weakref.WeakSet()
        self._kept_elsewhere: weakref.WeakSet[Job] = weakref.WeakSet()
        """Jobs that the board has let go, and that outlived a collection."""
        self._collection_due: float | None = None
        self._new_jobs = False
        self.full = False

    def count(self, work: Work) -> None:
        if isinstance(work, Job):
            self._jobs.add(work)
            self._new_jobs = True

    def check(self) -> None:
        if self.full:
            raise InputError(
                "The server holds as many snapshots and replays as it has room for. "
                "Reload this page in a minute, when some have been let go."
            )

    def surplus(self, postings: Sequence[Posting[Any]], now: float) -> list[Posting[Any]]:
        """The ended work to let go, idlest first. Its pages find it in the store again."""
        sizes = {job: _size(job) for job in (*_jobs_of(postings), *self._kept_elsewhere)}

        def over() -> bool:
            return sum(sizes.values()) - max(sizes.values(), default=0) > self._most

        def last_seen(posting: Posting[Any]) -> float:
            return max((seat.last_seen for seat in posting.seats), default=float("-inf"))

        surplus = []
        for posting in sorted(postings, key=last_seen):
            idle = posting.work.ended and now - last_seen(posting) >= _IDLE_SECONDS
            if idle and over() and sizes.pop(posting.work, 0):
                surplus.append(posting)
        self.full = over()
        return surplus

    def collect(self, postings: Sequence[Posting[Any]], now: float) -> None:
        """Jobs and pages' old variables form cycles, for which Python seldom looks beside torch."""
        dropped = self._jobs.difference(_jobs_of(postings))
        if self._collection_due is None and (self._new_jobs or self.full):
            self._collection_due = now + _SECONDS_BETWEEN_COLLECTIONS
        due = self._collection_due is not None and now >= self._collection_due
        fresh = sum(_size(job) for job in dropped if job not in self._kept_elsewhere)
        if due or fresh > _SHARE_WORTH_COLLECTING * self._most:
            self._collection_due, self._new_jobs, self._kept_elsewhere = None, False, dropped
            gc.collect()
            if platform.libc_ver()[0] == "glibc":  # It keeps what each training thread has freed.
                ctypes.CDLL(None).malloc_trim(0)


def _jobs_of(postings: Sequence[Posting[Any]]) -> list[Job]:
    return [posting.work for posting in postings if isinstance(posting.work, Job)]


def _size(job: Job) -> int:
    return sum(run.nbytes for run in job.runs)
