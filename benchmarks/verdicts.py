"""The verdict on twenty cases whose answer is known: python -m benchmarks.verdicts"""

import argparse
import os
import tempfile
from collections.abc import Callable
from typing import Any, NamedTuple

import networkx as nx
import numpy as np

from engine import Graph, RunSpec
from engine.studies import VERDICT_SECONDS
from engine.studies.verdict import verdict


class Case(NamedTuple):
    name: str
    should_help: bool
    shape: Callable[[int], nx.Graph]
    """From a seed."""
    settings: dict[str, Any] = {}  # noqa: RUF012
    noise_targets: bool = False


def _uniform(nodes: int) -> Callable[[int], nx.Graph]:
    return lambda seed: nx.random_labeled_tree(nodes, seed=seed)


def _preferential(nodes: int) -> Callable[[int], nx.Graph]:
    return lambda seed: nx.barabasi_albert_graph(nodes, 1, seed=seed)


def _recursive(nodes: int) -> Callable[[int], nx.Graph]:
    return lambda seed: nx.gn_graph(nodes, kernel=lambda _: 1, seed=seed).to_undirected()


SHUFFLED = {"control": True}
CASES = [
    Case("Uniform random tree", True, _uniform(200)),
    Case("Uniform random tree", True, _uniform(700)),
    Case("Uniform random tree", True, _uniform(2000)),
    Case("Random recursive tree", True, _recursive(300)),
    Case("Random recursive tree", True, _recursive(1200)),
    Case("Preferential tree", True, _preferential(600)),
    Case("Binary tree", True, lambda _: nx.balanced_tree(2, 8)),
    Case("Square grid", False, lambda _: nx.grid_2d_graph(14, 14)),
    Case("Square grid", False, lambda _: nx.grid_2d_graph(26, 26)),
    Case("Long grid", False, lambda _: nx.grid_2d_graph(8, 45)),
    Case("Triangular lattice", False, lambda _: nx.triangular_lattice_graph(16, 28)),
    Case("Hexagonal lattice", False, lambda _: nx.hexagonal_lattice_graph(11, 11)),
    Case("Torus", False, lambda _: nx.grid_2d_graph(15, 15, periodic=True)),
    Case("Path", False, lambda _: nx.path_graph(150)),
    Case("Uniform tree, shuffled distances", False, _uniform(400), SHUFFLED),
    Case("Preferential tree, shuffled distances", False, _preferential(300), SHUFFLED),
    Case("Recursive tree, shuffled depths", False, _recursive(400), SHUFFLED | {"task": "nr"}),
    Case("Uniform tree, noise as targets", False, _uniform(300), {"task": "nr"}, True),
    Case(
        "Binary tree, shuffled classes",
        False,
        lambda _: nx.balanced_tree(2, 7),
        SHUFFLED | {"task": "nc", "classes": "depth"},
    ),
    Case(
        "Random graph, links",
        False,
        lambda seed: nx.gnm_random_graph(300, 1200, seed=seed),
        {"task": "lp"},
    ),
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=VERDICT_SECONDS)
    parser.add_argument("--only", type=int, nargs="*", default=range(len(CASES)), help="From 0.")
    options = parser.parse_args()
    print("| Case | Nodes | Should help | Verdict | dim | c | Gain over the twin | Needed | Time |")
    print("|---" * 9 + "|")
    for seed in options.only:
        case = CASES[seed]
        shape = nx.convert_node_labels_to_integers(case.shape(seed))
        targets = (
            np.random.default_rng(seed).normal(size=len(shape)) if case.noise_targets else None
        )
        graph = Graph.from_edges(case.name, list(shape.edges), names=list(shape), targets=targets)
        with tempfile.TemporaryDirectory() as folder:
            os.environ["HYPERLENS_CACHE"] = folder
            found = verdict(graph, RunSpec(**case.settings), seconds=options.seconds)
        evidence = " |" * 3
        if deciding := found.deciding:
            gain = deciding.gains["twin"]
            evidence = (
                f"{deciding.dim} | {deciding.curvature:g} | {gain.mean:.2g} ({gain.low:.2g} to "
                f"{gain.high:.2g}) | {deciding.minimum_effect:.2g}"
            )
        print(
            f"| {case.name} | {graph.nodes:,} | {'yes' if case.should_help else 'no'} "
            f"| {found.answer} | {evidence} | {found.seconds:.0f} s |",
            flush=True,
        )


if __name__ == "__main__":
    main()
