"""Test scores of the default presets, for every seed."""

import math
import statistics
import tempfile
from pathlib import Path
from typing import Any

import typer

from engine import Job, RunResult, RunSpec, load_graph
from engine.runs.curves import Curve
from engine.runs.store import Store
from engine.runs.sweeps import sweep_specs

Case = tuple[str, dict[str, Any]]
"""A graph and the settings that differ from the defaults."""

_NR = {"task": "nr"}
SCORES: list[Case] = [
    ("tree", {"model": "hgcn"}),
    ("tree", {"model": "hgcn", "curvature": 0}),
    ("tree", {"model": "points"}),
    ("tree", {"model": "points", "curvature": 0}),
    ("wide-tree", _NR | {"model": "hybonet"}),
]
REAL: list[Case] = [(name, {"curvature": c}) for name in ("mammals", "disease") for c in (1, 0)]
SWEEPS: list[Case] = [
    ("tree", {"model": "points"}),
    ("grid", {"model": "points"}),
    ("tree", {"model": "hgcn"}),
    ("grid", {"model": "hgcn"}),
    ("wide-tree", _NR | {"model": "hgcn", "dim": 3}),
]
CONTROLS: list[Case] = [
    (name, {"task": task, "model": model, "control": True})
    for name, task in [("tree", "pdp"), ("wide-tree", "nr")]
    for model in ("hgcn", "hybonet", "points", "hybonet-flat", "gcn", "gat", "mlp")
    if (task, model) != ("nr", "points")
]


def trained(name: str, specs: list[RunSpec]) -> Job:
    with tempfile.TemporaryDirectory() as folder:
        # One worker, so that the stacks and their rounding are the same on any number of cores.
        job = Job(load_graph(name), specs, store=Store(Path(folder)), workers=1)
        job.wait()
    return job


def print_scores(name: str, settings: dict[str, Any], seeds: range) -> None:
    """Stress by its mean. MAE by its median and its mean, since seeds either succeed or fail."""
    results: list[RunResult] = trained(name, [RunSpec(seed=s, **settings) for s in seeds]).wait()
    metric = "mae" if settings.get("task") == "nr" and "control" not in settings else "stress"
    scores = [math.inf if (score := r.test[metric]) is None else score for r in results]
    constant = statistics.mean(result.constant["test"][metric] for result in results)
    print(
        f"{name} {settings}: {metric} mean {statistics.mean(scores):.3g}, "
        f"median {statistics.median(scores):.3g}, best constant {constant:.3g}; seeds "
        + " ".join(
            f"{v:.3g}{'!' * (r.status != 'done')}" for v, r in zip(scores, results, strict=True)
        ),
        flush=True,
    )


def print_sweep(name: str, settings: dict[str, Any], seeds: range) -> None:
    curve = Curve.of(
        trained(name, sweep_specs(load_graph(name), RunSpec(**settings), seeds=seeds)).runs
    )
    print(f"{name} {settings}: test MAE, best constant {curve.constant:.3g}")
    for point in curve.points:
        marks = " best" * (point is curve.best) + " at limit" * point.limit_decides
        each = " ".join(f"{seed.test:.3g}" for seed in point.seeds)
        print(
            f"  c = {point.curvature:g}: median {point.test:.3g}; seeds {each}{marks}", flush=True
        )


def main(part: str, only: str = "", first_seed: int = 0, seeds: int = 5) -> None:
    """PART is scores, real, sweeps or controls. A ! marks a run that diverged.

    `only` keeps the rows that hold that text.
    """
    cases = {"scores": SCORES, "real": REAL, "sweeps": SWEEPS, "controls": CONTROLS}[part]
    for name, settings in cases:
        show = print_sweep if part == "sweeps" else print_scores
        if only in f"{name} {settings}":
            show(name, settings, range(first_seed, first_seed + seeds))


if __name__ == "__main__":
    typer.run(main)
