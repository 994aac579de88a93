"""The work of one server: who watches what, and what is let go when they leave."""

import threading
import time
from collections.abc import Callable, Hashable
from typing import Any

from engine.runs.frame_budget import FrameBudget
from engine.runs.job import Job
from engine.runs.line import Line
from engine.runs.postings import Posting, Seat, W, Wish, Work

_GRACE_SECONDS = 60.0
"""For a viewer to come back, after a reload or a break in the network."""
_TIDY_SECONDS = 0.25


class Board:
    """Viewers who ask for the same key share one piece of work, each from a seat of their own."""

    def __init__(
        self,
        is_connected: Callable[[str], bool] = lambda viewer: True,
        *,
        line: Line | None = None,
        budget: FrameBudget | None = None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._is_connected, self._clock = is_connected, clock
        self.line, self.budget = line or Line(), budget or FrameBudget()
        self._postings: list[Posting[Any]] = []
        self._lock = threading.RLock()

    def keep_tidy(self) -> "Board":
        """Take turns and notice departures in the background, until Python exits."""

        def tidy_often() -> None:
            while threading.main_thread().is_alive():
                self.tidy()
                time.sleep(_TIDY_SECONDS)

        threading.Thread(target=tidy_often, name="hyperlens-board", daemon=True).start()
        return self

    def seats_of(self, viewer: str) -> list[Seat[Any]]:
        with self._lock:
            return [s for posting in self._postings for s in posting.seats if s.viewer == viewer]

    def posting_of(self, work: Work) -> Posting[Any] | None:
        with self._lock:
            return next((posting for posting in self._postings if posting.work is work), None)

    @property
    def crowd(self) -> int:
        """How many viewers are watching something train, or waiting for it to."""
        with self._lock:
            return sum(len(p.audience) for p in self._postings if p.wanted)

    def sit(
        self,
        viewer: str,
        page: str,
        key: Hashable,
        post: Callable[[], Posting[W]],
        *,
        person: str = "",
        revive: bool = False,
    ) -> Seat[W]:
        """The viewer's seat for `key`, in place of any other on that page.

        `post` makes the work, unstarted, unless it is there to be shared. Work that has ended
        stays on the page until `revive`.
        """
        with self._lock:
            self.tidy()
            seat = self._own_seat(viewer, page, key, person)
            if seat and seat.posting.key == key and not (revive and seat.posting.over):
                if revive:
                    self.wish(seat, "go")
                seat.last_seen = self._clock()
                return seat
            if seat:
                self._leave(seat)
            shared = self._open(key)
        if shared is None:
            self.budget.check()
        made = shared or post()  # Slow, so others must not wait for it.
        with self._lock:
            # A click starts a page's script again, while the last may still be on its way here.
            overtaken = any(seat.page == page for seat in self.seats_of(viewer))
            if overtaken or (shared and shared not in self._postings):
                return self.sit(viewer, page, key, post, person=person)
            posting = self._open(key) or made
            if posting not in self._postings:
                self._postings.append(posting)
                self.budget.count(posting.work)
            seat = Seat(posting, viewer, page, person, last_seen=self._clock())
            posting.seats.append(seat)
            self.tidy()
            return seat

    def start(self, work: Work) -> None:
        """Put it in line. When the line is full, a sweep that nobody watches gives way."""
        with self._lock:
            posting = self.posting_of(work)
            if posting is None or posting.ticket is not None or posting.over:
                return
            deserted = [p for p in self._postings if p.ticket is not None and not p.audience]
            while deserted and self.line.is_full(self._postings):
                self._drop(deserted.pop())
            self.line.admit(posting, self._postings)
            self.tidy()

    def wish(self, seat: Seat[Any], wish: Wish) -> None:
        """Training itself pauses or stops only if nobody else wants it to go on."""
        with self._lock:
            if wish == "stop" and not seat.others:
                seat.work.controls.stop()
                wish = "go"  # On to the result.
            seat.wish = wish
            if wish == "go":
                seat.playhead = None
            elif wish == "stop":
                seat.stay()
            self.tidy()

    def step(self, seat: Seat[Any]) -> None:
        """Pause, and take one epoch; or behind other viewers, one frame."""
        with self._lock:
            self.wish(seat, "pause")
            posting = seat.posting
            if seat.next_frame() or posting.wanted or not posting.started:
                return
            if posting.over:
                return self.wish(seat, "go")
            for other in posting.seats:
                other.stay()
            seat.playhead = None
            seat.work.controls.step()

    def tidy(self) -> None:
        with self._lock:
            now = self._clock()
            for posting in list(self._postings):
                self._count_heads(posting, now)
            self._make_room(now)
            chosen = self.line.take_turns(self._postings, now)
            for posting in self._postings:
                _steer(posting, posting in chosen, now)

    def _make_room(self, now: float) -> None:
        self.budget.collect(self._postings, now)
        for posting in self.budget.surplus(self._postings, now):
            self._drop(posting)

    def _own_seat(self, viewer: str, page: str, key: Hashable, person: str) -> Seat[Any] | None:
        """Or the one that the same browser had before a reload."""
        seats = [seat for posting in self._postings for seat in posting.seats if seat.page == page]
        if own := [seat for seat in seats if seat.viewer == viewer]:
            return own[0]
        for seat in seats:
            stored = isinstance(seat.work, Job) and seat.work.state == "done"
            vacant = seat.absent_since is not None and seat.person == person
            if vacant and seat.posting.key == key and not stored:
                seat.viewer, seat.absent_since = viewer, None
                return seat
        return None

    def _open(self, key: Hashable) -> Posting[Any] | None:
        return next((p for p in self._postings if p.key == key and not p.over), None)

    def _count_heads(self, posting: Posting[Any], now: float) -> None:
        for seat in list(posting.seats):
            if not posting.work.ended:
                seat.last_seen = now
            if self._is_connected(seat.viewer):
                seat.absent_since = None
            elif seat.absent_since is None:
                seat.absent_since = now
            elif now - seat.absent_since >= _GRACE_SECONDS:
                posting.left_running |= posting.wanted and not posting.live
                self._leave(seat)
        if not posting.seats and posting.work.ended:
            self._drop(posting)

    def _leave(self, seat: Seat[Any]) -> None:
        posting = seat.posting
        posting.seats.remove(seat)
        if posting.left_running or any(other.wish != "stop" for other in posting.seats):
            return
        if posting.seats:  # Those who stopped keep what they were looking at.
            posting.work.discard()
        else:
            self._drop(posting)

    def _drop(self, posting: Posting[Any]) -> None:
        if posting in self._postings:
            self._postings.remove(posting)
            posting.seats.clear()
            if not posting.over:
                posting.work.discard()


def _steer(posting: Posting[Any], its_turn: bool, now: float) -> None:
    work = posting.work
    if posting.wanted:
        for seat in posting.seats:
            if seat.wish != "go":
                seat.stay()
    if isinstance(work, Job) and posting.audience:
        paces = [seat.watching for seat in posting.audience]
        work.watching = max(paces, key=lambda watching: watching.least_seconds)
    if its_turn and posting.turn_began is None:
        posting.turn_began = now
        work.controls.resume()
    elif not its_turn and posting.turn_began is not None:
        posting.turn_began = None
        if not posting.over:
            work.controls.pause()
    # Work that was stopped while it waited has to start in order to end.
    if not posting.started and (its_turn or work.controls.stopped):
        posting.started = True
        work.start()
