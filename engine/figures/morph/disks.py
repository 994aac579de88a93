"""What `Disks` is shown: pictures of runs, and charts of their scores."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from engine.figures import palette
from engine.figures.morph.procrustes import Picture, aligned
from engine.figures.morph.stops import stop_at
from engine.figures.viewer.scene import packed
from engine.figures.wording import describe
from engine.runs.curves import CurvePoint
from engine.runs.progress import RunProgress

Disk = dict[str, Any]
"""As `stop_at` gives it. It may also have `wholeRim`, `faintLinks`, `marked` nodes, `groups` of
nodes that stand out, and the `lines`, `arrows` and `spots` of marks.js."""


@dataclass(frozen=True)
class Series:
    name: str
    colour: str
    medians: list[float | None]
    seeds: list[list[float | None]]

    @classmethod
    def of(cls, name: str, colour: str, points: Sequence[CurvePoint], part: str) -> "Series":
        """`part` is `val` or `test`."""
        seeds = [[getattr(seed, part) for seed in point.seeds] for point in points]
        return cls(name, colour, [getattr(point, part) for point in points], seeds)

    @classmethod
    def of_seeds(cls, name: str, colour: str, seeds: Sequence[Sequence[float]]) -> "Series":
        """From each place's values, of which it may have none yet."""
        medians = [statistics.median(values) if values else None for values in seeds]
        return cls(name, colour, medians, [list(values) for values in seeds])

    @property
    def highest(self) -> float:
        return max((v for values in self.seeds for v in values if v is not None), default=0)


@dataclass(frozen=True)
class Level:
    name: str
    value: float


@dataclass(frozen=True)
class Chart:
    title: str
    across: str
    names: list[str]
    """Of the places across, which are evenly spaced."""
    current: int
    up: str
    top: float
    series: list[Series]
    joined: bool = True
    level: Level | None = None


@dataclass(frozen=True)
class Exhibit:
    disks: list[Disk]
    charts: list[Chart] = field(default_factory=list)
    colour: str = "label"
    """Or `depth`."""


def disk_of(run: RunProgress, nodes: int, picture: Picture | None = None) -> Disk:
    """By default with its newest picture. Until it has one, every node is at the centre."""
    if run.frames:
        disk = stop_at(run, run.frames[-1].picture if picture is None else picture)
        part = disk["part"] if run.result else f"Validation at epoch {run.frames[-1].epoch}"
        return disk | {"part": part, "fit": None}
    return {
        "title": describe(run.spec),
        "colour": palette.series_colour(run.spec.curvature),
        "curvature": run.spec.curvature,
        "part": "Training",
        "scores": "about to start",
        "remarks": [],
        "picture": packed(np.zeros((nodes, 2))),
        "masses": [],
    }


def aligned_disks(runs: Sequence[RunProgress], nodes: int) -> list[Disk]:
    """Each turned to match the one before it, so that the eye can follow a branch."""
    begun = [run for run in runs if run.frames]
    pictures = aligned([run.frames[-1].picture for run in begun], [True] * len(begun))
    turned = {run.run_id: picture for run, picture in zip(begun, pictures, strict=True)}
    return [disk_of(run, nodes, turned.get(run.run_id)) for run in runs]
