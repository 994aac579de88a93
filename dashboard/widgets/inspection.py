"""A graph's profile: waiting for it, and showing it."""

import time
from concurrent import futures

import streamlit as st

from dashboard.widgets.canvases import STILL
from dashboard.widgets.messages import as_text
from dashboard.widgets.viewer_id import viewer_id
from engine.figures import profile_wording as wording
from engine.figures.profile_charts import degree_figure, growth_figure
from engine.figures.witness import Sketch, sums_figure
from engine.graphs.graph import Graph
from engine.graphs.shape.inspector import Inspector
from engine.graphs.shape.profile import Profile

_WAIT_BEFORE_NOTICE = 0.4
"""Seconds. Most graphs are done by then, and their page never flickers."""


@st.cache_resource(show_spinner=False)
def _inspector() -> Inspector:
    return Inspector()


def await_profile(graph: Graph, seconds: float) -> Profile:
    """The profile if it is ready; else a notice, which reruns the page when it is."""
    viewer = viewer_id()
    future = _inspector().ask(viewer, graph, seconds).future
    if futures.wait([future], _WAIT_BEFORE_NOTICE).done:
        return future.result()

    @st.fragment(run_every=0.5)
    def notice() -> None:
        inspection = _inspector().ask(viewer, graph, seconds)
        if inspection.future.done():
            st.rerun()
        elapsed = time.monotonic() - inspection.began
        text = f"{inspection.stage}… {elapsed:.0f} s of a budget of {seconds:g} s"
        st.progress(min(elapsed / seconds, 1.0), text)

    notice()
    st.stop()


def show_facts(profile: Profile) -> None:
    with st.container(horizontal=True):
        for fact in wording.facts(profile):
            st.metric(fact.name, fact.value, help=fact.meaning, border=True)
    st.markdown(wording.reading(profile))
    if profile.graph.directed:
        st.markdown(wording.arc_summary(profile))
    if profile.caveats:
        st.warning(as_text(" ".join(profile.caveats)))


def show_witness(profile: Profile) -> None:
    st.subheader("The four nodes behind δ", anchor=False)
    st.markdown(wording.FOUR_POINT_RULE)
    witness = profile.delta.witness
    if witness is not None:
        sketch = Sketch(profile.graph, witness)
        for rank, column in enumerate(st.columns(len(wording.RANKS), border=True)):
            column.markdown(f"**{wording.RANKS[rank]}** · {wording.pairing_sum(witness, rank)}")
            column.plotly_chart(sketch.figure(rank), key=f"pairing-{rank}", config=STILL)
    left, right = st.columns([3, 2], gap="large", vertical_alignment="center")
    if witness is not None:
        left.plotly_chart(sums_figure(witness), key="sums", config=STILL)
    right.latex(wording.FORMULA)
    right.markdown(wording.conclusion(profile))


def show_degrees_and_growth(profile: Profile) -> None:
    left, right = st.columns(2, gap="large")
    left.subheader("Degrees", anchor=False)
    left.plotly_chart(degree_figure(profile), key="degrees", config={"displaylogo": False})
    left.caption(wording.degree_summary(profile))
    right.subheader("Ball growth", anchor=False)
    right.plotly_chart(growth_figure(profile), key="growth", config={"displaylogo": False})
    right.caption(wording.GROWTH_READING)
