"""Pause, single step, resume and stop, between a watcher's thread and the training thread."""

import threading


class Controls:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._steps_granted = 0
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
    def holding(self) -> bool:
        """Whether the next epoch has to wait."""
        return self.paused and not self._steps_granted and not self.stopped

    def await_turn(self, *, rest: float = 0.0) -> bool:
        """For the training thread: rest, sit out any pause, and say whether to take an epoch."""
        with self._changed:
            if rest > 0:
                self._changed.wait_for(lambda: self.paused or self.stopped, rest)
            self._changed.wait_for(lambda: not self.holding)
            self._steps_granted = max(self._steps_granted - 1, 0)
            return not self.stopped
