"""Why does any of this work?"""

from pathlib import Path

import streamlit as st

from dashboard import lessons
from dashboard.lessons.lesson import Screen
from dashboard.widgets.choices import Choices
from dashboard.widgets.messages import refusals

SLUGS = list(lessons.TITLES)
DEFAULTS = {"lesson": SLUGS[0]}

choices = Choices("learn", DEFAULTS)
with refusals(choices):
    slug = choices.one_of("lesson", SLUGS)
lesson, place = lessons.load(slug), SLUGS.index(slug)
choices = Choices("learn", DEFAULTS | lesson.defaults)


def open_lesson(slug: str) -> None:
    choices.start_over(lesson=slug)


def neighbour_button(label: str, icon: str, step: int) -> None:
    exists = 0 <= place + step < len(SLUGS)
    st.button(
        f":material/{icon}:",
        key=f"lesson-{label.lower()}",
        help=f"{label} lesson",
        disabled=not exists,
        on_click=lambda: open_lesson(SLUGS[place + step]),
    )


st.html(Path(lessons.__file__).with_name("lesson.css"))
left, right = st.columns([1, 2], gap="medium")
with left, st.container(key="lesson-list", horizontal=True, vertical_alignment="center"):
    neighbour_button("Previous", "chevron_left", -1)
    st.selectbox(
        "Lesson",
        format_func=lambda slug: f"{SLUGS.index(slug) + 1}. {lessons.TITLES[slug]}",
        label_visibility="collapsed",
        **choices.bind("lesson", slug, open_lesson, among=SLUGS),
    )
    neighbour_button("Next", "chevron_right", 1)

with left, st.container(key="lesson-text"), refusals(choices, lesson=slug):
    screen = Screen(lesson, choices)
with right, st.container(key="lesson-stage"), refusals(choices, lesson=slug):
    lesson.show(screen)
