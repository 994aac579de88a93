"""Geometry-task alignment: one tree, with distances, depths, classes and shuffled targets."""

import streamlit as st

from dashboard.lessons.controls import control_row, switch
from dashboard.lessons.lesson import Lesson, Screen
from dashboard.widgets.starting import start_engine
from engine.studies.lessons import TARGETS


def show(screen: Screen) -> None:
    with (row := control_row()):
        titles = {name: target.title for name, target in TARGETS.items()}
        target = switch(screen, "target", titles, "What is predicted")
        st.space("stretch")
    start_engine()
    from dashboard.lessons.training import Training
    from engine.figures.lessons import alignment

    training = Training(screen, row)
    training.show(lambda: alignment.exhibit(training.runs(), target, training.graph.nodes))
    training.explain(lambda: alignment.explanation(training.runs(), target))


LESSON = Lesson(
    "One tree, four targets: distances, depths, each node's branch, and shuffled distances. "
    "With how many does curvature help?",
    {"none": "None", "one": "One", "two": "Two", "more": "Three or four"},
    show,
    {"target": "distances"},
)
