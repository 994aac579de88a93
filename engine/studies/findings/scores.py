"""A study's results: small enough to print as JSON, and to ship as a record."""

import statistics
from typing import Literal

from pydantic import BaseModel, ConfigDict

from engine.results import Scores
from engine.studies.findings.study import Column, Row, Size


class _Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, ser_json_inf_nan="strings")


class RunScores(_Frozen):
    seed: int
    run_id: str | None = None
    status: str = "done"
    val: Scores = {}
    test: Scores
    """With the embedding's scores."""
    constant: dict[str, float] = {}


class CellScores(_Frozen):
    """Every seed of one cell."""

    row: str
    column: str
    graph: str
    preset: Literal["tuned", "paper"]
    runs: tuple[RunScores, ...]

    @property
    def diverged(self) -> int:
        return sum(run.status == "diverged" for run in self.runs)

    def values(self, metric: str) -> list[float]:
        """On test data, by seed; none unless every seed has one."""
        found = [value for run in self.runs if (value := run.test.get(metric)) is not None]
        return found if len(found) == len(self.runs) else []

    def mean(self, metric: str) -> float:
        return statistics.fmean(self.values(metric))

    def validated(self, metric: str) -> float:
        """The mean on validation data. An embedding's own scores are of the whole graph."""
        found = [value for run in self.runs if (value := run.val.get(metric)) is not None]
        return statistics.fmean(found) if found else self.mean(metric)

    def constant(self, metric: str) -> float:
        return statistics.fmean(run.constant.get(metric, 0) for run in self.runs)


class StudyScores(_Frozen):
    study: str
    size: Size
    seeds: int
    command: str
    """That makes these results."""
    device: str = ""
    cells: tuple[CellScores, ...] = ()
    """Those whose seeds have all ended."""
    lacking: dict[str, str] = {}
    """For each graph that could not be had, the files that are missing."""

    def at(self, row: Row, column: Column, metric: str) -> CellScores | None:
        """The cell, if it has this metric."""
        place = row.title, column.label
        return next(
            (c for c in self.cells if (c.row, c.column) == place and c.values(metric)), None
        )
