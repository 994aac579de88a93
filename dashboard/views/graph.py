"""What is my graph like, and is hyperbolic space worth it?"""

import streamlit as st

from dashboard.widgets.census import ORDERS, show_census
from dashboard.widgets.choices import Choices
from dashboard.widgets.dataset import (
    dataset_control,
    graph_heading,
    load_chosen_graph,
    size_controls,
)
from dashboard.widgets.inspection import (
    await_profile,
    show_degrees_and_growth,
    show_facts,
    show_witness,
)
from dashboard.widgets.messages import as_text, refusals
from dashboard.widgets.starting import start_engine
from engine.studies import VERDICT_SECONDS

BUDGETS = {"1": "1 second", "10": "10 seconds", "60": "1 minute", "600": "10 minutes"}

DEFAULTS = {
    "graph": "karate",
    "seconds": "60",
    "k": "1",
    "task": "pdp",
    "verdict_seconds": str(VERDICT_SECONDS),
}

choices = Choices("graph", DEFAULTS)

with refusals(choices):
    seconds = choices.one_of("seconds", list(BUDGETS))
    k = int(choices.one_of("k", ORDERS))
    with st.sidebar:
        dataset_control(choices)
        size_controls(choices)
        st.selectbox(
            "Time budget for δ",
            format_func=BUDGETS.__getitem__,
            help="When it is spent, you get proven bounds in place of an exact value.",
            **choices.bind("seconds", seconds, among=BUDGETS),
        )
    graph_heading(choices)
    graph = load_chosen_graph(choices)

profile = await_profile(graph, float(seconds))
show_facts(profile)
st.subheader("Is hyperbolic space worth it?", anchor=False)
verdict_panel = st.container()
show_witness(profile)
show_degrees_and_growth(profile)
show_census(profile, choices, k)
st.caption(as_text(" ".join(graph.notes)))

with verdict_panel:
    start_engine()  # torch takes seconds, so it comes last.
    from dashboard.widgets.verdict import show_verdict

    show_verdict(graph, profile, choices)
