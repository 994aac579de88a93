"""Who is looking: work in the background goes on only while somebody is."""

import uuid

import streamlit as st


def viewer_id() -> str:
    return st.session_state.setdefault("viewer", uuid.uuid4().hex)
