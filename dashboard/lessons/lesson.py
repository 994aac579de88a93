"""What a lesson is, and the screen that all lessons share.

On the left are the question, the student's prediction and, once revealed, the explanation. On the
right is the stage. A lesson is a file with a `LESSON`, and a line in `TITLES`:

    def show(screen: Screen) -> None:                 # draws on the stage
        depth = counter(screen, "depth", "Depth", 1, 6, "A line of help.")
        ...
        screen.explain("tree", "Two or three sentences.", formula=rf"n = {2**depth}")

    LESSON = Lesson("Which…?", {"tree": "The tree", "grid": "The grid"}, show, {"depth": "3"})

It must fit 1280 × 720: the stage is then about 800 × 620 pixels, and the left column has room for
some 120 characters of question and 400 of explanation. Controls go on the stage, since presenting
hides the sidebar. An `InputError` from `show` becomes a message. `controls.py` has the usual
controls, `canvas_stage.py` a stage that is dragged, and `training.py` one on which runs train.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from dashboard.widgets.choices import Choices
from engine.errors import InputError


@dataclass(frozen=True)
class Lesson:
    question: str
    """Markdown, as are the options."""
    options: dict[str, str]
    """Two to four short predictions, by their names in the URL."""
    show: Callable[["Screen"], None]
    defaults: dict[str, str] = field(default_factory=dict)
    """Of its choices. The names `lesson`, `guess` and `revealed` are taken."""


class Screen:
    """One lesson's left column, and its choices, which last until another lesson is opened."""

    def __init__(self, lesson: Lesson, choices: Choices) -> None:
        """Draws the question and the predictions on offer."""
        self.choices, self._options = choices, lesson.options
        self._guess = choices["guess"] and choices.one_of("guess", list(lesson.options))
        self._revealed = choices["revealed"] and choices.one_of("revealed", ["true"])
        st.container(key="lesson-question").markdown(lesson.question)
        with st.container(key="lesson-options", gap="xsmall"):
            for name in lesson.options:
                self._offer(name)
        self._outcome = st.empty()
        self._outcome.caption("Make a prediction while the answer is worked out.")

    def numbers(
        self, name: str, least: float, most: float, *, count: int | None = None, whole: bool = False
    ) -> list[Any]:
        """A choice that lists numbers with commas between them; ints if they must be `whole`."""
        text, kind = self.choices[name], int if whole else float
        try:
            values = [kind(part) for part in text.split(",")] if text else []
        except ValueError:
            values = [math.nan]
        if count in (None, len(values)) and all(least <= value <= most for value in values):
            return values
        noun = "whole number" if whole else "number"
        wanted = f"a {noun}" if count == 1 else f"{count or 'a list of'} {noun}s"
        raise InputError(f"{name} must be {wanted} from {least:g} to {most:g}, not {text!r:.60}.")

    def explain(self, answer: str, text: str, *, formula: str = "") -> None:
        """Call it once the result is known, and not from a fragment. It offers "Reveal".

        `answer` names the option that the result bears out. `text` is Markdown and `formula` is
        LaTeX, both with the result's numbers in them. A canvas shows its own formula instead.
        """
        right = self._options[answer]
        with self._outcome.container(key="lesson-result", gap="xsmall"):
            if not self._revealed:
                hint = "Now try it, then" if self._guess else "Predict, try it, then"
                with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
                    st.caption(hint, width="content")
                    st.button("Reveal", on_click=lambda: self.choices.change(revealed=True))
                return
            if self._guess == answer:
                st.markdown(":green[**✓ You were right.**]")
            elif self._guess:
                st.markdown(f":red[**✗ Not so.**] The answer: **{right}**")
            else:
                st.markdown(f"The answer: **{right}**")
            st.markdown(text)
            if formula:
                st.latex(formula)

    def _offer(self, name: str) -> None:
        """A new prediction hides the answer again. A presenter needs the others' room for it."""
        spare = self._revealed and name != self._guess
        st.container(key=f"backstage-{name}" if spare else None).button(
            self._options[name],
            key=f"guess-{name}",
            type="primary" if name == self._guess else "secondary",
            width="stretch",
            on_click=lambda: self.choices.change(guess=name, revealed=None),
        )
