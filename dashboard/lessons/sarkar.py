"""Sarkar's construction, its distortion, and where floating point gives out."""

from functools import cache
from typing import Any

import numpy as np

from dashboard.lessons.canvas_stage import CanvasStage
from dashboard.lessons.lesson import Lesson, Screen
from engine.analysis.sarkar import PRECISIONS, sarkar
from engine.graphs.generators import tree

BRANCHING = [3, 2, 2, 2, 2]
SHORTEST, LONGEST, STEP = 0.3, 9.0, 0.05


@cache
def facts() -> dict[str, Any]:
    """For every stop of the slider, so that the browser never waits during a drag."""
    lengths = np.arange(SHORTEST, LONGEST + STEP / 2, STEP).round(6)
    drawings = sarkar(tree("tree", BRANCHING), lengths)
    rounded = {name: drawings.distortions(name) for name in PRECISIONS}
    ends = {name: found.index(None) for name, found in rounded.items() if None in found}
    return {
        "lengths": lengths.tolist(),
        "edges": drawings.tree.edges.tolist(),
        "radii": drawings.radii.round(3).tolist(),
        "angles": drawings.angles.round(3).tolist(),
        "distortions": {"exact": drawings.distortions()} | rounded,
        "ends": ends,
        "limits": {name: drawings.radii[end].max().round(3) for name, end in ends.items()},
    }


def show(screen: Screen) -> None:
    stage = CanvasStage(screen, "sarkar")
    stage.slider("edge", SHORTEST, LONGEST, STEP)
    stage.option("view", ["disk", "radii"])
    found = facts()
    stage.show(**found)

    exact = found["distortions"]["exact"]
    failures = " and ".join(
        f"at *τ*&nbsp;=&nbsp;{found['lengths'][end]:g} in {name}"
        for name, end in found["ends"].items()
    )
    screen.explain(
        "rises" if exact[-1] > exact[0] else "breaks" if "float64" in found["ends"] else "falls",
        "A path cuts each corner by a bounded amount, which longer edges dwarf: at "
        f"*τ*&nbsp;=&nbsp;{LONGEST:g} the exact distortion is {exact[-1]:.3f}. "
        f"But each step out costs digits, and a leaf is rounded onto the rim {failures}.",
    )


LESSON = Lesson(
    "Sarkar draws a tree with even angles and edges of length *τ*, here in float64. "
    "As *τ* grows, what does distortion do?",
    {"falls": "It falls for ever", "breaks": "It falls, until digits run out", "rises": "It rises"},
    show,
    {"edge": "1", "view": "disk"},
)
