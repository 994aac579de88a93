"""torch takes seconds to import, so a page draws what it can before it starts the engine."""

import gc
import sys

import streamlit as st


def start_engine() -> None:
    if "engine.runs.job" in sys.modules:
        return
    with st.spinner("Starting the engine…"):
        import engine.runs.job  # noqa: F401
    gc.freeze()  # Or each full collection would hold every page up to search torch's objects.
