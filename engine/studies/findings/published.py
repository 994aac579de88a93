"""The figures in the microscope paper's tables, as printed there."""

import csv
from importlib import resources
from typing import NamedTuple

from engine.studies.findings.study import Column, Row

IN_PER_CENT = frozenset({"auc", "ap", "direction", "macro_f1", "accuracy"})


class Published(NamedTuple):
    mean: float
    """In our unit: a score runs from 0 to 1."""
    printed: str


def _read() -> dict[tuple[str, str, str], Published]:
    text = resources.files(__package__).joinpath("published.csv").read_text("utf-8")
    return {
        (line["row"], line["column"], line["metric"]): Published(
            float(line["mean"]) / (100 if line["metric"] in IN_PER_CENT else 1),
            " ± ".join(filter(None, (line["mean"], line["deviation"]))),
        )
        for line in csv.DictReader(text.splitlines())
    }


_FIGURES = _read()


def published(row: Row, column: Column, metric: str) -> Published | None:
    return _FIGURES.get((row.title, column.label, metric))
