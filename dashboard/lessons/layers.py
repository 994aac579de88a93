"""Inside a layer: one node's transform, aggregate and activate steps, in HGCN and HyboNet."""

import streamlit as st

from dashboard.lessons.controls import control_row, switch
from dashboard.lessons.lesson import Lesson, Screen
from dashboard.widgets.starting import start_engine
from engine.studies.lessons import LAYERS

_NAMES = ("transform", "aggregate", "activate")
_STEPS = [(str(layer), name) for layer in range(1, LAYERS + 1) for name in _NAMES][:-1]
"""No activation follows the last layer."""
_FORMULA_REM = 4.5


def show(screen: Screen) -> None:
    with (row := control_row(gap="xsmall")):
        at = _step_controls(screen)
        st.space("stretch")
    start_engine()
    from dashboard.lessons.training import Training
    from engine.figures.lessons import layers
    from engine.figures.morph.disks import Exhibit, disk_of
    from engine.runs.layer_trace import trace_layers

    training = Training(screen, row)
    graph = training.graph
    (node,) = screen.numbers("node", 0, graph.nodes - 1, count=1, whole=True)
    traces = [trace_layers(graph, r.result) for r in training.runs() if r.result and training.done]

    def exhibit() -> Exhibit:
        runs = training.runs()
        if not traces:
            return Exhibit([disk_of(run, graph.nodes) | {"wholeRim": True} for run in runs])
        pairs = zip(runs, traces, strict=True)
        return Exhibit([layers.step_disk(run, trace, at, node) for run, trace in pairs])

    training.show(exhibit, picks=True, below=_FORMULA_REM)
    for column, run, trace in zip(st.columns(2), training.runs(), traces, strict=False):
        column.latex(layers.step_formula(run.spec, trace, at, node))
    training.explain(lambda: layers.explanation(traces[0], traces[1], int(_STEPS[at][0]), node))


def _step_controls(screen: Screen) -> int:
    choices = screen.choices
    if (choices["layer"], choices["step"]) == (str(LAYERS), "activate"):
        choices.change(step="aggregate")
    layer = switch(
        screen, "layer", {n: f"Layer {n}" if n == "1" else n for n, _ in _STEPS}, "Layer"
    )
    name = switch(screen, "step", {step: step.title() for n, step in _STEPS if n == layer}, "Step")
    at = _STEPS.index((layer, name))
    following = dict(zip(("layer", "step"), _STEPS[(at + 1) % len(_STEPS)], strict=True))
    st.button("Next", shortcut="Right", on_click=choices.change, kwargs=following)
    return at


LESSON = Lesson(
    "An HGCN layer takes three steps. Which would put a node elsewhere if the space were flat?",
    {"transform": "Transform", "aggregate": "Aggregate", "all": "All three", "none": "None"},
    show,
    {"layer": "1", "step": "transform", "node": "3"},
)
