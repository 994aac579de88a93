"""Choosing a graph from the catalogue or the uploads, and loading it."""

from functools import partial

import streamlit as st

from dashboard.widgets.choices import Choices, linked_choices
from dashboard.widgets.messages import as_text
from dashboard.widgets.ownership import viewer_rights
from dashboard.widgets.upload_draft import current_draft, drop_failed_draft, upload_button
from dashboard.widgets.upload_report import show_report, stop_at_problem
from dashboard.widgets.uploads import find_upload, is_upload, load_upload, pickable_uploads
from engine.graphs.catalogue import CATALOGUE, format_name, load_named, parse_name
from engine.graphs.graph import Graph
from engine.runs.ownership import Rights

_ABOUT_UPLOADS = "Your own graph. The Graph page says how it was read."


def dataset_control(choices: Choices) -> None:
    """In the sidebar. A file that gives no graph leads to the Graph page, which says why."""
    rights = viewer_rights()
    _read_new_files(choices, rights)
    _bring_upload_along(choices)
    choice, uploads = choices["graph"], pickable_uploads(rights)
    if is_upload(choice):
        upload = find_upload(rights, choice)
        uploads[choice], about = upload.name, _ABOUT_UPLOADS
    else:
        choice = parse_name(choice)[0]
        about = f"{CATALOGUE[choice].description}\n\n{CATALOGUE[choice].credit}."
    titles = {key: entry.title for key, entry in CATALOGUE.items()}
    for key, name in uploads.items():
        alike = [*titles.values(), *uploads.values()].count(name) > 1
        titles[key] = f"{name} ({key[-4:]})" if alike else name

    def pick(picked: str) -> None:
        drop_failed_draft()
        st.session_state["travelling"] = None
        choices.change(graph=picked)

    with st.container(gap="xsmall"):
        st.selectbox(
            "Dataset",
            format_func=titles.__getitem__,
            help=about,
            **choices.bind("graph", choice, pick, among=[*uploads, *CATALOGUE]),
        )
        upload_button(choice)
    if is_upload(choice) and upload.unsaved:
        st.warning(
            f"The store cannot be written ({as_text(upload.failure)}), so this graph lasts only "
            "until the server stops."
        )


def graph_heading(choices: Choices) -> None:
    """What the graph is; for an upload, how it was read."""
    stop_at_problem(choice := choices["graph"])
    if is_upload(choice):
        st.markdown(f"**{as_text(find_upload(viewer_rights(), choice).name)}** · Your own graph.")
        show_report(choice)
    else:
        entry = CATALOGUE[parse_name(choice)[0]]
        st.markdown(f"**{entry.title}** · {entry.description} :gray[{entry.credit}.]")


def size_controls(choices: Choices) -> None:
    if is_upload(choices["graph"]):
        return
    key, values = parse_name(choices["graph"])

    def resize(index: int, value: int) -> None:
        choices.change(graph=format_name(key, (*values[:index], value, *values[index + 1 :])))

    for index, size in enumerate(CATALOGUE[key].sizes):
        st.number_input(
            size.name.capitalize(),
            size.least,
            size.most,
            help=f"The {size.name} of the generated graph.",
            **choices.bind(size.name, values[index], partial(resize, index)),
        )


def load_chosen_graph(choices: Choices) -> Graph:
    """The graph, with a bar in the page while its files download."""
    bar = st.empty()

    def show(text: str, fraction: float) -> None:
        bar.progress(fraction, as_text(text))

    try:
        with st.spinner("Loading the graph…"):
            if is_upload(choices["graph"]):
                return load_upload(viewer_rights(), choices["graph"])
            return load_named(choices["graph"], show)
    finally:
        bar.empty()


def _read_new_files(choices: Choices, rights: Rights) -> None:
    draft = current_draft(choices["graph"])
    if not draft or (draft.reading and draft.shown):
        return
    if not draft.reading:
        with st.spinner("Reading the file…"):
            draft.read(rights)
    if not draft.problem:
        choices.change(graph=draft.choice)
    elif choices.page != "graph":
        st.switch_page("views/graph.py")
    draft.shown = True
    st.rerun()  # The page may have looked at its graph already.


def _bring_upload_along(choices: Choices) -> None:
    """Each page takes up the upload last shown once, unless a link to it asks for a graph."""
    state, address = st.session_state, linked_choices()
    travelling, reached = state.get("travelling") or ("", set[str]())
    unlinked = address == state.get(f"{choices.page}-address", {})
    state[f"{choices.page}-address"] = address
    if travelling and choices.page not in reached:
        reached.add(choices.page)
        if unlinked and choices["graph"] != travelling:
            choices.change(graph=travelling)
            st.rerun()
    if is_upload(choices["graph"]) and choices["graph"] != travelling:
        find_upload(viewer_rights(), choices["graph"])  # A dead link must not spread.
        state["travelling"] = choices["graph"], {choices.page}
