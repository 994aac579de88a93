"""The room that the store takes, graph by graph."""

from functools import partial

import streamlit as st
from rich.filesize import decimal

from dashboard.widgets.deleting import confirm_deletion, counted
from dashboard.widgets.messages import as_text
from engine.runs.browsing import delete_graph, visible_graphs
from engine.runs.ownership import Rights
from engine.runs.store_index import StoredRun


def show_disk_use(rights: Rights, runs: list[StoredRun]) -> None:
    store, graphs = rights.store, visible_graphs(rights)
    used = store.disk_use()
    for column, (kind, size) in zip(st.columns(len(used)), used.items(), strict=True):
        column.metric(kind.capitalize(), decimal(size), border=True)
    if not rights.in_class:
        st.caption(as_text(f"In {store.folder}. Nothing is removed from it unasked."))
        for problem in graphs.problems:
            st.warning(as_text(problem))
        if damaged := store.set_aside():
            st.caption("These were damaged, and have been set aside:")
            st.code("\n".join(map(str, damaged)), language=None)
    if not graphs.items:
        st.info("You have no stored graphs.")
        return

    runs_on: dict[str, list[StoredRun]] = {graph.id: [] for graph in graphs.items}
    for run in runs:
        runs_on.get(run.graph_digest, []).append(run)
    table = [
        {
            "Graph": graph.name,
            "Nodes": graph.nodes,
            "Runs": len(runs_on[graph.id]),
            "Its size": graph.size,
            "Its runs' size": sum(run.size for run in runs_on[graph.id]),
        }
        for graph in graphs.items
    ]
    in_bytes = st.column_config.NumberColumn(format="bytes")
    ticked = st.dataframe(
        table,
        key=f"graph-list-{hash(tuple(runs_on))}",
        on_select="rerun",
        selection_mode="single-row",
        column_config={"Its size": in_bytes, "Its runs' size": in_bytes},
    )["selection"]["rows"]
    graph = graphs.items[ticked[0]] if ticked else None
    if (
        st.button(
            "Delete the ticked graph",
            help="With its runs. Links to an uploaded graph then no longer open.",
            icon=":material/delete:",
            disabled=graph is None or not rights.may_delete_graph(graph.id),
        )
        and graph
    ):
        ids = [run.id for run in runs_on[graph.id]]
        what = f"{graph.name} and its {counted(len(ids), 'run')}"
        confirm_deletion(what, partial(delete_graph, rights, graph.id, ids))
