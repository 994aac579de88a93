"""A sweep's time estimate against the time that it then takes: `python -m benchmarks.estimates`."""

import argparse
import tempfile
import time
from pathlib import Path

from engine import Job, RunSpec, load_graph
from engine.runs.estimate import estimate
from engine.runs.job import Watching
from engine.runs.store import Store
from engine.runs.sweeps import STARTING_POINTS, SWEEP_FRAMES, sweep_specs

CASES = [
    *STARTING_POINTS.values(),
    ("tree", RunSpec(model="points")),
    ("tree:3,4", RunSpec(model="hybonet", dim=8)),
    ("disease", RunSpec(task="lp", dim=16)),
    ("cora", RunSpec(task="nc", dim=16)),
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--epochs", type=int, help="in place of each sweep's own")
    parser.add_argument("--cpu-time", action="store_true", help="of one worker, on a busy machine")
    options = parser.parse_args()
    clock = time.process_time if options.cpu_time else time.perf_counter
    print(
        "| Sweep | Seeds stored | Seeds added | Estimate (s) | Taken (s) |\n|---|---|---|---|---|"
    )
    for name, spec in CASES:
        graph, spec = load_graph(name), spec.but(epochs=options.epochs) if options.epochs else spec
        with tempfile.TemporaryDirectory() as folder:
            # A stored run's seconds are by the clock on the wall.
            for stored, added in [(0, 2)] + [(2, 3)] * (not options.cpu_time):
                job = Job(
                    graph,
                    sweep_specs(graph, spec, seeds=stored + added),
                    store=Store(Path(folder)),
                    watching=Watching(SWEEP_FRAMES),
                    workers=1 if options.cpu_time else None,
                )
                expected, began = estimate(job), clock()
                job.wait()
                times = f"{expected or float('nan'):.1f} | {clock() - began:.1f}"
                print(f"| {name}, {spec.task}, {spec.model} | {stored} | {added} | {times} |")


if __name__ == "__main__":
    main()
