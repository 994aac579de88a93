"""The users' own graphs. The URL names one as `file:<digest>`, which is never a path."""

from dataclasses import dataclass, replace

import streamlit as st

from engine.errors import InputError
from engine.graphs.catalogue import CATALOGUE
from engine.graphs.graph import Graph
from engine.graphs.readers.reading import brief
from engine.runs.browsing import visible_graphs
from engine.runs.ownership import Label, Rights

PREFIX = "file:"
_MOST_LOADED = 32


@dataclass(frozen=True)
class Upload:
    """As this viewer read it. The store keeps a graph under the first name that it came with."""

    name: str
    report: tuple[str, ...]
    arguments: tuple[str, ...]
    unsaved: Graph | None = None
    """The graph itself, where the store could not take it."""
    failure: str = ""


def is_upload(choice: str) -> bool:
    return choice.startswith(PREFIX)


def pickable_uploads(rights: Rights) -> dict[str, str]:
    """The file names of those that the viewer may see, newest first, by their choices."""
    names = {
        graph.digest: graph.name
        for graph in reversed(visible_graphs(rights).items)
        if graph.name.partition(":")[0] not in CATALOGUE
    }
    for digest, upload in list(_shelf(rights).items()):
        if upload.unsaved or digest in names:
            names[digest] = upload.name
    return {PREFIX + digest: name for digest, name in reversed(names.items())}


def record_upload(rights: Rights, graph: Graph) -> str:
    """Keep it for the viewer, in memory if the disk will not. Gives its choice."""
    upload = Upload(*Label.of(graph))
    try:
        rights.keep_upload(graph)
    except OSError as error:
        unsaved = replace(graph, remarks=brief(graph.remarks))
        upload = replace(upload, unsaved=unsaved, failure=error.strerror or str(error))
    _shelf(rights).pop(graph.digest, None)
    _shelf(rights)[graph.digest] = upload
    return PREFIX + graph.digest


def withdraw_upload(rights: Rights, choice: str) -> None:
    """Delete a reading that a better one has replaced, unless a run or another viewer needs it."""
    digest = choice.removeprefix(PREFIX)
    try:
        if rights.may_delete_graph(digest):
            rights.store.delete_graph(digest)
            rights.forget_graph(digest)
    except (InputError, OSError):
        return
    _shelf(rights).pop(digest, None)


def find_upload(rights: Rights, choice: str) -> Upload:
    digest = choice.removeprefix(PREFIX)
    if upload := _shelf(rights).get(digest):
        return upload
    if choice not in pickable_uploads(rights):
        raise InputError("The graph that this link names is not here. Upload its file again.")
    store = rights.store
    label = rights.label_of(digest) if rights.in_class else Label.of(store.load_graph(digest))
    return _shelf(rights).setdefault(digest, Upload(*label))


def load_upload(rights: Rights, choice: str) -> Graph:
    """With only the remarks that bear on a result; `find_upload` has the whole report."""
    upload = find_upload(rights, choice)
    told = (upload.name, brief(upload.report), upload.arguments)
    return upload.unsaved or _loaded(rights, choice.removeprefix(PREFIX), *told)


@st.cache_resource(show_spinner=False, max_entries=_MOST_LOADED)
def _loaded(
    _rights: Rights, digest: str, name: str, remarks: tuple[str, ...], arguments: tuple[str, ...]
) -> Graph:
    return replace(
        _rights.store.load_graph(digest), name=name, remarks=remarks, arguments=arguments
    )


def _shelf(rights: Rights) -> dict[str, Upload]:
    return _shelves().setdefault(rights.secret, {})


@st.cache_resource(show_spinner=False)
def _shelves() -> dict[str | None, dict[str, Upload]]:
    """Kept by the server and not the session, so that a reload finds them."""
    return {}
