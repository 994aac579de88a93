"""Four nodes and their three sums, and what added edges do to δ."""

from functools import cache, lru_cache
from typing import Any

import streamlit as st

from dashboard.lessons.canvas_stage import CanvasStage
from dashboard.lessons.lesson import Lesson, Screen
from engine.errors import InputError
from engine.graphs.generators import tree
from engine.graphs.graph import Graph
from engine.graphs.shape.shortcuts import FILLS, with_shortcuts

TREE = tree("tree", [3, 2, 2])
EDGES = TREE.edges.tolist()
LETTERS = "ABCD"
_KEPT = 32
"""Students' graphs whose results are remembered."""


def show(screen: Screen) -> None:
    stage = CanvasStage(screen, "delta")
    four = stage.numbers("four", 0, TREE.nodes - 1, count=4, whole=True)
    ends = stage.numbers("edges", 0, TREE.nodes - 1, whole=True)
    if len(set(four)) < len(four):
        raise InputError("four must name four different nodes.")
    if len(ends) % 2:
        raise InputError("edges must name two nodes for each edge.")
    fill = stage.slider("fill", 0, FILLS, 1)
    graphs = _filled(tuple(ends))
    picture = {"depths": TREE.depths.tolist(), "edges": EDGES}

    if not _course.cache_info().currsize:  # δ's code is compiled first, so show the graph now.
        stage.show(**picture, graphs=[{"added": _added(graph)} for graph in graphs], measures={})
        _course()
        st.rerun()
    # Wherever one drag can lead, of the slider or of a letter, so that the browser never waits.
    states = [(other, *four) for other in range(FILLS + 1)] + [
        (fill, *four[:place], node, *four[place + 1 :])
        for place in range(4)
        for node in set(range(TREE.nodes)) - set(four)
    ]
    measures = {",".join(map(str, state)): _sums(graphs[state[0]], state[1:]) for state in states}
    stage.show(**picture, graphs=list(map(_measured, graphs)), measures=measures)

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


@lru_cache(maxsize=_KEPT)
def _filled(ends: tuple[int, ...]) -> list[Graph]:
    """The tree and the student's edges, at each stop of the slider."""
    chosen = list(zip(ends[::2], ends[1::2], strict=True))
    return [with_shortcuts(TREE, chosen, fill) for fill in range(FILLS + 1)]


def _added(graph: Graph) -> list[list[int]]:
    return [edge for edge in graph.edges.tolist() if edge not in EDGES]


@cache
def _course() -> dict[int, float]:
    """δ by the number of random edges."""
    return {len(found["added"]): found["delta"] for found in map(_measured, _filled(()))}


@lru_cache(maxsize=_KEPT * FILLS)
def _measured(graph: Graph) -> dict[str, Any]:
    from engine.graphs.shape.delta import gromov_delta

    delta = gromov_delta(graph)
    worst = delta.witness and delta.witness.nodes
    return {"added": _added(graph), "delta": delta.lower, "worst": worst}


@lru_cache(maxsize=_KEPT * 100)
def _sums(graph: Graph, four: tuple[int, ...]) -> dict[str, Any]:
    from engine.graphs.shape.searches import Links
    from engine.graphs.shape.witness import PAIRINGS, Witness

    own = Witness.of(Links.of(graph), four)
    letters = [LETTERS[four.index(node)] for node in own.nodes]
    pairings = [
        {
            "names": ["".join(sorted(letters[i] + letters[j])) for i, j in pairs],
            "paths": [own.paths[pair].tolist() for pair in pairs],
            "sum": total,
        }
        for pairs, total in zip(PAIRINGS, own.sums, strict=True)
    ]
    return {"pairings": pairings, "own": own.delta}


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
