"""Asking before anything is deleted."""

from collections.abc import Callable

import streamlit as st

from dashboard.widgets.messages import as_text
from engine.errors import InputError


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'s' * (count != 1)}"


@st.dialog("Delete for good?")
def confirm_deletion(what: str, delete: Callable[[], None]) -> None:
    st.markdown(as_text(f"This removes {what} from the store, and cannot be undone."))
    with st.container(horizontal=True):
        sure = st.button("Delete", type="primary", help="Remove it now.")
        if st.button("Keep", help="Delete nothing."):
            st.rerun()
    if sure:
        try:
            delete()
        except InputError as error:
            st.error(as_text(error))
        except OSError as error:
            st.error(as_text(f"The store cannot be changed ({error.strerror})."))
        else:
            st.rerun()
