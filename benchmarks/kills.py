"""Kill a sweep at random moments, and check its store after each: `python -m benchmarks.kills`."""

import argparse
import multiprocessing
import random
import tempfile
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from engine.graphs.graph import Graph
from engine.graphs.loading import load_graph
from engine.results import RunResult
from engine.runs.job import Job
from engine.runs.store import Store
from engine.runs.sweeps import sweep_specs
from engine.spec import RunSpec

GRAPH, SPEC, SEEDS = "tree:3,3", RunSpec(model="points", epochs=20), 3

forks: Any = multiprocessing.get_context("forkserver")
forks.set_forkserver_preload(["engine.runs.job"])  # So that torch is imported once.


@dataclass(frozen=True)
class _Reporting(Store):
    pipe: Connection

    def save(self, graph: Graph, result: RunResult) -> None:
        super().save(graph, result)
        self.pipe.send((result.run_id, result.train_seconds))


def _sweep(folder: Path, pipe: Connection) -> None:
    graph = load_graph(GRAPH)
    job = Job(graph, sweep_specs(graph, SPEC, seeds=SEEDS), store=_Reporting(folder, pipe))
    pipe.send({run.run_id for run in job.runs})
    job.wait()


def _attempt(
    folder: Path, seconds: float | None, *, once_saving: bool = False
) -> tuple[set[str], dict[str, float], list[float], bool]:
    """The sweep's runs, those reported as saved, when each was, and whether it was killed."""
    ours, theirs = forks.Pipe(duplex=False)
    process = forks.Process(target=_sweep, args=(folder, theirs))
    process.start()
    theirs.close()
    wanted, began, saved, times = ours.recv(), time.perf_counter(), [], []
    if seconds is not None:
        ours.poll(None if once_saving else 0)
        process.join(seconds)
        process.kill()
    with suppress(EOFError):
        while True:
            saved.append(ours.recv())
            times.append(time.perf_counter() - began)
    process.join()
    if process.exitcode > 0:
        raise RuntimeError("The sweep failed.")
    return wanted, dict(saved), times, process.exitcode < 0


def kill_sweeps(folder: Path, kills: int, seed: int = 0) -> Counter[str]:
    """Counts of what happened. Every other kill falls in the stretch in which runs are saved."""
    chance, counts = random.Random(seed), Counter[str]()
    times = _attempt(folder / "timing", None)[2]
    store, kept = Store(folder / "0"), dict[str, float]()
    while counts["kills"] < kills or kept:
        aimed = counts["kills"] % 2 == 0
        seconds = chance.uniform(0, times[-1] - times[0] * aimed)
        last = counts["kills"] >= kills
        wanted, saved, _, killed = _attempt(
            store.folder, None if last else seconds, once_saving=aimed
        )
        counts["kills"] += killed
        counts["kills during a write"] += (store.folder / ".draft").exists() and killed
        counts["runs trained twice"] += len(saved.keys() & kept.keys())
        found = {path.name: store.finished(path.name) for path in store.folder.glob("runs/*")}
        whole = {name: run.train_seconds for name, run in found.items() if run}
        counts["runs half-written"] += len(found) - len(whole)
        counts["runs lost"] += len((kept | saved).items() - whole.items())
        counts["runs left untrained"] += 0 if killed else len(wanted - whole.keys())
        kept = whole
        if not killed or whole.keys() == wanted:
            counts["sweeps finished"] += 1
            store, kept = Store(folder / str(counts["sweeps finished"])), {}
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=50)
    with tempfile.TemporaryDirectory() as folder:
        for name, count in kill_sweeps(Path(folder), parser.parse_args().kills).items():
            print(f"{name}: {count}")


if __name__ == "__main__":
    main()
