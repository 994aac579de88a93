"""The runs of a sweep over model, dimension, curvature, noise, γ and seed."""

import itertools
import math
import shlex
from collections.abc import Sequence
from typing import Any, NamedTuple

from engine.errors import InputError
from engine.geometry import MAX_CURVATURE
from engine.geometry.space import RADIUS_LIMIT
from engine.graphs.graph import Graph
from engine.spec import RunSpec
from engine.tasks import TASKS

MAX_RUNS = 1000
SWEEP_FRAMES = 8
_LISTED = ("task", "model", "dim", "curvature", "noise", "gamma")
_ROUND_CURVATURES = [float(f"{m}e{e}") for e in range(-8, 3) for m in (1, 3)]


class StartingPoint(NamedTuple):
    """`sweep(*point)` runs it, at eight curvatures and five seeds."""

    graph: str
    spec: RunSpec


STARTING_POINTS = {
    "Distances on a tree": StartingPoint("tree:3,4", RunSpec(scale="fixed", epochs=500)),
    # The authors' network, made shallower and trained for less long. Chosen on validation data.
    "The paper's regression": StartingPoint(
        "wide-tree",
        RunSpec(
            task="nr", dim=3, preset="paper", layers=4, epochs=600, schedule="one-cycle",
            gradient_clip=1, feature_decay=30,
        ),
    ),
    # Also chosen on validation data. It takes the weight decay to make low curvature fail too.
    "Ball head": StartingPoint(
        "tree:3,4",
        RunSpec(
            task="nr", head="ball", epochs=300, learning_rate=0.05, weight_decay=0.01,
            feature_decay=30,
        ),
    ),
}  # fmt: skip


def default_curvatures(graph: Graph, task: str) -> list[float]:
    """Zero and seven more, from all but flat up to where the radius limit takes over.

    At one unit an edge, the graph reaches the limit when √c times its radius does.
    """
    if not TASKS[task].embeds_at_limit:
        return [0, 0.001, 0.01, 0.1, 0.3, 1, 10, 100]
    top = min((RADIUS_LIMIT / graph.radius) ** 2, MAX_CURVATURE)
    below = [c for c in _ROUND_CURVATURES if c < 0.8 * top][-6:]
    return [0, *below, float(f"{top:.2g}")]


def sweep_specs(
    graph: Graph,
    spec: RunSpec,
    *,
    curvatures: Sequence[float | str] | None = None,
    seeds: int | Sequence[int] = 5,
    models: Sequence[str] | None = None,
    dims: Sequence[int] | None = None,
    noises: Sequence[float] | None = None,
    gammas: Sequence[float] | None = None,
) -> list[RunSpec]:
    """Every combination. A number of seeds counts up from the spec's.

    Distances are at fixed scale unless the spec says otherwise: a learned scale would undo c.
    Along noise or γ, the curvatures are by default the spec's and its flat twin's.
    """
    if "scale" not in spec.model_fields_set:
        spec = spec.but(scale="fixed")
    if curvatures is None:
        curvatures = (
            [0, spec.curvature] if noises or gammas else default_curvatures(graph, spec.task)
        )
    if isinstance(seeds, int):
        if not 1 <= seeds <= MAX_RUNS:
            raise InputError(f"seeds must be from 1 to {MAX_RUNS:,}, not {seeds}.")
        seeds = range(spec.seed, spec.seed + seeds)
    axes: dict[str, Sequence[Any]] = {
        "noise": noises or [spec.noise],
        "gamma": gammas or [spec.gamma],
        "model": models or [spec.model],
        "dim": dims or [spec.dim],
        "curvature": curvatures,
        "seed": seeds,
    }
    if not 1 <= (count := math.prod(map(len, axes.values()))) <= MAX_RUNS:
        raise InputError(f"A sweep takes from 1 to {MAX_RUNS:,} runs; this one has {count:,}.")
    combinations = itertools.product(*axes.values())
    return [spec.but(**dict(zip(axes, values, strict=True))) for values in combinations]


def sweep_command(graph: Graph, runs: Sequence[RunSpec], device: str = "auto") -> str:
    """The command for what `sweep_specs` gave, with seeds that count up."""
    words = ["hyperlens", "sweep", *(graph.arguments or [graph.name])]
    for name in _LISTED:
        values = list(dict.fromkeys(getattr(run, name) for run in runs))
        if name not in ("noise", "gamma") or any(values):
            words += [f"--{name}", ",".join(map(written, values))]
    words += ["--seeds", str(len({run.seed for run in runs}))]
    for name, value in runs[0].model_dump(exclude_unset=True, exclude=set(_LISTED)).items():
        if (name, value) not in (("scale", "fixed"), ("seed", 0)):
            words += ["--set", f"{name}={written(value)}"]
    return shlex.join(words + ["--device", device] * (device != "auto"))


def written(value: object) -> str:
    """A setting as text that reads back to the same value."""
    return str(value).lower().removesuffix(".0")
