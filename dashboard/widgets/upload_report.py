"""How an upload was read, the question that it raised, and the controls that change the reading."""

from functools import partial
from typing import Any

import streamlit as st

from dashboard.widgets.messages import as_text
from dashboard.widgets.ownership import viewer_rights
from dashboard.widgets.upload_draft import Draft, current_draft, drop_failed_draft
from dashboard.widgets.uploads import find_upload
from engine.graphs.readers.ambiguity import Ambiguous
from engine.graphs.readers.options import HELP
from engine.graphs.readers.reading import TOPICS, Offer

_LABELS = {"file_format": "Format", "directed": "Direction", "value_column": "Numeric target"}
_ANSWERS = {"directed": ("Undirected", "Directed"), "header": ("No header", "A header")}
_IN_A_ROW, _MOST_CHOICES, _MOST_FEATURES = 4, 2000, 30


def stop_at_problem(choice: str) -> None:
    """A file that gave no graph takes the page, with the ways to settle it."""
    draft = current_draft(choice)
    if not (draft and draft.problem):
        return
    st.markdown(f"**{as_text(draft.graph[1])}** · not read yet")
    asked = draft.problem.option if isinstance(draft.problem, Ambiguous) else None
    if isinstance(draft.problem, Ambiguous):
        st.info(as_text(draft.problem.reason))
        with st.container(width=360):
            _control(draft, draft.problem.option, Offer(draft.problem.choices, None))
    else:
        st.error(as_text(draft.problem))
    _controls(draft, without=asked)
    st.button("Discard the file", on_click=drop_failed_draft)
    st.stop()


def show_report(choice: str) -> None:
    upload, draft = find_upload(viewer_rights(), choice), current_draft(choice)
    with st.container(border=True, gap="xsmall", key="reading-report"):
        for line in upload.report:
            topic, _, text = line.partition(": ")
            topic, text = (topic, text) if topic in TOPICS else ("Note", line)
            with st.container(horizontal=True, wrap=False):
                st.markdown(f":{'orange' if topic == 'Check' else 'gray'}[{topic}]", width=80)
                st.text(text, width="stretch")
        if draft:
            _controls(draft)
        else:
            st.caption("To read it in another way, or to add a node table, upload the file again.")


def _controls(draft: Draft, without: str | None = None) -> None:
    offers = draft.reading.offers if draft.reading else {}
    shown = [o for o in HELP if o != without and o in offers and _is_a_choice(offers[o])]
    if not (shown or draft.nodes):
        return
    failed = draft.problem is not None
    with st.expander("Change how it is read", expanded=failed and without is None, key="overrides"):
        for start in range(0, len(shown), _IN_A_ROW):
            for option, column in zip(shown[start:], st.columns(_IN_A_ROW), strict=False):
                with column:
                    _control(draft, option, offers[option])
        with st.container(horizontal=True):
            if draft.options:
                st.button("Undo my changes", on_click=draft.start_over)
            if draft.nodes:
                st.button("Remove the node table", on_click=draft.join, args=(None,))


def _is_a_choice(offer: Offer) -> bool:
    return len(offer.choices) > (not isinstance(offer.chosen, list))


def _control(draft: Draft, option: str, offer: Offer) -> None:
    # A key for each value that the reader arrives at, so that the widget always shows that value.
    key = f"read-{option}-{hash((draft.graph[1], str(offer)))}"
    label = _LABELS.get(option) or option.replace("_", " ").capitalize()
    common: dict[str, Any] = {
        "key": key,
        "help": HELP[option].replace("*", r"\*"),
        "on_change": lambda: draft.change(option, st.session_state[key]),
    }
    if not isinstance(offer.chosen, list):
        choices = [c for n, c in enumerate(offer.choices) if n < _MOST_CHOICES or c == offer.chosen]
        index = choices.index(offer.chosen) if offer.chosen in choices else None
        st.selectbox(label, choices, index, partial(_answer, option), **common)
    elif len(offer.choices) <= _MOST_FEATURES:
        st.multiselect(label, offer.choices, offer.chosen, placeholder="None", **common)
    else:
        typed = draft.options.get(option, "")
        st.text_input(label, typed, placeholder=f"{len(offer.chosen):,} columns", **common)


def _answer(option: str, value: Any) -> str:
    return _ANSWERS[option][value] if option in _ANSWERS else value or "(none)"
