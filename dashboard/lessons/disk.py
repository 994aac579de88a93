"""Geodesics, circles, a triangle and a tiling in the Poincaré disk."""

from dashboard.lessons.canvas_stage import CanvasStage
from dashboard.lessons.lesson import Lesson, Screen

CORNERS = {"A": "-0.3,-0.15", "B": "0.32,-0.2", "C": "0.05,0.36"}
LAYERS = {"lines": "true", "circles": "false", "tiles": "false"}


def show(screen: Screen) -> None:
    stage = CanvasStage(screen, "disk")
    stage.slider("c", 0, 1, 0.01)
    for corner in CORNERS:
        stage.point(corner)
    for layer in LAYERS:
        stage.switch(layer)
    stage.show()
    screen.explain(
        "zero",
        "The rim is infinitely far away, so equal things look smaller near it, and shortest paths "
        "bow inwards. Angles are drawn true. Their sum falls short of 180° by *c* times the area, "
        "so no triangle's area reaches π/*c*. Lower *c*, and the flat rules return.",
    )


LESSON = Lesson(
    "A triangle's sides are geodesics: shortest paths. As its corners move out to the rim, what "
    "does the sum of its angles do?",
    {"same": "It stays near 180°", "half": "It falls towards 90°", "zero": "It falls towards 0°"},
    show,
    {"c": "1"} | CORNERS | LAYERS,
)
