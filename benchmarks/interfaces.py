"""Seconds from asking to a result, on the command line and in Python, small and large."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial

from engine import RunSpec, sweep, train

WORK = [
    ("train", "karate", "pdp", "hgcn"),
    ("train", "tree:3,6", "pdp", "hgcn"),
    ("train", "tree:6,5", "nr", "hgcn"),
    ("sweep", "tree:4,4", "pdp", "points"),
    ("sweep", "wide-tree", "nr", "hgcn"),
]


def seconds(action: Callable[[], object]) -> str:
    began = time.perf_counter()
    action()
    return f"{time.perf_counter() - began:.2f}"


def command(*words: str) -> None:
    subprocess.run([sys.executable, "-m", "engine.cli", *words], check=True, capture_output=True)


def main() -> None:
    print(f"--help: {seconds(partial(command, '--help'))} s\n")
    print("| Work | Command line | The same, stored | Python, stored |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as store:
        os.environ["HYPERLENS_CACHE"] = store
        for verb, graph, task, model in WORK:
            words = (verb, graph, "--task", task, "--model", model)
            call = partial(
                train if verb == "train" else sweep, graph, RunSpec(task=task, model=model)
            )
            times = map(seconds, [partial(command, *words)] * 2 + [call])
            print(f"| `{' '.join(words)}` | {' | '.join(times)} |", flush=True)


if __name__ == "__main__":
    main()
