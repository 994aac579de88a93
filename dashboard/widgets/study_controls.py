"""A study's size and seeds, its buttons and progress, and whose results are shown."""

from functools import partial
from typing import Any

import streamlit as st

from dashboard.widgets.choices import Choices
from dashboard.widgets.jobs import keep_in_step, seat_at, show_problems, transport_buttons
from dashboard.widgets.messages import as_text, show_error
from engine.figures.findings_wording import cost_sentence, progress_sentence
from engine.studies.findings.catalogue import recorded
from engine.studies.findings.cells import FULL_SEEDS, QUICK_SEEDS, Scope
from engine.studies.findings.replication import Replication
from engine.studies.findings.scores import StudyScores
from engine.studies.findings.study import Study

_SEEDS = [str(count) for count in (1, QUICK_SEEDS, 3, 5, FULL_SEEDS, 20)]
_SOURCES = {"recorded": "Recorded", "yours": "From your store"}


def scope_controls(choices: Choices, study: Study) -> Scope:
    """The size is by default that of the weightiest record."""
    usual = next(iter(recorded(study.key)), "quick")
    size: Any = choices.one_of("size", study.sizes) if choices["size"] else usual
    scope = Scope(study, size, int(choices.one_of("seeds", _SEEDS)) if choices["seeds"] else None)
    if study.trains:
        st.selectbox(
            "Size",
            format_func=study.size_title,
            label_visibility="collapsed",
            width=220,
            **choices.bind("size", size, partial(_resize, choices), among=study.sizes),
        )
        st.selectbox(
            "Seeds",
            format_func=lambda count: f"{count} seed{'s' * (count != '1')}",
            label_visibility="collapsed",
            width=125,
            **choices.bind("seeds", str(scope.seed_count), among=_SEEDS),
        )
    return scope


def study_buttons(choices: Choices, work: Replication) -> None:
    def start(size: str) -> None:
        if size != work.scope.size:
            _resize(choices, size)
        st.session_state["restart"] = "missing"

    if not work.ended or work.controls.stopped:
        transport_buttons(work, unit="study")
    elif work.error or work.lacking:
        about = "Go on from the finished runs."
        st.button("Try again", help=about, on_click=start, args=[work.scope.size])
    if work.scope.size != "quick" and not has_begun(work):
        about = "Train the quick size, which is only indicative. The full size judges."
        st.button("Try it in a minute", help=about, on_click=start, args=["quick"])


def shown_scores(choices: Choices, work: Replication, *, busy: bool) -> tuple[StudyScores, bool]:
    """And whether they are the recorded ones, which stand until the viewer has as many."""
    record, own = recorded(work.scope.study.key).get(work.scope.size), work.scores
    if record is None or busy:
        return own, False
    source = "yours" if has_begun(work) or len(own.cells) >= len(record.cells) else "recorded"
    if own.cells or has_begun(work):
        source = choices.one_of("show", list(_SOURCES)) if choices["show"] else source
        st.radio(
            "Results",
            format_func=_SOURCES.__getitem__,
            label_visibility="collapsed",
            horizontal=True,
            **choices.bind("show", source, among=_SOURCES),
        )
    return (record, True) if source == "recorded" else (own, False)


def show_status(work: Replication, *, busy: bool) -> None:
    def show_progress() -> None:
        st.progress(work.fraction_done, as_text(progress_sentence(work)))

    with st.container():
        show_problems(work)
        show_error(work.error)
        for problem in work.problems:
            st.warning(as_text(problem))
        if not has_begun(work):
            st.caption(as_text(cost_sentence(work)))
        elif busy or not work.ended:
            keep_in_step(work, show_progress, busy=busy, every=1)


def has_begun(work: Replication) -> bool:
    seat = seat_at(work)
    return work.ended or (seat is not None and seat.state != "ready")


def _resize(choices: Choices, size: str) -> None:
    choices.change(size=size, seeds=None, show=None)
