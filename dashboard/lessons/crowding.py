"""Too much curvature: a linear head on ball coordinates, and then on the tangent space."""

from dashboard.lessons.controls import control_row, stops, switch
from dashboard.lessons.lesson import Lesson, Screen
from dashboard.widgets.starting import start_engine
from engine.studies.lessons import CURVATURES, HEADS


def show(screen: Screen) -> None:
    with (row := control_row()):
        head = switch(screen, "head", {name: f"{name.title()} head" for name in HEADS}, "Head")
        c = stops(screen, "c", "Curvature c", CURVATURES, "The rim is at a radius of 1/√c.")
    start_engine()
    from dashboard.lessons.training import Training
    from engine.figures.lessons import crowding

    training = Training(screen, row)
    training.show(lambda: crowding.exhibit(training.runs(), head, c, training.graph.depths))
    training.explain(lambda: crowding.explanation(training.runs(), head, c))


LESSON = Lesson(
    "A linear head reads a node's depth from its place in the ball. What does its error do as the "
    "curvature grows?",
    {
        "falls": "It falls",
        "level": "It stays level",
        "rises": "It rises",
        "dips": "It falls, then rises",
    },
    show,
    {"head": HEADS[0], "c": "0.001"},
)
