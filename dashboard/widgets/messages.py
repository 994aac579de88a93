"""Messages whose text may come from a URL or a file, and so must never be read as Markdown."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from dashboard.widgets.choices import Choices
from engine.errors import InputError


def as_text(message: object) -> str:
    # The zero-width spaces stop bare addresses and :emoji: codes, which no backslash can.
    unlinked = re.sub(r"(?<=[:@])(?=\S)|(?<=www)(?=\.)", "\u200b", str(message), flags=re.I)
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", unlinked)


@contextmanager
def refusals(choices: Choices) -> Iterator[None]:
    """Show bad input as a message, and go no further down the page."""
    try:
        yield
    except InputError as error:
        st.error(as_text(error))
        st.button("Back to the defaults", on_click=choices.start_over)
        st.stop()
