"""The command that repeats a run, and the stored runs that belong with it."""

import itertools
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from engine.errors import InputError
from engine.graphs.graph import Graph
from engine.results import RunResult
from engine.runs.browsing import catalogue_digests
from engine.runs.curves import AXES
from engine.runs.dealing import FEW_RUNS
from engine.runs.export import is_current
from engine.runs.store import Store, run_id
from engine.runs.store_index import StoredRun
from engine.runs.sweeps import sweep_command, written
from engine.spec import RunSpec
from engine.training.device import choose_device, device_name
from engine.training.resolve import resolve

_ALWAYS_STATED = ("task", "model", "dim", "curvature")
_TRAIN_OPTIONS = (*_ALWAYS_STATED, "scale", "seed", "preset", "epochs", "layers", "hidden")


@dataclass(frozen=True)
class Repeat:
    command: str
    caveat: str | None
    """Why it may not give the same numbers, on this machine and an empty store."""

    @property
    def script(self) -> str:
        return "#!/bin/sh\n" + f"# {self.caveat}\n" * bool(self.caveat) + f"{self.command}\n"


def repeat_of(graph: Graph, result: RunResult) -> Repeat:
    """A run's rounding depends on its stack, so the command trains the same stack again."""
    spec, own = result.spec, (result.spec.curvature, result.spec.seed)
    store, caveat = Store.default(), None
    stack = [own if name == result.run_id else store.place_in_stack(name) for name in result.stack]
    if not is_current(graph, result):
        caveat = "Another version of the engine trained this run, so the command gives a new one."
    elif not graph.arguments and graph.digest not in catalogue_digests(graph.name):
        caveat = "This graph was made in Python. Save it, and put the file in place of its name."
    elif result.status == "stopped":
        caveat = f"This run was stopped at epoch {result.epochs}; the command trains it to the end."
    elif None in stack:
        caveat = "The store lacks runs that this one trained with, so its rounding may differ."
    places = [own] if None in stack else [place for place in stack if place]
    kind = "cpu" if result.device == "CPU" else "cuda"
    device = "auto" if device_name(choose_device()) == result.device else kind

    given = _given(graph, [spec.but(curvature=c) for c in dict.fromkeys(c for c, _ in places)])
    curvatures, seeds = (dict.fromkeys(values) for values in zip(*places, strict=True))
    grid = itertools.product(curvatures, range(min(seeds), min(seeds) + len(seeds)))
    if len(places) > 1 and places == list(grid):
        given.setdefault("scale", spec.scale if spec.task == "pdp" else "fixed")
        runs = [RunSpec(**given | {"curvature": c, "seed": seed}) for c, seed in places]
        uncut = " --workers 1" * (len(runs) > FEW_RUNS)
        return Repeat(sweep_command(graph, runs, device) + uncut, caveat)

    words = ["hyperlens", "train", *(graph.arguments or [graph.name])]
    for name, value in (given | {"curvature": spec.curvature}).items():
        text = written(value)
        words += [f"--{name}", text] if name in _TRAIN_OPTIONS else ["--set", f"{name}={text}"]
    if len(places) > 1:
        words += ["--stack", ",".join(f"{written(c)}:{seed}" for c, seed in places)]
    return Repeat(shlex.join(words + ["--device", device] * (device != "auto")), caveat)


def sweep_of(graph: Graph, run: StoredRun, runs: Sequence[StoredRun]) -> list[StoredRun]:
    """The finished `runs` that a sweep with this run's settings makes, in a sweep's order."""
    given = _given(graph, [RunSpec(**run.spec)])

    @cache
    def resolved(*place: Any) -> RunSpec | None:
        return _resolved(graph, given | dict(zip(AXES, place, strict=True)))

    def belongs(other: StoredRun) -> bool:
        if not other.compares_with(run) or other.numerics != run.numerics:
            return False
        spec = resolved(*(other.spec[axis] for axis in AXES))
        same = spec is not None and spec.model_dump() | {"seed": other.spec["seed"]} == other.spec
        return other.id == run.id or (same and other.status != "stopped")

    def order(other: StoredRun) -> list[Any]:
        return [(isinstance(v := other.spec[axis], str), v) for axis in (*AXES, "seed")]

    return sorted(filter(belongs, runs), key=order)


def twin_of(graph: Graph, result: RunResult) -> RunResult | None:
    """The flat twin, if the store has it finished. A preset may tune it apart from the run."""
    if result.spec.curvature == 0 or not is_current(graph, result):
        return None
    for settings in (_given(graph, [result.spec]), result.spec.model_dump()):
        spec = _resolved(graph, settings | {"curvature": 0})
        if spec and (twin := Store.default().finished(run_id(graph, spec))):
            return twin
    return None


def _given(graph: Graph, specs: Sequence[RunSpec]) -> dict[str, Any]:
    """Settings that resolve to these specs, which differ in c alone, and of which none is spare."""
    given, before = specs[0].model_dump(), None
    while given != before:
        before = given
        for name in [name for name in given if name not in _ALWAYS_STATED]:
            fewer = {other: value for other, value in given.items() if other != name}
            if all(_resolved(graph, fewer | {"curvature": s.curvature}) == s for s in specs):
                given = fewer
    return given


def _resolved(graph: Graph, settings: dict[str, Any]) -> RunSpec | None:
    try:
        return resolve(graph, RunSpec(**settings))
    except InputError:
        return None
