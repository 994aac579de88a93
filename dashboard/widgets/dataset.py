"""Choosing a graph from the catalogue, and loading it."""

from functools import partial

import streamlit as st

from dashboard.widgets.choices import Choices
from dashboard.widgets.messages import as_text
from engine.graphs.catalogue import CATALOGUE, format_name, load_named, parse_name
from engine.graphs.graph import Graph


def dataset_control(choices: Choices) -> None:
    key, _ = parse_name(choices["graph"])
    entry = CATALOGUE[key]
    st.selectbox(
        "Dataset",
        format_func=lambda name: CATALOGUE[name].title,
        help=f"{entry.description}\n\n{entry.credit}.",
        **choices.bind("graph", key, among=CATALOGUE),
    )


def size_controls(choices: Choices) -> None:
    key, values = parse_name(choices["graph"])

    def resize(index: int, value: int) -> None:
        choices.change(graph=format_name(key, (*values[:index], value, *values[index + 1 :])))

    for index, size in enumerate(CATALOGUE[key].sizes):
        st.number_input(
            size.name.capitalize(),
            size.least,
            size.most,
            help=f"The {size.name} of the generated graph.",
            **choices.bind(size.name, values[index], partial(resize, index)),
        )


def load_chosen_graph(choices: Choices) -> Graph:
    """The graph, with a bar in the page while its files download."""
    bar = st.empty()

    def show(text: str, fraction: float) -> None:
        bar.progress(fraction, as_text(text))

    try:
        with st.spinner("Loading the graph…"):
            return load_named(choices["graph"], show)
    finally:
        bar.empty()
