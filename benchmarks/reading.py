"""Loading a large CSV edge list against networkx, side by side, from the path to a graph.

Each side runs in a process of its own. `Load` is the call alone, as a second call would take it;
`With imports` adds what the first call has to import.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

CASES = {
    "numbers": "{},{}\n",
    "names": "user_{},user_{}\n",
    "quoted names, weights": '"Person {}","Person {}",0.25\n',
}
"""Each one's row. networkx is told the separator and given no header; Hyperlens finds out."""


def hyperlens(path: Path) -> int:
    from engine import load_graph

    return len(load_graph(path).edges)


def networkx(path: Path) -> int:
    import networkx as nx

    return nx.read_edgelist(path, delimiter=",", data=False).number_of_edges()


SIDES = {"networkx": networkx, "hyperlens": hyperlens}


def write_edges(path: Path, row: str, nodes: int, edges: int) -> None:
    import numpy as np

    random = np.random.default_rng(0)
    sources = random.integers(nodes, size=edges)
    targets = (sources + random.integers(1, nodes, size=edges)) % nodes
    path.write_text("".join(map(row.format, sources.tolist(), targets.tolist())))


def time_one(side: str, path: Path) -> None:
    """Edges, seconds of imports and seconds of loading go to standard output."""
    began = time.perf_counter()
    SIDES[side](path.with_name("small.csv"))
    imported = time.perf_counter()
    edges = SIDES[side](path)
    print(json.dumps([edges, imported - began, time.perf_counter() - imported]))


def compare(nodes: int, edges: int, rounds: int) -> None:
    print("| Ids | Edges | Load: networkx (s) | Hyperlens (s) | Ratio ", end="")
    print("| With imports: networkx (s) | Hyperlens (s) | Ratio |\n" + "|---" * 8 + "|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "edges.csv"
        for case, row in CASES.items():
            write_edges(path.with_name("small.csv"), row, 100, 1000)
            write_edges(path, row, nodes, edges)
            # Alternating rounds expose both to the same drift in the machine's speed.
            runs = [[_run(side, path) for side in SIDES] for _ in range(rounds)]
            counts = {run[0] for pair in runs for run in pair}
            if len(counts) > 1:
                raise RuntimeError(f"The two sides read different numbers of edges: {counts}.")
            cells = [case, f"{counts.pop():,}"]
            for part in (slice(2, 3), slice(1, 3)):
                theirs, ours = (
                    statistics.median(sum(run[part]) for run in side)
                    for side in zip(*runs, strict=True)
                )
                cells += [f"{theirs:.2f}", f"{ours:.2f}", f"{theirs / ours:.1f}×"]
            print(f"| {' | '.join(cells)} |")


def _run(side: str, path: Path) -> list[float]:
    command = [sys.executable, "-m", "benchmarks.reading", "--time", side, str(path)]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nodes", type=int, default=200_000)
    parser.add_argument("--edges", type=int, default=1_000_000)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--time", nargs=2, help=argparse.SUPPRESS)
    given = parser.parse_args()
    if given.time:
        time_one(given.time[0], Path(given.time[1]))
    else:
        compare(given.nodes, given.edges, given.rounds)
