"""A directed graph's four kinds of neighbourhood."""

import streamlit as st

from dashboard.widgets.canvases import STILL
from dashboard.widgets.choices import Choices
from engine.figures import census_wording as wording
from engine.figures.census_charts import COLOURS, histogram_figure, shares_figure
from engine.graphs.graph import Graph
from engine.graphs.proximity import MAX_ORDER
from engine.graphs.shape.census import Census, Tally, take_census
from engine.graphs.shape.profile import Profile

ORDERS = [str(k) for k in range(1, MAX_ORDER + 1)]


@st.cache_resource(
    max_entries=16,
    hash_funcs={Graph: lambda graph: graph.digest},
    show_spinner="Counting neighbours…",
)
def _census(graph: Graph, k: int) -> Census:
    return take_census(graph, k)


def show_census(profile: Profile, choices: Choices, k: int) -> None:
    if profile.census is None:
        return
    st.subheader("Four kinds of neighbour", anchor=False)
    left, right = st.columns([3, 1], gap="large")
    left.markdown(wording.INTRODUCTION)
    bound = choices.bind("k", str(k))
    right.segmented_control(
        "Order k",
        ORDERS,
        required=True,
        help="Each kind follows walks of exactly k arcs.",
        default=bound.pop("value"),
        **bound,
    )
    census = profile.census if k == profile.census.k else _census(profile.graph, k)
    if not census.pairs:
        st.info(f"No walk in this graph has {k} steps, so no node has a neighbour of this order.")
        return
    if census is not profile.census and census.caveats:
        st.warning(" ".join(census.caveats))
    st.plotly_chart(shares_figure(census), key="shares", config=STILL)
    cards = [*st.columns(2, border=True), *st.columns(2, border=True)]
    for card, tally in zip(cards, census.tallies, strict=True):
        with card:
            _show_tally(census, tally)
    st.caption(wording.HISTOGRAM_READING)


def _show_tally(census: Census, tally: Tally) -> None:
    kind, k = tally.kind, census.k
    dot = f':color[●]{{foreground="{COLOURS[kind]}"}}'
    st.markdown(
        f"{dot} **{kind.capitalize()}** · {wording.share(census, tally)} · "
        f"{wording.pattern(kind, k)}  \n:gray[{wording.meaning(kind, k)}.]"
    )
    st.plotly_chart(histogram_figure(census, tally), key=kind, config=STILL)
    st.caption(f"{wording.pairs(tally)} pairs. Per node: {wording.spread(tally)}.")
