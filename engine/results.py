"""What training gives back: snapshots while it runs, and a result at the end."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from engine.analysis.confusion import Confusion
from engine.analysis.fit import Fit
from engine.analysis.ranking import Ranking
from engine.spec import RunSpec

Status = Literal["done", "diverged", "stopped"]
Scores = dict[str, float | None]
Evaluation = Fit | Ranking | Confusion
"""Predictions against the truth. Each kind has `scores`, and those of a `constant`."""


@dataclass(frozen=True)
class Snapshot:
    """One run at one epoch, as much as a picture of it needs."""

    epoch: int
    curvature: float
    head: tuple[float, float] | None
    """The a and b of a·d + b, for a task that predicts from distances."""
    share_at_limit: float
    """Of nodes, at the radius limit."""
    dims: int
    """Of the space at this epoch, spare dimensions included."""
    projection_error: float | None
    """The picture's mean relative error in distance; None where it is no projection."""
    fit: Evaluation
    """On validation data; in a result's last frame, on test data."""
    picture: NDArray[np.float64]
    """`(nodes, 2)` normal coordinates, centred on the graph's centre or on their mean."""
    node_errors: NDArray[np.float32]
    masses: NDArray[np.float32]
    """`(terms, nodes)`: gravity's mass, then any prominence; no rows without gravity."""

    def __post_init__(self) -> None:
        for array in (self.picture, self.node_errors, self.masses):
            array.flags.writeable = False

    @property
    def effective_curvature(self) -> float | None:
        """c/a²: the curvature with one edge as the unit of length."""
        return self.curvature / self.head[0] ** 2 if self.head and self.head[0] else None


@dataclass(frozen=True)
class RunResult:
    """A run that has ended. Scores, points and weights are those of its best validation epoch."""

    run_id: str
    status: Status
    spec: RunSpec
    """With every setting filled in."""
    graph_name: str
    graph_digest: str
    device: str
    stack: list[str]
    """The runs that it was trained with, itself included. They affect its rounding."""
    epochs: int
    kept_epoch: int
    train_seconds: float
    """Of the loop with its validation, for the whole stack."""
    val: Scores
    test: Scores
    constant: dict[str, dict[str, float]]
    """The best constant prediction's scores, on `val` and on `test`."""
    embedding: Scores
    """Stress against the graph; for distance prediction, distortion and reconstruction too."""
    advice: str | None
    """What to try, after a run has diverged."""
    frames: tuple[Snapshot, ...]
    """Thinned; the last shows the kept state."""
    history: NDArray[np.float32]
    """`(epochs + 1, 2)`: the task's watched score on training and validation data."""
    points: NDArray[np.float64]
    """`(nodes, dim)` normal coordinates: a point's length is its distance from the origin."""
    branches: NDArray[np.float64]
    """`(branches, nodes, 2)`: a picture of each of D-HYPR's branches; none for other models."""
    weights: dict[str, NDArray[Any]]
    cached: bool = False
    """Whether it came from the store and not from training."""

    @property
    def final(self) -> Snapshot:
        return self.frames[-1]

    @property
    def curvature(self) -> float:
        return self.final.curvature

    def summary(self) -> dict[str, Any]:
        """Everything but the arrays, ready for JSON."""
        return {
            "run_id": self.run_id,
            "status": self.status,
            "graph": self.graph_name,
            "spec": self.spec.model_dump(),
            "cached": self.cached,
            "device": self.device,
            "stack": self.stack,
            "epochs": self.epochs,
            "kept_epoch": self.kept_epoch,
            "train_seconds": self.train_seconds,
            "curvature": self.curvature,
            "effective_curvature": self.final.effective_curvature,
            "share_at_limit": self.final.share_at_limit,
            "val": self.val,
            "test": self.test,
            "constant": self.constant,
            "embedding": self.embedding,
            "advice": self.advice,
        }
