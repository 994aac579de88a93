"""Seconds from asking to a result, on the command line and in Python, small and large."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from typing import Any

from engine import RunSpec, inspect_graph, load_graph, sweep, train

_DHYPR = {"task": "lp", "model": "dhypr", "dim": 32}
_BRIEFLY = {"preset": "paper", "epochs": 10}
WORK: list[tuple[str, str, dict[str, Any]]] = [
    ("train", "karate", {}),
    ("train", "tree:3,6", {}),
    ("train", "tree:6,5", {"task": "nr"}),
    ("train", "cora", {"task": "lp", "dim": 16}),
    ("train", "pubmed", {"task": "lp", "dim": 16}),
    ("train", "actor", {"task": "nc", "dim": 16}),
    ("train", "cora-directed", _DHYPR),
    ("train", "cora-directed", _DHYPR | _BRIEFLY),
    ("train", "dblp", _DHYPR),
    ("train", "wiki", _DHYPR | {"task": "sp"}),
    ("train", "wiki", _DHYPR | {"task": "sp"} | _BRIEFLY),
    ("sweep", "tree:4,4", {"model": "points"}),
    ("sweep", "wide-tree", {"task": "nr"}),
    ("inspect", "karate", {}),
    ("inspect", "pubmed", {}),
]
_CALLS: dict[str, Callable[[str, RunSpec], object]] = {
    "train": train,
    "sweep": sweep,
    "inspect": lambda name, _: inspect_graph(load_graph(name)),
}


def command(*words: str) -> tuple[float, float]:
    """Its seconds, and its peak memory in MB as Linux counts it."""
    began, quiet = time.perf_counter(), subprocess.DEVNULL
    with subprocess.Popen(
        [sys.executable, "-m", "engine.cli", *words], stdout=quiet, stderr=quiet
    ) as run:
        _, status, usage = os.wait4(run.pid, 0)
    if status:
        raise RuntimeError(f"hyperlens {' '.join(words)} failed.")
    return time.perf_counter() - began, usage.ru_maxrss / 1000


def main() -> None:
    print(f"--help: {command('--help')[0]:.2f} s\n")
    print("| Work | Command line | Peak (MB) | Again | Again, in Python |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as store:
        os.environ["HYPERLENS_CACHE"] = store
        # Commands first: a child's peak is never below the size of this process when it forks.
        lines = [[v, g, *(w for k, x in s.items() for w in (f"--{k}", str(x)))] for v, g, s in WORK]
        timed = [(*command(*words), command(*words)[0]) for words in lines]
        for words, (first, peak, again), (verb, graph, settings) in zip(
            lines, timed, WORK, strict=True
        ):
            began = time.perf_counter()
            _CALLS[verb](graph, RunSpec(**settings))
            row = f"{first:.1f} | {peak:,.0f} | {again:.1f} | {time.perf_counter() - began:.2f}"
            print(f"| `{' '.join(words)}` | {row} |", flush=True)


if __name__ == "__main__":
    main()
