"""Messages whose text may come from a URL or a file, and so must never be read as Markdown."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from dashboard.widgets.choices import Choices
from engine.errors import InputError


def as_text(message: object) -> str:
    return " ".join(map(_literal, str(message).split()))


def _literal(word: str) -> str:
    # No backslash stops a bare address or an :emoji: code from being converted; a code span does.
    if re.search(r"[:@]\S|www\.", word, re.IGNORECASE):
        fence = "`" * (word.count("`") + 1)
        return f"{fence} {word} {fence}"
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", word)


def show_error(error: Exception | None) -> None:
    """Of work in the background. Bad input gets a message, and only a fault gets a traceback."""
    if isinstance(error, InputError):
        st.error(as_text(error))
    elif error:
        st.exception(error)


@contextmanager
def refusals(choices: Choices, **kept: str) -> Iterator[None]:
    """Show bad input as a message, and go no further down the page. `kept` outlasts a reset."""
    try:
        yield
    except InputError as error:
        st.error(as_text(error))
        st.button("Back to the defaults", on_click=choices.start_over, kwargs=kept)
        st.stop()
