"""A study at one size, as the runs in each cell of its table."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from engine.errors import InputError
from engine.spec import RunSpec
from engine.studies.findings.study import SIZES, Column, Row, Size, Study
from engine.training import dhypr_preset, paper_preset

QUICK_SEEDS, FULL_SEEDS, MOST_SEEDS = 2, 10, 100
_PAPERS_LOW_DIM = 3


@dataclass(frozen=True)
class Cell:
    row: Row
    column: Column
    graph: str
    spec: RunSpec
    """Unresolved, and without its seed."""


@dataclass(frozen=True)
class Scope:
    """How much of a study to run. Bad values raise `InputError`."""

    study: Study
    size: Size = "quick"
    seeds: int | None = None
    only: Sequence[str] = ()
    """Columns, by title or by group; none for all of this size."""

    def __post_init__(self) -> None:
        if self.size not in SIZES:
            raise InputError(f"size must be one of {', '.join(SIZES)}, not {self.size!r:.60}.")
        if self.seeds is not None and not 1 <= self.seeds <= MOST_SEEDS:
            raise InputError(f"seeds must be from 1 to {MOST_SEEDS}, not {self.seeds}.")
        for name in self.only:
            if not any(column.is_called(name) for column in self.study.columns):
                names = (n for c in self.study.columns for n in (c.group, c.title))
                known = "; ".join(dict.fromkeys(names))
                raise InputError(f"{self.study.key} has no column {name!r:.60}. It has: {known}.")

    @property
    def seed_count(self) -> int:
        if not self.study.trains:
            return 1
        return self.seeds or (QUICK_SEEDS if self.size == "quick" else FULL_SEEDS)

    @property
    def columns(self) -> Sequence[Column]:
        if self.only:
            return [c for c in self.study.columns if any(map(c.is_called, self.only))]
        return self.study.quick.columns if self.size == "quick" else self.study.columns

    @property
    def cells(self) -> list[Cell]:
        """Of those that have a graph in the catalogue."""
        cells = (self.cell(row, column) for column in self.columns for row in self.study.rows)
        return [cell for cell in cells if cell.graph]

    def cell(self, row: Row, column: Column) -> Cell:
        study = self.study
        settings: dict[str, Any] = {**study.settings, **column.settings, **row.settings}
        graph = settings.pop("graph", "")
        if settings.get("model") == "hybonet" and not column.any_dim:
            settings["dim"] -= 1  # The paper counts the time coordinate.
        if self.size == "quick":
            graph = study.quick.graphs.get(graph, graph)
            settings |= study.quick.settings
        elif self.size == "full" and study.by_authors:
            settings |= _as_the_authors(graph, RunSpec(**settings), any_dim=column.any_dim)
        return Cell(row, column, graph, RunSpec(**settings))

    @property
    def command(self) -> str:
        words = ["hyperlens reproduce", self.study.key]
        words += [f"--size {self.size}"] * (self.size != "quick")
        words += [f"--seeds {self.seeds}"] * (self.seeds is not None)
        return " ".join(words + [f"--only {shlex.quote(','.join(self.only))}"] * bool(self.only))


def _as_the_authors(graph: str, spec: RunSpec, *, any_dim: bool) -> dict[str, Any]:
    """The `paper` preset, at the authors' dimension; nothing where their setting is unknown."""
    if (spec.task, graph, spec.model) in dhypr_preset.ROWS | dhypr_preset.BASELINES:
        return {"preset": "paper"}
    dims = paper_preset.dims_of(spec.task, graph, spec.model)
    suited = [dim for dim in dims if (dim > _PAPERS_LOW_DIM if any_dim else dim == spec.dim)]
    return {"preset": "paper", "dim": suited[0]} if suited else {}
