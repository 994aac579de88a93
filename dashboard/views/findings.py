"""Do the papers hold?"""

import streamlit as st

from dashboard.widgets.choices import Choices
from dashboard.widgets.findings import show_overview, show_results
from dashboard.widgets.jobs import current_work, is_busy
from dashboard.widgets.messages import refusals
from dashboard.widgets.study_controls import (
    has_begun,
    scope_controls,
    show_status,
    shown_scores,
    study_buttons,
)
from engine.studies.findings.catalogue import STUDIES, find_study
from engine.studies.findings.replication import Replication

OVERVIEW = "all"

choices = Choices("findings", {"study": OVERVIEW, "device": "auto"})


def open_study(key: str) -> None:
    choices.start_over(study=key)


with refusals(choices):
    study = None if choices["study"] == OVERVIEW else find_study(choices["study"])
    st.sidebar.radio(
        "Study",
        format_func=lambda key: STUDIES[key].title if key in STUDIES else "**Every claim**",
        help="Each study repeats some of a paper's tables and figures, and tests its claims.",
        **choices.bind("study", choices["study"], open_study, among=[OVERVIEW, *STUDIES]),
    )
    if study is None:
        show_overview(open_study)
        st.stop()
    st.markdown(f"**{study.title}** · {study.question} :gray[{study.source}.]")
    controls = st.container(horizontal=True, vertical_alignment="center", key="backstage-study")
    with controls:
        scope, device = scope_controls(choices, study), choices["device"]
    with st.spinner("Looking in the store…"):
        work = current_work(
            "findings",
            ("study", study.key, scope.size, scope.seed_count, device),
            lambda store: Replication(scope, device=device, store=store),
        )
    busy = is_busy(work)
    with controls:
        study_buttons(choices, work)
        st.space("stretch")
        scores, is_recorded = shown_scores(choices, work, busy=busy)

show_status(work, busy=busy)
tried = is_recorded or (has_begun(work) and not busy)
show_results(study, scores, work.store, is_recorded=is_recorded, downloads_tried=tried)
