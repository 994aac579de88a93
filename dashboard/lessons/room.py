"""Circumference against radius, and a tree that runs out of room in the plane."""

from dashboard.lessons.canvas_stage import CanvasStage
from dashboard.lessons.lesson import Lesson, Screen
from engine.geometry.room import least_curvature, levels_that_fit

LEVELS = 6


def show(screen: Screen) -> None:
    stage = CanvasStage(screen, "room")
    stage.slider("r", 1, LEVELS, 0.01)
    c, b = stage.slider("c", 0, 2, 0.01), stage.slider("b", 2, 4, 1)
    stage.show(levels=LEVELS)

    flat = levels_that_fit(2, 0)
    here = levels_that_fit(b, c)
    screen.explain(
        "all" if flat is None else "few" if flat < 10 else "many",
        f"Only {flat} fit: nodes double at each step, but a flat circle grows by just 2π. "
        "A hyperbolic circle multiplies too, and keeps up with "
        f"{b} children from *c*&nbsp;=&nbsp;ln²{b}&nbsp;≈&nbsp;{least_curvature(b):.4f}. "
        f"At your *c*&nbsp;=&nbsp;{c:g}, **{_levels(here)}**.",
    )


def _levels(count: int | None) -> str:
    return "every level fits" if count is None else f"room ends after level {count:,}"


LESSON = Lesson(
    "A tree doubles at each level. Level *r* lies on a circle of radius *r*, and a node needs "
    "one unit of it. How many levels fit in the flat plane?",
    {"few": "Fewer than ten", "many": "Dozens", "all": "All: the plane is endless"},
    show,
    {"r": "2", "c": "0", "b": "2"},
)
