"""Four nodes and their three sums, and what added edges do to δ."""

from functools import cache
from typing import Any

import streamlit as st

from dashboard.lessons.canvas_stage import CanvasStage
from dashboard.lessons.lesson import Lesson, Screen
from engine.errors import InputError
from engine.graphs.generators import tree
from engine.graphs.graph import Graph
from engine.graphs.shape.shortcuts import FILLS, with_shortcuts

TREE = tree("tree", [3, 2, 2])
LETTERS = "ABCD"


def show(screen: Screen) -> None:
    stage = CanvasStage(screen, "delta")
    four = stage.numbers("four", 0, TREE.nodes - 1, count=4, whole=True)
    ends = stage.numbers("edges", 0, TREE.nodes - 1, whole=True)
    if len(set(four)) < len(four):
        raise InputError("four must name four different nodes.")
    if len(ends) % 2:
        raise InputError("edges must name two nodes for each edge.")
    chosen = zip(ends[::2], ends[1::2], strict=True)
    graph = with_shortcuts(TREE, chosen, stage.slider("fill", 0, FILLS, 1))
    edges = TREE.edges.tolist()
    added = [edge for edge in graph.edges.tolist() if edge not in edges]
    picture = {"depths": TREE.depths.tolist(), "edges": edges, "added": added}

    if not _course.cache_info().currsize:  # δ's code is compiled first, so show the graph now.
        stage.show(**picture)
        _course()
        st.rerun()
    stage.show(**picture, **_measures(graph, four))

    course = _course()
    peak = max(course, key=course.__getitem__)
    last = max(course)
    screen.explain(
        "stays" if not course[peak] else "returns" if not course[last] else "rises",
        "In a tree the two largest sums always tie. A long cycle breaks the tie: after "
        f"{peak} random edges, δ is {course[peak]:g}. More edges cut the cycles short, and with "
        f"all {last} it is {course[last]:g}. So a small δ can mean tree-like, or just small: "
        "read it beside the diameter.",
    )


@cache
def _course() -> dict[int, float]:
    """δ by the number of random edges, at each stop of the slider."""
    from engine.graphs.shape.delta import gromov_delta

    graphs = [with_shortcuts(TREE, fill=fill) for fill in range(FILLS + 1)]
    return {len(graph.edges) - len(TREE.edges): gromov_delta(graph).lower for graph in graphs}


def _measures(graph: Graph, four: list[int]) -> dict[str, Any]:
    from engine.graphs.shape.delta import gromov_delta
    from engine.graphs.shape.searches import Links
    from engine.graphs.shape.witness import PAIRINGS, Witness

    own, delta = Witness.of(Links.of(graph), four), gromov_delta(graph)
    letters = [LETTERS[four.index(node)] for node in own.nodes]
    pairings = [
        {
            "names": ["".join(sorted(letters[i] + letters[j])) for i, j in pairs],
            "paths": [own.paths[pair].tolist() for pair in pairs],
            "sum": total,
        }
        for pairs, total in zip(PAIRINGS, own.sums, strict=True)
    ]
    worst = delta.witness and delta.witness.nodes
    return {"pairings": pairings, "own": own.delta, "delta": delta.lower, "worst": worst}


LESSON = Lesson(
    "Gromov's δ is 0 for a tree. Add edges until every node is joined to every other. "
    "What does δ do?",
    {
        "rises": "It rises and stays up",
        "returns": "It rises, then returns to 0",
        "stays": "It stays 0",
    },
    show,
    {"four": "10,13,16,20", "edges": "", "fill": "0"},
)
