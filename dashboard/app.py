"""Start with `streamlit run dashboard/app.py`, or `hyperlens ui`."""

from pathlib import Path

import streamlit as st

from dashboard.widgets.choices import note_visit
from dashboard.widgets.presentation import presentation_switch
from dashboard.widgets.starting import start_engine

ICON, LOGO = (str(Path(__file__).with_name(name)) for name in ("icon.svg", "logo.svg"))

st.set_page_config("Hyperlens", ICON, layout="wide")
st.logo(LOGO, size="large", icon_image=ICON)
# Streamlit's default margins would push the disks off a projector's screen.
st.html("<style>[data-testid=stMainBlockContainer] {padding: 3.9rem 2rem 2rem}</style>")
page = st.navigation(
    [
        st.Page("views/train.py", title="Train"),
        st.Page("views/sweep.py", title="Sweep"),
        st.Page("views/graph.py", title="Graph"),
        st.Page("views/findings.py", title="Findings"),
        st.Page("views/learn.py", title="Learn"),
        st.Page("views/runs.py", title="Runs"),
    ],
    position="top",
)
note_visit(page.title.lower())
presentation_switch()

if page.title not in ("Graph", "Learn"):  # These start it only when they need it.
    start_engine()

page.run()
