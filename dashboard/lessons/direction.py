"""Direction: D-HYPR's four neighbourhoods, and gravity."""

import streamlit as st

from dashboard.lessons.controls import control_row, counter, switch
from dashboard.lessons.lesson import Lesson, Screen
from dashboard.widgets.starting import start_engine
from engine.studies.lessons import DECODERS


def show(screen: Screen) -> None:
    with (row := control_row(gap="xsmall")):
        family = switch(screen, "kind", {"diffusion": "Diffusion", "common": "Common"}, "Kind")
        way = switch(screen, "way", {"in": "In", "out": "Out"}, "Way")
        st.space("stretch")
        titles = dict(zip(DECODERS, ("Distance", "Gravity"), strict=True))
        decoder = switch(screen, "decoder", titles, "Decoder")
    left, right = st.columns(2)
    start_engine()
    from dashboard.lessons.training import Training
    from engine.figures.lessons import direction
    from engine.figures.morph.disks import Exhibit

    training = Training(screen, row)
    nodes, arcs = (
        training.graph.nodes,
        direction.arcs_of(training.graph, training.runs()[0].spec.seed),
    )
    with left:
        node = counter(screen, "node", "Node", 0, nodes - 1, "Or click one in a disk.")
    with right:
        about = "Arcs that the model was not shown."
        at = counter(screen, "arc", "Hidden arc", 1, len(arcs.hidden), about) - 1

    def runs() -> direction.Runs:
        return {run.spec.decoder: run for run in training.runs()}

    def exhibit() -> Exhibit:
        run = runs()[decoder]
        heard = direction.neighbourhood_disk(run, arcs.seen, f"{family}-{way}", node)
        return Exhibit([heard, direction.arc_disk(run, nodes, arcs.hidden[at])])

    training.show(exhibit, picks=True)
    training.explain(lambda: direction.explanation(runs(), arcs, at))


LESSON = Lesson(
    "D-HYPR hears four kinds of neighbour. If it scores an arc by distance alone, how often does "
    "it get the direction right?",
    {"less": "Less often than a coin", "half": "As often as a coin", "more": "Most of the time"},
    show,
    {"kind": "diffusion", "way": "in", "decoder": DECODERS[0], "node": "13", "arc": "1"},
)
