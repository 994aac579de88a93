"""Tree against grid, and how dimension closes the gap."""

from dashboard.lessons.controls import control_row, stops, switch
from dashboard.lessons.lesson import Lesson, Screen
from dashboard.widgets.starting import start_engine
from engine.studies.lessons import DIMS, GRAPHS


def show(screen: Screen) -> None:
    with (row := control_row()):
        graph = switch(screen, "graph", {name: name.title() for name in GRAPHS}, "Graph")
        dim = int(stops(screen, "dim", "Dimension", DIMS, "Above 2, the disks are projections."))
    start_engine()
    from dashboard.lessons.training import Training
    from engine.figures.lessons import dimension

    training = Training(screen, row, shown=list(GRAPHS).index(graph))

    def runs() -> dimension.Runs:
        return {name: training.runs(place) for place, name in enumerate(GRAPHS)}

    training.show(lambda: dimension.exhibit(runs(), graph, dim, training.graph.nodes))
    training.explain(lambda: dimension.explanation(runs(), graph, dim))


LESSON = Lesson(
    f"Curved and flat space compete to hold a tree. From {DIMS[0]} dimensions to {DIMS[-1]}, what "
    "becomes of the gap between them?",
    {
        "widens": "It widens",
        "stays": "It stays much the same",
        "narrows": "It narrows",
        "turns": "The lead changes hands",
    },
    show,
    {"graph": "tree", "dim": str(DIMS[0])},
)
