"""Results as text for a terminal."""

import sys

from rich.table import Table

from engine.analysis.metrics import METRICS, OF_THE_THEORY
from engine.cli.console import plain_console, table_of
from engine.figures import theory_wording as words
from engine.figures.sweep_wording import curve_rows, curve_summary
from engine.figures.wording import describe, number, task_remarks
from engine.graphs.graph import Graph
from engine.results import RunResult
from engine.runs.api import SweepResult
from engine.runs.theory import Theory
from engine.spec import RunSpec


def print_remarks(graph: Graph, spec: RunSpec) -> None:
    for remark in task_remarks(graph, spec):
        print(f"Note: {remark}", file=sys.stderr)


def print_run(result: RunResult) -> None:
    console = plain_console()
    source = "from the store" if result.cached else f"{result.train_seconds:.1f} s"
    console.print(f"{describe(result.spec)} on {result.graph_name}: {result.status}")
    console.print(
        f"{result.epochs} epochs, best at {result.kept_epoch}; {result.device}, {source}; "
        f"final c = {number(result.curvature)}; run {result.run_id}"
    )
    table = Table("Metric", "Validation", "Test", "Best constant", box=None)
    for name, test in result.test.items():
        constant = result.constant["test"].get(name)
        table.add_row(METRICS[name].label, number(result.val[name]), number(test), number(constant))
    console.print(table)
    if result.embedding:
        table = Table("Against the graph", "", box=None)
        for name, value in result.embedding.items():
            table.add_row(METRICS[name].label, number(value))
        table.add_row("Nodes at the radius limit", f"{result.final.share_at_limit:.1%}")
        console.print(table)
    if result.advice:
        console.print(result.advice)


def print_theory(graph: Graph, theory: Theory) -> None:
    console, table = plain_console(), Table("Theory", "Worst pair", "Robust", box=None)
    for name in OF_THE_THEORY:
        if name in theory.scores:
            table.add_row(METRICS[name].label, *words.figure_texts(theory, name))
    console.print(table)
    for name in theory.worst:
        console.print(f"{words.WORST_PAIRS[name]}: {words.describe_pair(graph, theory, name)}")
    notes = [words.ROBUST_MEANING, *[words.RHO_MEANING] * ("rho" in theory.scores)]
    console.print(" ".join(words.theory_remarks(theory) + notes))


def print_sweep(result: SweepResult) -> None:
    curve, console = result.curve(), plain_console()
    console.print(table_of(curve_rows(curve)))
    console.print(curve_summary(curve))
