"""Exact δ against SageMath's BCCM, side by side, from a graph in memory to the value.

Each side of each graph runs in a process of its own, so that its peak memory is its own. Sage's
Python needs only `passagemath-graphs`: this file imports nothing else until it has to.
"""

import argparse
import json
import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

GRAPHS = ("cora", "chameleon", "actor", "pubmed")
WARM_UP = [(node, (node + 1) % 12) for node in range(12)] + [(0, 6)]

Edges = list[tuple[int, int]]


def hyperlens(edges: Edges) -> Callable[[], float]:
    from engine import Graph, gromov_delta

    graph = Graph.from_edges("timed", edges)

    def solve() -> float:
        delta = gromov_delta(graph)
        if not delta.exact:
            raise RuntimeError(f"The budget allowed only {delta.lower} ≤ δ ≤ {delta.upper}.")
        return delta.lower

    return solve


def sage(edges: Edges) -> Callable[[], float]:
    """Sage takes a connected graph, so it is handed the largest component, off the clock."""
    from sage.all__sagemath_graphs import Graph
    from sage.graphs.hyperbolicity import hyperbolicity

    graph = max(Graph(edges).connected_components_subgraphs(), key=len)
    return lambda: float(hyperbolicity(graph, algorithm="BCCM")[0])


SIDES = {"sage": sage, "hyperlens": hyperlens}


def time_one(side: str) -> None:
    """Edges come on standard input; δ, seconds and peak megabytes go to standard output."""
    SIDES[side](WARM_UP)()
    solve = SIDES[side]([(u, v) for u, v in json.load(sys.stdin)])
    began = time.perf_counter()
    delta = solve()
    print(json.dumps([delta, time.perf_counter() - began, _peak_megabytes()]))


def compare(graphs: list[str], sage_python: str, rounds: int) -> None:
    from engine import load_graph

    print("| Graph | Nodes | δ | Sage (s) | Hyperlens (s) | Ratio | Sage (MB) | Hyperlens (MB) |")
    print("|---" * 8 + "|")
    for name in graphs:
        graph = load_graph(name)
        edges = json.dumps(graph.edges.tolist())
        # Alternating rounds expose both to the same drift in the machine's speed.
        runs = [
            (_run(sage_python, "sage", edges), _run(sys.executable, "hyperlens", edges))
            for _ in range(rounds)
        ]
        deltas = {run[0] for pair in runs for run in pair}
        if len(deltas) > 1:
            raise RuntimeError(f"The two disagree on {name}: {deltas}.")
        sides = list(zip(*runs, strict=True))
        slow, fast = (statistics.median(run[1] for run in side) for side in sides)
        peaks = " | ".join(f"{max(run[2] for run in side):.0f}" for side in sides)
        print(
            f"| {name} | {graph.nodes:,} | {deltas.pop():g} | {slow:.3g} | {fast:.3g} "
            f"| {slow / fast:.1f}× | {peaks} |",
            flush=True,
        )


def _run(python: str, side: str, edges: str) -> list[float]:
    command = [python, "-m", "benchmarks.delta", "--side", side]
    root = Path(__file__).parents[1]
    return json.loads(subprocess.check_output(command, input=edges, text=True, cwd=root))


def _peak_megabytes() -> float:
    status = Path("/proc/self/status")
    if status.exists():  # On Linux, getrusage would count the parent's peak as well.
        return int(status.read_text().partition("VmHWM:")[2].split()[0]) * 1024 / 1e6
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("graphs", nargs="*", default=GRAPHS, help="catalogue names or files")
    parser.add_argument("--sage-python", default=sys.executable, help="a Python that has Sage")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--side", choices=SIDES, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.side:
        time_one(options.side)
    else:
        compare(options.graphs, options.sage_python, options.rounds)
