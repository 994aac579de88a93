"""The hyperboloid and the disk, the exp and log maps, and Möbius addition."""

from dashboard.lessons.canvas_stage import CanvasStage
from dashboard.lessons.lesson import Lesson, Screen

POINTS = {"a": "0.54,-0.14", "b": "-0.12,0.54"}


def show(screen: Screen) -> None:
    stage = CanvasStage(screen, "models")
    stage.option("step", ["project", "maps", "add"])
    stage.slider("flatten", 0, 1, 0.01)
    stage.numbers("angles", -360, 360, count=2)
    for point in POINTS:
        stage.point(point)
    stage.show()
    screen.explain(
        "turned",
        "Disk and hyperboloid are two maps of one space, and agree on every distance. In that "
        "space parallelograms do not close: the two sums differ by a turn about the centre, "
        "unless *a* and *b* are in line with it. So networks use log to reach flat arrows, "
        "add those, and return by exp.",
    )


LESSON = Lesson(
    "Möbius addition *a* ⊕ *b* takes step *a* from the centre, then step *b*. "
    "Where does *b* ⊕ *a* end?",
    {
        "same": "At the same point",
        "turned": "Elsewhere, but as far out",
        "further": "Nearer or further out",
    },
    show,
    {"step": "project", "flatten": "0", "angles": "0,16"} | POINTS,
)
