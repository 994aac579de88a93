"""Test scores of links, classes and signs on the papers' graphs, for every seed."""

import math
import statistics
from typing import Any

import typer

from benchmarks.quality import trained
from engine import RunSpec

Row = tuple[str, dict[str, Any]]
"""A graph and the settings that differ from the defaults."""

_MODELS: list[dict[str, Any]] = [
    {"model": "mlp"},
    {"model": "gcn"},
    {"model": "gat"},
    {"model": "hybonet"},
    {"model": "hybonet", "curvature": 0},
    {"model": "hgcn"},
    {"model": "hgcn", "curvature": 0},
]
_DHYPR: dict[str, Any] = {"task": "lp", "model": "dhypr", "dim": 32}
_PAPER = {"preset": "paper", "curvature": "learn"}
_TWINS: list[dict[str, Any]] = [{}, {"curvature": 0}]
_DECODERS: list[dict[str, Any]] = [{}, {"decoder": "gravity"}]
_OTHER_DIGRAPHS = {
    "air": "lp", "blog": "lp", "survey": "lp", "dblp": "lp",
    "cora-ml": "nc", "citeseer-directed": "nc", "wiki": "sp",
}  # fmt: skip


def _table(task: str, names: list[str]) -> list[Row]:
    return [(name, {"task": task, "dim": 16} | model) for name in names for model in _MODELS]


PARTS: dict[str, tuple[int, list[Row]]] = {
    "links": (5, _table("lp", ["disease", "airport", "cora", "citeseer"])),
    "wide-links": (
        5,
        [("citeseer", {"task": "lp", "model": "gcn", "dim": 64} | d) for d in _DECODERS],
    ),
    "classes": (5, _table("nc", ["airport", "cora", "citeseer", "wide-tree"])),
    "folds": (10, [("cora-directed", _DHYPR | {"dim": d} | c) for d in (32, 4) for c in _TWINS]),
    "paper-folds": (10, [("cora-directed", _DHYPR | _PAPER | {"dim": d}) for d in (32, 4)]),
    "decoders": (
        3,
        [
            ("cora-directed", _DHYPR | {"model": model} | decoder)
            for model in ("dhypr", "hgcn", "gcn")
            for decoder in ({"decoder": "fermi-dirac"}, {"mass": "free", "direction_weight": 0}, {})
        ],
    ),
    "digraphs": (
        3,
        [
            (name, _DHYPR | {"task": task} | other)
            for name, task in _OTHER_DIGRAPHS.items()
            for other in [*_TWINS, {"model": "gcn"}]
        ],
    ),
}


def main(part: str, only: str = "", first_seed: int = 0, seeds: int = 0) -> None:
    """Print one of `PARTS`, in per cent.

    `only` keeps the rows that hold that text, and `seeds` replaces the part's own number.
    """
    usual, rows = PARTS[part]
    for name, settings in rows:
        if only not in (title := f"{name} {settings}"):
            continue
        chosen = range(first_seed, first_seed + (seeds or usual))
        results = trained(name, [RunSpec(seed=seed, **settings) for seed in chosen]).wait()
        print(title, *{result.status for result in results})
        for metric in [*results[0].test, "embedding_stress"]:
            values = ((result.test | result.embedding)[metric] for result in results)
            scores = [math.nan if value is None else 100 * value for value in values]
            each = ", ".join(f"{score:.1f}" for score in scores)
            print(f"  {metric}: mean {statistics.mean(scores):.2f}; seeds {each}", flush=True)


if __name__ == "__main__":
    typer.run(main)
