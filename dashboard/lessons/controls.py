"""The controls that the lessons on networks share. Each shows a choice, and gives its value."""

from collections.abc import Mapping, Sequence
from typing import Literal

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard.lessons.lesson import Screen


def control_row(gap: Literal["xsmall", "small"] = "small") -> DeltaGenerator:
    return st.container(horizontal=True, vertical_alignment="center", gap=gap)


def switch(screen: Screen, name: str, titles: Mapping[str, str], help_text: str) -> str:
    """One button for each value."""
    value = screen.choices.one_of(name, list(titles))
    bound = screen.choices.bind(name, value)
    bound["default"] = bound.pop("value")
    st.segmented_control(
        help_text, list(titles), format_func=titles.__getitem__, required=True,
        label_visibility="collapsed", **bound,
    )  # fmt: skip
    return value


def stops(screen: Screen, name: str, label: str, values: Sequence[float], help_text: str) -> float:
    """A slider that stops at each of the values."""
    written = [f"{value:g}" for value in values]
    value = screen.choices.one_of(name, written)
    st.select_slider(label, written, help=help_text, **screen.choices.bind(name, value))
    return values[written.index(value)]


def counter(screen: Screen, name: str, label: str, least: int, most: int, help_text: str) -> int:
    """A slider over whole numbers."""
    (value,) = screen.numbers(name, least, most, count=1, whole=True)
    st.slider(label, least, most, help=help_text, **screen.choices.bind(name, value))
    return value
