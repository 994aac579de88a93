"""What did I do?"""

import streamlit as st

from dashboard.widgets.choices import Choices
from dashboard.widgets.disk_use import show_disk_use
from dashboard.widgets.messages import as_text, refusals
from dashboard.widgets.ownership import viewer_rights
from dashboard.widgets.run_list import chosen_runs, filtered_runs
from dashboard.widgets.scoring import show_scoring
from dashboard.widgets.stored_runs import show_chosen
from engine.runs.browsing import visible_runs

VIEWS = {"runs": "Stored runs", "disk": "Disk use", "score": "Score an embedding"}

choices = Choices("runs", {"view": "runs", "graph": "karate", "c": "1"})
rights = viewer_rights()

with refusals(choices):
    view = choices.one_of("view", list(VIEWS))
    st.sidebar.radio(
        "Show",
        format_func=VIEWS.__getitem__,
        help="Your runs, the room that they take, or coordinates that were trained elsewhere.",
        **choices.bind("view", view, among=VIEWS),
    )
    if view == "score":
        show_scoring(choices)
        st.stop()

    listing = visible_runs(rights)
    with st.container():
        for problem in listing.problems[:5]:
            st.warning(as_text(problem))
    if view == "disk":
        show_disk_use(rights, listing.items)
    elif not listing.items:
        st.info("Every run that ends is kept, and listed here to replay, compare and download.")
        st.page_link("views/train.py", label="Train a first one", icon=":material/play_arrow:")
    else:
        with st.container(key="backstage-list"):
            chosen = chosen_runs(choices, filtered_runs(choices, listing.items))
        if chosen:
            show_chosen(choices, rights, chosen, listing.items)
