"""What the viewer of this page may see and delete.

    rights = viewer_rights()
    rights.keep_upload(graph)                  # in place of Store.save_graph
    rights.may_see_graph(digest)               # if not, answer as if the store lacked it
    rights.may_see_run(run_id, digest)
    rights.may_delete_run(run_id)              # and after deleting it, rights.forget_run(run_id)

`current_job` records who made a run.
"""

import os

import streamlit as st

from dashboard.widgets.viewer_id import browser_secret
from engine.runs.ownership import Rights, is_private
from engine.runs.store import Store


def in_class() -> bool:
    """Whether class rules apply: on request, and whenever another machine could be a viewer."""
    private = is_private(st.get_option("server.address"), st.get_option("server.allowedHosts"))
    return not private or bool(os.environ.get("HYPERLENS_CLASSROOM"))


def viewer_rights() -> Rights:
    """Call it once in a page's script, and hand the result to loops and callbacks."""
    secret = browser_secret()
    return Rights(Store.default(), secret if in_class() else None)
