"""What a watcher sees of one run."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from engine.results import RunResult, Snapshot
from engine.spec import RunSpec

_MOST_FRAMES, _MOST_FRAME_BYTES = 120, 20_000_000
_SPARED = 4
"""The newest frames, which a live view may not have had yet."""


@dataclass(frozen=True)
class RunProgress:
    """Immutable: the training thread replaces it whole, so that readers need no lock."""

    run_id: str
    spec: RunSpec
    frames: tuple[Snapshot, ...] = ()
    history: NDArray[np.float32] = field(default_factory=lambda: np.empty((0, 2), np.float32))
    points: NDArray[np.float64] | None = None
    """The latest `(nodes, dims)` normal coordinates, in the full space."""
    result: RunResult | None = None

    @classmethod
    def of(cls, result: RunResult) -> "RunProgress":
        return cls(result.run_id, result.spec, result.frames, result.history, result.points, result)

    @cached_property
    def nbytes(self) -> int:
        arrays: list[np.ndarray] = [a for a in (self.history, self.points) if a is not None]
        arrays += [self.result.branches, *self.result.weights.values()] if self.result else []
        return sum(map(_size, self.frames)) + sum(array.nbytes for array in arrays)

    def until(self, epoch: int) -> "RunProgress":
        """As it was at that epoch. A run from the store was always whole."""
        if self.result and (self.result.cached or self.result.epochs <= epoch):
            return self
        frames = tuple(frame for frame in self.frames if frame.epoch <= epoch)
        points = self.points if len(frames) == len(self.frames) else None
        return RunProgress(self.run_id, self.spec, frames, self.history[: epoch + 1], points)

    def with_frame(
        self, frame: Snapshot, points: NDArray[np.float64], history: NDArray[np.float32]
    ) -> "RunProgress":
        return replace(self, frames=self.frames_until(frame), points=points, history=history)

    def frames_until(self, last: Snapshot) -> tuple[Snapshot, ...]:
        """The earlier frames and then `last`. Past the cap, the most crowded old one goes."""
        frames = [frame for frame in self.frames if frame.epoch < last.epoch] + [last]
        if len(frames) > min(_MOST_FRAMES, max(_MOST_FRAME_BYTES // _size(last), _SPARED + 3)):
            epochs = np.array([frame.epoch for frame in frames[:-_SPARED]])
            del frames[1 + int(np.argmin(epochs[2:] - epochs[:-2]))]
        return tuple(frames)


def _size(frame: Snapshot) -> int:
    return frame.picture.nbytes + frame.node_errors.nbytes + frame.masses.nbytes
