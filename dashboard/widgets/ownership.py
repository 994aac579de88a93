"""What the viewer of this page may see and delete.

    rights = viewer_rights()
    rights.keep_upload(graph)                  # in place of Store.save_graph
    rights.may_see_graph(digest)               # if not, answer as if the store lacked it
    rights.may_see_run(run_id, digest, catalogue=...)
    rights.may_delete_run(run_id)              # and after deleting it, rights.forget_run(run_id)

`current_job` records who made a run.
"""

import os
import re
import secrets

import streamlit as st

from engine.runs.ownership import Rights, is_private
from engine.runs.store import Store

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


def in_class() -> bool:
    """Whether class rules apply: on request, and whenever another machine could be a viewer."""
    private = is_private(st.get_option("server.address"), st.get_option("server.allowedHosts"))
    return not private or bool(os.environ.get("HYPERLENS_CLASSROOM"))


def viewer_rights() -> Rights:
    """Call it once in a page's script, and hand the result to loops and callbacks.

    In a class it adds an unseen element, which sets or renews the viewer's cookie.
    """
    if not in_class():
        return Rights(Store.default())
    if "secret" not in st.session_state:
        sent = str(st.context.cookies.get(COOKIE))
        st.session_state["secret"] = (
            sent if re.fullmatch(r"[0-9a-f]{64}", sent) else secrets.token_hex(32)
        )
    secret = st.session_state["secret"]
    script = _SET_COOKIE.format(name=COOKIE, secret=secret, seconds=_COOKIE_SECONDS)
    st.html(script, unsafe_allow_javascript=True)
    return Rights(Store.default(), secret)
