"""Pause, single step, resume and stop, between a watcher's thread and the training thread."""

import threading
from collections.abc import Callable


class Controls:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._steps_granted = 0
        self._parked = False
        self.paused = False
        self.stopped = False

    def pause(self) -> None:
        with self._changed:
            self.paused = True
            self._changed.notify_all()

    def step(self) -> None:
        """Pause if need be, and allow one more epoch."""
        with self._changed:
            self._steps_granted += 1
            self.pause()

    def resume(self) -> None:
        with self._changed:
            self.paused, self._steps_granted = False, 0
            self._changed.notify_all()

    def stop(self) -> None:
        with self._changed:
            self.stopped = True
            self._changed.notify_all()

    @property
    def _holding(self) -> bool:
        """Whether the next epoch has to wait."""
        return self.paused and not self._steps_granted and not self.stopped

    @property
    def at_rest(self) -> bool:
        """Whether the training thread has reached a pause, with its last frame published."""
        with self._changed:
            return self._parked and self._holding

    def rest(self, seconds: float) -> None:
        """For the training thread: sleep, but not through a pause or a stop."""
        with self._changed:
            self._changed.wait_for(lambda: self.paused or self.stopped, seconds)

    def await_turn(self, before_pause: Callable[[], None]) -> bool:
        """For the training thread: sit out any pause, and say whether to take an epoch."""
        if self.paused:
            before_pause()
            with self._changed:
                self._parked = True
                self._changed.wait_for(lambda: not self._holding)
                self._parked = False
                self._steps_granted = max(self._steps_granted - 1, 0)
        return not self.stopped
