"""Work on a server's board, and the seats from which viewers watch it."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, Protocol, TypeVar

from engine.runs.controls import Controls
from engine.runs.job import Job, Watching
from engine.runs.progress import RunProgress

Wish = Literal["go", "pause", "stop"]
SeatState = Literal["ready", "waiting", "training", "paused", "done", "stopped", "failed"]


class Work(Protocol):
    """Anything that trains in the background, and heeds its controls between epochs."""

    controls: Controls

    @property
    def ended(self) -> bool: ...

    def start(self) -> object: ...

    def discard(self) -> None: ...


W = TypeVar("W", bound=Work)


@dataclass(eq=False)
class Posting(Generic[W]):
    key: Hashable
    work: W
    live: bool = False
    """A live run goes ahead of a sweep, and is dropped when its viewers have gone."""
    memory: int = 0
    """Bytes that it takes from its start to its end."""
    seats: list["Seat[Any]"] = field(default_factory=list)

    ticket: int | None = None
    """Its number in the line; None until somebody starts it."""
    refused: bool = False
    """Whether the line was full when somebody last tried."""
    started: bool = False
    left_running: bool = False
    """Whether a viewer has closed their tab on it, and expects it to finish."""
    turn_began: float | None = None
    """None unless it is training now."""
    place: int | None = None
    """From 1, while it waits."""

    @property
    def over(self) -> bool:
        return self.work.ended or self.work.controls.stopped

    @property
    def audience(self) -> list["Seat[Any]"]:
        return [seat for seat in self.seats if seat.absent_since is None and seat.wish != "stop"]

    @property
    def wanted(self) -> bool:
        """Whether it should train. A sweep goes on without viewers, unless they left it paused."""
        if self.ticket is None or self.over:
            return False
        if self.audience or self.live:
            return any(seat.wish == "go" for seat in self.audience)
        return not self.seats or any(seat.wish == "go" for seat in self.seats)


@dataclass(eq=False)
class Seat(Generic[W]):
    """One page of one browser tab."""

    posting: Posting[W]
    viewer: str
    """The tab's connection, which a reload replaces."""
    page: str
    person: str = ""
    """The browser, which a reload keeps."""
    watching: Watching = field(default_factory=Watching)
    wish: Wish = "go"
    playhead: int | None = None
    """The epoch at which this viewer stays while others go on; None follows training."""
    absent_since: float | None = None
    last_seen: float = 0.0

    @property
    def work(self) -> W:
        return self.posting.work

    @property
    def others(self) -> int:
        return sum(seat is not self for seat in self.posting.audience)

    @property
    def state(self) -> SeatState:
        posting, work = self.posting, self.work
        if self.playhead is None and work.ended:
            if isinstance(work, Job):
                return work.state
            return "stopped" if work.controls.stopped else "done"
        if self.wish != "go":
            return "paused" if self.wish == "pause" else "stopped"
        if posting.ticket is None:
            return "ready"
        return "waiting" if posting.place else "training"

    @property
    def busy(self) -> bool:
        """Whether this viewer's page will change without another word from them."""
        if self.playhead is not None or self.work.ended or self.posting.ticket is None:
            return False
        return self.wish == "go" or (self.posting.started and not self.work.controls.at_rest)

    @property
    def runs(self) -> list[RunProgress]:
        """A job's runs, up to this viewer's playhead."""
        runs = self.work.runs if isinstance(self.work, Job) else []
        return runs if self.playhead is None else [run.until(self.playhead) for run in runs]

    @property
    def place_in_line(self) -> str:
        """In words; empty unless the viewer is waiting."""
        if not (place := self.posting.place) or self.wish != "go":
            return ""
        order = "" if self.posting.live else " Live runs go first."
        return f"The server is busy. You are number {place} in line.{order}"

    def stay(self) -> None:
        """Keep to the newest frame, while training goes on for others."""
        if self.playhead is None:
            newest = [run.frames[-1].epoch for run in self.runs if run.frames and not run.result]
            self.playhead = max(newest, default=0)

    def next_frame(self) -> bool:
        """Move a playhead that has stayed behind on by one frame, if there is one."""
        if self.playhead is None or not isinstance(self.work, Job):
            return False
        fresh = [run for run in self.work.runs if not (run.result and run.result.cached)]
        later = [f.epoch for run in fresh for f in run.frames if f.epoch > self.playhead]
        self.playhead = min(later, default=self.playhead)
        return bool(later)
