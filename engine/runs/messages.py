"""What passes between a job and those who train for it, be they threads, processes or machines."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.results import RunResult, Snapshot
from engine.runs.planning import Wave

Outcome = Literal["over", "out of memory", "handed back"]


@dataclass(frozen=True)
class Watching:
    """How closely a job is watched. None of it changes a result."""

    frames: int = 40
    """Snapshots spread evenly over the epochs, for replays."""
    interval: float = 1.0
    """Seconds between further snapshots, while somebody asks for them."""
    least_seconds: float = 0.0
    """Hold a live run back so that it lasts this long and the eye can follow."""


class Assignment(NamedTuple):
    wave: Wave
    frames: int
    cores: int
    """The most that it may use. Their number affects rounding, so it is not left to the worker."""


class Order(NamedTuple):
    action: Literal["go", "hold", "stop", "discard"]
    interval: float | None = None
    """Seconds between snapshots beyond the replay's; None while nobody watches."""


class Glimpse(NamedTuple):
    run_id: str
    frame: Snapshot
    points: NDArray[np.float64]
    history: NDArray[np.float32]


class News(NamedTuple):
    """What has happened since the last."""

    epochs: dict[str, int]
    """Taken so far by each run that is still training."""
    glimpses: list[Glimpse]
    results: list[RunResult]
