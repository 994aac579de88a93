"""Who is looking: a tab's connection, and the browser that it belongs to."""

import re
import secrets

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

COOKIE = "hyperlens_viewer"
_COOKIE_SECONDS = 365 * 24 * 3600
_SET_COOKIE = """
<style>.stElementContainer:has(.viewer-cookie) {{display: none}}</style>
<span class="viewer-cookie"></span>
<script>
document.cookie = "{name}={secret}; max-age={seconds}; path=/; samesite=lax"
  + (location.protocol === "https:" ? "; secure" : "");
</script>
"""


def viewer_id() -> str:
    """This tab, until it is reloaded."""
    context = get_script_run_ctx()
    return context.session_id if context else ""


def is_connected(viewer: str) -> bool:
    """Unlike a page's timers, this holds for a tab in the background. Any thread may ask."""
    return not runtime.exists() or runtime.get_instance().is_active_session(viewer)


def browser_secret() -> str:
    """This browser, for good. Adds an unseen element to the page, which sets or renews a cookie."""
    if "secret" not in st.session_state:
        sent = str(st.context.cookies.get(COOKIE))
        st.session_state["secret"] = (
            sent if re.fullmatch(r"[0-9a-f]{64}", sent) else secrets.token_hex(32)
        )
    secret = st.session_state["secret"]
    script = _SET_COOKIE.format(name=COOKIE, secret=secret, seconds=_COOKIE_SECONDS)
    st.html(script, unsafe_allow_javascript=True)
    return secret
