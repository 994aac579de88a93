"""The one queue of a server: whose turn it is to train."""

import itertools
from collections.abc import Sequence
from typing import Any

import psutil

from engine.runs.postings import Posting

MOST_IN_LINE = 64
"""Pieces of work that have been asked for and have not ended."""
_SLOTS, _SLOTS_OF_A_SWEEP = 4, 3
"""So four live runs train at once, or one beside a sweep."""
_TURN_SECONDS = 30.0
_SHARE_OF_MEMORY = 0.5


class Line:
    """Live runs first, then sweeps, then sweeps that nobody watches; each in order of arrival.

    After a full turn, work goes to the back of its kind, so that no long run keeps others out.
    """

    def __init__(self, most: int = MOST_IN_LINE, memory: int | None = None) -> None:
        self.most = most
        self._memory = memory or int(psutil.virtual_memory().total * _SHARE_OF_MEMORY)
        self._tickets = itertools.count()

    def admit(self, posting: Posting[Any], others: Sequence[Posting[Any]]) -> None:
        if posting.ticket is None:
            posting.refused = self.is_full(others)
            posting.ticket = None if posting.refused else next(self._tickets)

    def is_full(self, postings: Sequence[Posting[Any]]) -> bool:
        return sum(p.ticket is not None and not p.over for p in postings) >= self.most

    def take_turns(self, postings: Sequence[Posting[Any]], now: float) -> list[Posting[Any]]:
        """The postings that should train now. The others that want to are given their places."""
        for posting in postings:
            spent = posting.turn_began is not None and now - posting.turn_began >= _TURN_SECONDS
            if spent:
                posting.turn_began = now
            if posting.ticket is not None and (spent or not posting.wanted):
                posting.ticket = next(self._tickets)

        # Work that is held keeps its memory.
        taken = sum(p.memory for p in postings if p.started and not p.work.ended)
        slots, chosen, waiting = _SLOTS, list[Posting[Any]](), []
        wanted = [posting for posting in postings if posting.wanted]
        # Paused viewers must not keep everyone else out.
        idle = not any(posting.started for posting in wanted)
        for posting in sorted(wanted, key=lambda p: (not p.live, not p.audience, p.ticket)):
            needs = 1 if posting.live else _SLOTS_OF_A_SWEEP
            more = 0 if posting.started else posting.memory
            fits = not more or taken + more <= self._memory or (idle and not chosen)
            if needs <= slots and fits:
                slots, taken = slots - needs, taken + more
                chosen.append(posting)
            else:
                waiting.append(posting)
        for posting in postings:
            posting.place = waiting.index(posting) + 1 if posting in waiting else None
        return chosen
