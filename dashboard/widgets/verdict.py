"""The verdict: the question's controls, its progress, and the answer with its evidence."""

import json
from dataclasses import replace
from functools import partial

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard.widgets.canvases import STILL
from dashboard.widgets.choices import Choices
from dashboard.widgets.jobs import (
    current_work,
    is_busy,
    keep_in_step,
    seat_at,
    show_problems,
    transport_buttons,
)
from dashboard.widgets.messages import as_text, show_error
from engine.errors import InputError
from engine.figures import verdict_evidence as evidence
from engine.graphs.graph import Graph
from engine.graphs.shape.profile import Profile
from engine.runs.store import Store
from engine.spec import RunSpec
from engine.studies.comparison import Comparison
from engine.studies.conclusion import Verdict
from engine.studies.inquiry import Inquiry
from engine.studies.verdict import target_alignment
from engine.tasks import TASKS

BUDGETS = {"30": "30 seconds", "120": "2 minutes", "600": "10 minutes", "3600": "1 hour"}
_LOOKS = {
    "helps": (st.success, ":material/check_circle:"),
    "does not help": (st.info, ":material/cancel:"),
    "cannot tell": (st.warning, ":material/help:"),
}


def show_verdict(graph: Graph, profile: Profile, choices: Choices) -> None:
    try:
        spec = RunSpec(task=choices["task"])
        seconds = choices.one_of("verdict_seconds", list(BUDGETS))
        row = _question(choices, spec, seconds)

        def inquire(store: Store) -> Inquiry:
            return Inquiry(graph, spec, seconds=float(seconds), store=store)

        asked = ("verdict", graph.digest, graph.name, spec, seconds)
        inquiry = current_work("graph", asked, inquire)
    except InputError as error:
        st.error(as_text(error))
        return
    busy, seat = is_busy(inquiry), seat_at(inquiry)
    with row:
        more = next((budget for budget in BUDGETS if int(budget) > int(seconds)), seconds)
        if seat and seat.state == "ready":
            st.button(
                "Get the verdict",
                type="primary",
                help="Train a hyperbolic model, its flat twin, an MLP and a shuffled control.",
                on_click=partial(_ask, choices, seconds),
            )
        elif not inquiry.ended:
            transport_buttons(inquiry, unit="verdict")
        elif inquiry.verdict.unfinished:
            help_text = f"Go on from the finished runs, for {BUDGETS[more]} at most."
            st.button("Go on", help=help_text, on_click=partial(_ask, choices, more))
    show_problems(inquiry)
    show_error(inquiry.error)
    aligned = target_alignment(graph, spec)
    if inquiry.ended:
        # Another viewer may have asked first, under their own name for the same graph.
        _show_answer(replace(inquiry.verdict, graph=graph).after(profile, aligned), choices)
    elif seat and seat.state != "ready":
        keep_in_step(inquiry, partial(_show_progress, inquiry), busy=busy, every=1)
    if aligned:
        st.markdown(f"**Does the {TASKS[spec.task].target_of(graph)} follow the graph?**")
        _table(evidence.alignment_rows(aligned))
        st.caption(evidence.ALIGNMENT_READING)


def _ask(choices: Choices, seconds: str) -> None:
    choices.change(verdict_seconds=seconds)
    st.session_state["restart"] = "missing"


def _question(choices: Choices, spec: RunSpec, seconds: str) -> DeltaGenerator:
    row = st.container(horizontal=True, vertical_alignment="bottom")
    row.selectbox(
        "For the task",
        format_func=lambda name: TASKS[name].title,
        help=TASKS[spec.task].description,
        width=240,
        **choices.bind("task", spec.task, among=TASKS),
    )
    row.selectbox(
        "Train for at most",
        format_func=BUDGETS.__getitem__,
        help="Dimension 2 comes first, and 16 if time is left.",
        width=180,
        **choices.bind("verdict_seconds", seconds, among=BUDGETS),
    )
    return row


def _show_progress(inquiry: Inquiry) -> None:
    spent, found = inquiry.seconds_spent, inquiry.verdict
    text = f"{inquiry.stage}… {spent:.0f} s of {inquiry.seconds:g} s at most"
    st.progress(min(spent / inquiry.seconds, 1.0), text)
    if found.comparisons:
        st.markdown(f":gray[So far:] {as_text(found.sentence)}")


def _show_answer(found: Verdict, choices: Choices) -> None:
    box, icon = _LOOKS[found.answer]
    box(as_text(found.sentence), icon=icon)
    if found.deciding:
        titles = {c.dim: f"Dimension {c.dim}: {c.answer}" for c in found.comparisons}
        tabs = st.tabs(list(titles.values()), default=titles[found.deciding.dim])
        for tab, comparison in zip(tabs, found.comparisons, strict=True):
            with tab:
                _show_evidence(found, comparison, choices)
    st.caption(as_text(" ".join(found.notes)))
    st.download_button(
        "Evidence as JSON",
        lambda: json.dumps(found.summary(), indent=2),
        "verdict.json",
        help="Every score of every seed, and the ids of the runs.",
        icon=":material/download:",
        on_click="ignore",
    )


def _show_evidence(found: Verdict, comparison: Comparison, choices: Choices) -> None:
    if comparison is not found.deciding:
        st.markdown(as_text(found.sentence_on(comparison)))
    st.plotly_chart(evidence.gain_figure(comparison), key=f"gain-{comparison.dim}", config=STILL)
    _table(evidence.comparison_rows(comparison))
    st.caption(evidence.tries_sentence(comparison))
    settings = comparison.spec.model_dump(exclude_unset=True)
    st.page_link(
        "views/train.py",
        label="Watch this model train beside its twin",
        icon=":material/play_arrow:",
        query_params={"graph": choices["graph"]} | {k: str(v) for k, v in settings.items()},
    )


def _table(rows: evidence.Rows) -> None:
    table = pd.DataFrame(rows)
    st.table(table.set_index(table.columns[0]), border="horizontal")
