"""The runs that are ticked in the list: one is replayed, and several are compared."""

from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from dashboard.widgets.choices import Choices
from dashboard.widgets.deleting import confirm_deletion, counted
from dashboard.widgets.details import show_details
from dashboard.widgets.downloads import download_buttons
from dashboard.widgets.live_view import live_view
from dashboard.widgets.messages import as_text
from dashboard.widgets.ownership import viewer_rights
from dashboard.widgets.run_list import choose
from engine.figures.comparison import comparison_table
from engine.figures.disk import disk_figure
from engine.figures.downloads import chart_files, metrics_files
from engine.figures.run_charts import charts_of
from engine.figures.wording import describe
from engine.graphs.graph import Graph
from engine.results import RunResult
from engine.runs.browsing import Replay, delete_runs
from engine.runs.export import is_current
from engine.runs.export_command import sweep_of
from engine.runs.ownership import Rights
from engine.runs.store import Store
from engine.runs.store_index import StoredRun
from engine.tasks import TASKS

_MOST_COMPARED, _DISKS_A_ROW = 8, 2


def show_chosen(
    choices: Choices, rights: Rights, chosen: list[StoredRun], visible: list[StoredRun]
) -> None:
    first, ids = chosen[0], [run.id for run in chosen]

    def tick_its_sweep() -> None:
        choices.start_over()
        choose(choices, [run.id for run in sweep_of(graph, first, visible)])

    def delete() -> None:
        delete_runs(rights, ids)
        choices.change(runs=None)

    # Drawn before anything is opened, so that a run that does not open can still be deleted.
    bar = st.container(horizontal=True, vertical_alignment="center")
    one = f"**{as_text(first.graph)}** · {TASKS[first.spec['task']].title} · `{first.id}`"
    bar.markdown(one if len(ids) == 1 else f"**{counted(len(ids), 'run')}**", width="stretch")
    tools = bar.container(horizontal=True, width="content", key="backstage-tools")
    sweep_place, own = tools.container(width="content"), all(map(rights.may_delete_run, ids))
    about = "Remove the ticked runs." if own else "Only runs that are yours alone can be deleted."
    if tools.button("Delete", help=about, icon=":material/delete:", disabled=not own):
        named = ", ".join(ids[:5]) + ", …" * (len(ids) > 5)
        confirm_deletion(f"{counted(len(ids), 'run')} ({named})", delete)

    if len(chosen) > 1:
        _compare(chosen)
        return
    graph, result = _graph(first), _result(first)
    about = "Tick every stored run that differs only in what a sweep varies."
    sweep_place.button("Tick its sweep", help=about, on_click=tick_its_sweep)
    if result.advice:
        st.warning(f"{describe(result.spec)} diverged. {result.advice}")
    if not is_current(graph, result):
        st.info("Another version of the engine trained this run, and today's may end elsewhere.")
    live_view(_replay(graph, result, first.id, first.arrays), busy=False, choices=choices)
    show_details(graph, [result])


def _compare(chosen: list[StoredRun]) -> None:
    files = metrics_files(chosen)
    if len(chosen) > _MOST_COMPARED:
        st.caption(f"Up to {_MOST_COMPARED} runs are compared here. The table has them all.")
        download_buttons(files, prefix="runs")
        return
    st.dataframe(pd.DataFrame(comparison_table(chosen)), hide_index=True, height="content")
    results = list(map(_result, chosen))
    if all(run.compares_with(chosen[0]) for run in chosen):
        graph = _graph(chosen[0])
        files |= chart_files(graph, results)
        charts = charts_of(graph, results)
        for column, (name, draw) in zip(st.columns(len(charts)), charts.items(), strict=True):
            column.plotly_chart(draw(), key=f"compared-{name}", config={"displaylogo": False})
    download_buttons(files, prefix="runs")
    for index, (run, result) in enumerate(zip(chosen, results, strict=True)):
        if index % _DISKS_A_ROW == 0:
            row = st.columns(_DISKS_A_ROW)
        disk = disk_figure(result, _graph(run), labels=12).update_layout(height=500)
        row[index % _DISKS_A_ROW].plotly_chart(disk, key=run.id, config={"displaylogo": False})


def _graph(run: StoredRun) -> Graph:
    rights, digest = viewer_rights(), run.graph_digest
    label = {"name": run.graph, "arguments": run.graph_arguments}
    if rights.in_class and rights.may_see_graph(digest):
        label = rights.label_of(digest)._asdict()
    return _opened_graph(partial(rights.store.graph_of, run.id), digest, label)


def _result(run: StoredRun) -> RunResult:
    return replace(_opened_result(run.id, run.arrays), graph_name=run.graph)


@st.cache_resource(max_entries=2, ttl=600, show_spinner="Opening the graph…")
def _opened_graph(_load: partial[Graph], digest: str, label: dict[str, Any]) -> Graph:
    return replace(_load(), **label)


@st.cache_resource(max_entries=_MOST_COMPARED, ttl=600, show_spinner=False)
def _opened_result(run_id: str, version: str) -> RunResult:
    return Store.default().load(run_id)


@st.cache_resource(max_entries=2, ttl=600, show_spinner=False)
def _replay(_graph: Graph, _result: RunResult, run_id: str, version: str) -> Replay:
    """One object from click to click, since the view keeps what it works out for each."""
    return Replay.of(_graph, _result)
