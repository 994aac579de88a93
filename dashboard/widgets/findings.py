"""A study's claims, tables and charts, and every study's claims at a glance."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard.widgets.canvases import STILL
from dashboard.widgets.messages import as_text
from engine.figures import findings_wording as wording
from engine.figures.findings_exhibits import exhibit_charts
from engine.figures.findings_files import study_files
from engine.figures.findings_tables import Entry, TextTable, text_table
from engine.runs.store import Store
from engine.studies.findings.catalogue import STUDIES, recorded
from engine.studies.findings.claims import Judgement
from engine.studies.findings.scores import StudyScores
from engine.studies.findings.study import Exhibit, Study

_COLOURS = {
    "held": "green",
    "held where run": "green",
    "did not hold": "red",
    "undecided": "orange",
}
_FILES = {"csv": "Every run as CSV", "tex": "The tables as LaTeX", "json": "Everything as JSON"}


def show_overview(open_study: Callable[[str], None]) -> None:
    st.subheader("Do the papers hold?", anchor=False)
    st.markdown(
        "Each claim, as the recorded results have it. Grey is only indicative. "
        "Open a study to see its evidence, or to run it yourself."
    )
    for source in dict.fromkeys(study.source for study in STUDIES.values()):
        st.markdown(f"##### {source}")
        studies = [study for study in STUDIES.values() if study.source == source]
        for start in range(0, len(studies), 2):
            for card, study in zip(st.columns(2), studies[start : start + 2], strict=False):
                with card.container(border=True, height="stretch", gap="xsmall"):
                    _show_card(study, partial(open_study, study.key))


def _show_card(study: Study, on_click: Callable[[], None]) -> None:
    st.button(
        f"**{study.title}**", type="tertiary", icon=":material/arrow_forward:",
        icon_position="right", help=study.question, on_click=on_click,
    )  # fmt: skip
    lines = []
    for claim in study.claims:
        judged = ((scores, claim.judge(scores)) for scores in recorded(study.key).values())
        scores, judgement = next((pair for pair in judged if pair[1].outcome), (None, None))
        badge = _badge(study, scores, judgement) if scores and judgement else ":gray-badge[not run]"
        basis = wording.basis(study, scores, judgement) if scores and judgement else ""
        lines.append(f"{badge} {as_text(claim.text)}" + f" :gray[({basis})]" * bool(basis))
    st.markdown("  \n".join(lines))


def show_results(
    study: Study, scores: StudyScores, store: Store, *, is_recorded: bool, downloads_tried: bool
) -> None:
    if is_recorded:
        st.markdown(f":violet-badge[Recorded] :gray[Made by] `{scores.command}`")
    if scores.lacking and downloads_tried:
        st.caption(as_text(" ".join(wording.lack_notes(scores.lacking))))
    stage, claims = st.columns([3, 2], gap="medium")
    with claims:
        for claim in study.claims:
            _show_claim(study, scores, claim.judge(scores))
    titles = [wording.exhibit_title(exhibit) for exhibit in study.exhibits]
    tabs = stage.tabs(titles, key="details", on_change="rerun", bind="query-params")
    for tab, exhibit in zip(tabs, study.exhibits, strict=True):
        if tab.open:
            _show_exhibit(tab, study, scores, exhibit, store)
    st.caption(as_text(" ".join(wording.size_notes(study, scores))))
    with st.container(horizontal=True):
        for kind, make in study_files(study, scores).items():
            st.download_button(
                _FILES[kind], make, f"{study.key}-{scores.size}.{kind}", on_click="ignore",
                type="tertiary", icon=":material/download:", disabled=not scores.cells,
            )  # fmt: skip
    if not is_recorded:
        st.code(scores.command, language="sh")


def _badge(study: Study, scores: StudyScores, judgement: Judgement) -> str:
    word = wording.outcome_word(study, scores, judgement)
    return f":{_COLOURS.get(word, 'gray')}-badge[{word}]"


def _show_claim(study: Study, scores: StudyScores, judgement: Judgement) -> None:
    claim = judgement.claim
    line = as_text(wording.outcome_line(study, scores, judgement))
    each = (wording.evidence_sentence(scores, claim, e) for e in judgement.evidence)
    st.markdown(
        f"{_badge(study, scores, judgement)} **{as_text(claim.text)}**"
        + f"  \n:small[{line}]" * bool(judgement.evidence),
        help="\n\n".join(map(as_text, each)) if len(judgement.evidence) > 1 else None,
    )


def _show_exhibit(
    stage: DeltaGenerator, study: Study, scores: StudyScores, exhibit: Exhibit, store: Store
) -> None:
    """Its charts go on the stage, and a table that has a chart goes under the whole page."""
    charts = exhibit_charts(study, scores, exhibit, store)
    for column, (title, chart) in zip(
        stage.columns(len(charts) or 1), charts.items(), strict=False
    ):
        if title:
            column.caption(as_text(title))
        column.plotly_chart(chart, key=f"chart-{title}", config=STILL)
    table = text_table(study, scores, exhibit)
    if table.rows:
        with st.container() if charts else stage:
            _show_table(table)
    elif not charts:
        stage.info("This is drawn from runs that your store lacks. Start the study to see it.")


def _show_table(table: TextTable) -> None:
    cells: Any = {as_text(name): list(map(_cell, row)) for name, row in table.rows.items()}
    heads = list(map(as_text, table.heads))
    st.table(pd.DataFrame.from_dict(cells, "index", columns=heads), border="horizontal")
    if any(entry.paper for row in table.rows.values() for entry in row):
        st.caption("The paper's figures are grey. Bold is our best on validation data.")


def _cell(entry: Entry) -> str:
    ours, paper = (
        as_text(text).replace(" ", "\u00a0") for text in (entry.ours or "–", entry.paper)
    )
    return (f"**{ours}**" if entry.best else ours) + f"  \n:gray[{paper}]" * bool(paper)
