"""How much time and memory a measurement may take."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, replace

from engine.errors import InputError

DEFAULT_SECONDS, DEFAULT_MEGABYTES = 60.0, 1000.0


@dataclass(frozen=True)
class Budget:
    """The clock starts with `begin`. Work polls `spent`, and then reports what it has proven."""

    seconds: float = DEFAULT_SECONDS
    megabytes: float = DEFAULT_MEGABYTES
    """For the table of distances, the one thing that grows faster than the graph."""
    called_off: Callable[[], bool] = lambda: False
    """Polled as well: once it holds, the time counts as spent."""
    deadline: float = math.inf

    def __post_init__(self) -> None:
        for unit, amount in (("seconds", self.seconds), ("megabytes", self.megabytes)):
            if not amount >= 0:
                raise InputError(f"A budget must be 0 {unit} or more, not {amount:g}.")

    def begin(self) -> "Budget":
        """A clock that is already running runs on."""
        return replace(self, deadline=min(self.deadline, time.monotonic() + self.seconds))

    def share(self, fraction: float) -> "Budget":
        """This fraction of the time that is left."""
        return replace(self, deadline=time.monotonic() + fraction * self.seconds_left)

    @property
    def seconds_left(self) -> float:
        return 0 if self.called_off() else max(self.deadline - time.monotonic(), 0)

    @property
    def spent(self) -> bool:
        return self.seconds_left == 0
