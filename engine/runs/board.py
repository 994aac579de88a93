"""The jobs of one server, so that a viewer who reloads the page finds theirs again."""

import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass, field

from engine.graphs.graph import Graph
from engine.runs.job import Job, Watching
from engine.spec import RunSpec

_MOST_JOBS = 8
_PRESENT_SECONDS = 3.0

Key = tuple[str, tuple[RunSpec, ...], str]
"""A graph's digest, resolved specs and a device."""


@dataclass
class _Posting:
    job: Job
    last_seen: dict[str, float] = field(default_factory=dict)
    """By viewer."""


class Board:
    def __init__(self) -> None:
        self._postings: dict[Key, _Posting] = {}
        self._lock = threading.Lock()

    def job_for(
        self,
        graph: Graph,
        specs: Sequence[RunSpec],
        *,
        device: str,
        watching: Watching,
        revive: bool = False,
        again: bool = False,
    ) -> Job:
        """The unfinished job for these resolved specs if there is one; else a new one, not started.

        A job that was stopped stays so until `revive`. One that is done is found in the store.
        """
        key = (graph.digest, tuple(specs), device)
        with self._lock:
            self._postings = {k: p for k, p in self._postings.items() if p.job.state != "done"}
            posting = self._postings.get(key)
            if posting is None or (revive and posting.job.ended):
                job = Job(graph, specs, device=device, again=again, watching=watching)
                posting = _Posting(job)
            self._postings.pop(key, None)
            self._postings[key] = posting
            if len(self._postings) > _MOST_JOBS:
                self._postings.pop(next(iter(self._postings))).job.discard()
            return posting.job

    def note_presence(self, viewer: str, job: Job) -> None:
        with self._lock:
            for posting in self._postings.values():
                if posting.job is job:
                    posting.last_seen[viewer] = time.monotonic()

    def leave(self, viewer: str, job: Job) -> None:
        """The viewer wants something else. The job is dropped, unless another is watching it."""
        with self._lock:
            for key, posting in list(self._postings.items()):
                if posting.job is job:
                    posting.last_seen.pop(viewer, None)
                    seen = max(posting.last_seen.values(), default=-_PRESENT_SECONDS)
                    if time.monotonic() - seen >= _PRESENT_SECONDS:
                        self._postings.pop(key).job.discard()
