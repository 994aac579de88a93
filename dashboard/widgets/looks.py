"""How a page's disks are shown: chosen in the browser, and kept in the URL."""

from typing import Any

import streamlit as st

from dashboard.widgets.choices import LOOKS, Choices


def chosen_look(choices: Choices) -> dict[str, str]:
    """As look.js takes it."""
    return {name: choices[name] and choices.one_of(name, LOOKS[name]) for name in LOOKS}


def keep_look(choices: Choices, key: str) -> dict[str, Any]:
    """Arguments for the component with this key, which tells of each change as `look`."""

    def keep() -> None:
        look = st.session_state[key].get("look") or {}
        choices.change(**{name: look[name] or None for name in LOOKS if name in look})

    return {"key": key, "on_look_change": keep}
