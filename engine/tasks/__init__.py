"""Tasks: each owns its split, head, loss and metrics. A new one is a file and an entry here."""

from engine.tasks.distances import DistancePrediction
from engine.tasks.links import LinkPrediction
from engine.tasks.node_classes import NodeClassification
from engine.tasks.regression import NodeRegression
from engine.tasks.signs import SignPrediction
from engine.tasks.task import Task

TASKS: dict[str, type[Task]] = {
    "pdp": DistancePrediction,
    "nr": NodeRegression,
    "lp": LinkPrediction,
    "nc": NodeClassification,
    "sp": SignPrediction,
}
