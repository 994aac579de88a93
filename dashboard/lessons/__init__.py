"""The lessons, in teaching order. `lesson.py` says how to write one."""

from importlib import import_module

from dashboard.lessons.lesson import Lesson

TITLES: dict[str, str] = {
    # The geometry, which needs no training.
    "room": "Room to grow",
    "disk": "The disk",
    "models": "One space, two models",
    "sarkar": "Trees fit",
    "delta": "How tree-like?",
    # The networks.
    "layers": "Inside a layer",
    "dimension": "Tree against grid",
    "alignment": "The task decides",
    "crowding": "Too much curvature",
    "direction": "Direction",
}
"""By slug, which is the lesson's name in the URL and the name of its file in this folder."""


def load(slug: str) -> Lesson:
    """A file is imported only when its lesson is opened, so none waits for another's libraries."""
    return import_module(f"{__name__}.{slug}").LESSON
