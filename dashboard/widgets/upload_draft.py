"""The files that a viewer has sent, kept so that they can be read again in another way."""

from dataclasses import dataclass, field
from typing import Any

import streamlit as st
from streamlit import runtime

from dashboard.widgets.uploads import pickable_uploads, record_upload, withdraw_upload
from dashboard.widgets.viewer_id import viewer_id
from engine.errors import InputError
from engine.graphs.readers.options import HELP, NODE_OPTIONS
from engine.graphs.readers.reading import Reading
from engine.runs.ownership import Rights

_FORMATS = (
    "Edge lists, taxonomies and matrices as CSV, TSV or xlsx; GraphML, GEXF, GML, Pajek, Matrix "
    "Market, SIF, node-link JSON and Newick. Any may be gzipped."
)

Sent = tuple[bytes, str]
"""A file's content and name."""


@dataclass
class Draft:
    graph: Sent
    nodes: Sent | None = None
    options: dict[str, Any] = field(default_factory=dict)
    reading: Reading | None = None
    """None until it has been read as the options now say."""
    problem: InputError | None = None
    choice: str = ""
    """Of the last graph that it gave."""
    shown: bool = False
    """Whether its graph or problem has reached a page. A click can cut any run of a page short."""
    is_new: bool = False
    """Whether the store lacked that graph before."""

    def change(self, option: str, value: Any) -> None:
        # Columns mean something else once the table is cut in another way.
        earlier = list(HELP)[: list(HELP).index(option)]
        if option in ("file_format", "sheet", "separator", "header"):
            self.options = {name: self.options[name] for name in earlier if name in self.options}
        self.options[option], self.reading = value, None

    def join(self, nodes: Sent | None) -> None:
        self.options = {name: v for name, v in self.options.items() if name not in NODE_OPTIONS}
        self.nodes, self.reading = nodes, None

    def start_over(self) -> None:
        self.options, self.reading = {}, None

    def read(self, rights: Rights) -> None:
        from engine.graphs.readers.assembly import read_graph
        from engine.graphs.readers.user_file import UserFile

        reading, self.problem = Reading(**self.options), None
        try:
            nodes = self.nodes and UserFile.unpacking(*self.nodes)
            graph = read_graph(UserFile.unpacking(*self.graph), reading, nodes)
        except InputError as error:
            self.problem = error.with_traceback(None)
        else:
            before, choice = pickable_uploads(rights), record_upload(rights, graph)
            if choice != self.choice:
                if self.is_new:
                    withdraw_upload(rights, self.choice)
                self.choice, self.is_new = choice, choice not in before
        self.reading, self.shown = reading, False


def current_draft(choice: str) -> Draft | None:
    """The one behind that graph, or one that has yet to give a graph."""
    draft: Draft | None = st.session_state.get("draft")
    settled = draft and draft.reading and draft.shown and not draft.problem
    return None if draft and settled and draft.choice != choice else draft


def drop_failed_draft() -> None:
    if (draft := st.session_state.get("draft")) and draft.problem:
        del st.session_state["draft"]


def upload_button(choice: str) -> None:
    # New keys after each upload empty the widgets and close the popover.
    draft, received = current_draft(choice), st.session_state.get("files-received", 0)
    with st.popover("Upload your own", width="stretch", key=f"upload-{received}"):
        graph = st.file_uploader("Graph", help=_FORMATS, key=f"graph-file-{received}")
        nodes = st.file_uploader(
            "Node table (optional)",
            help=f"{HELP['nodes']} Upload the graph first.",
            disabled=draft is None,
            key=f"node-file-{received}",
        )
    # Taken here and not in a callback, which a live view's next update could cut short for good.
    if file := graph or nodes:
        if draft and not graph:
            draft.join((file.getvalue(), file.name))
        else:
            st.session_state["draft"] = Draft((file.getvalue(), file.name))
        st.session_state["files-received"] = received + 1
        # Streamlit would hold every file that was ever sent until the tab closes.
        files: Any = runtime.get_instance().uploaded_file_mgr
        files.remove_file(viewer_id(), file.file_id)
        st.rerun()
