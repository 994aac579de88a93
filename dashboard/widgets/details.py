"""What stands still under the live view: scores, other pictures, and downloads."""

import pandas as pd
import streamlit as st
import torch

from dashboard.widgets.downloads import show_downloads
from dashboard.widgets.messages import as_text
from dashboard.widgets.theory import show_distortion
from engine.analysis.metrics import METRICS
from engine.errors import InputError
from engine.figures.ball import ball_figure
from engine.figures.branch_disks import branch_disks
from engine.figures.wording import describe, number
from engine.geometry.space import Space
from engine.geometry.umap_projection import start_umap
from engine.graphs.graph import Graph
from engine.results import RunResult


def show_details(graph: Graph, results: list[RunResult]) -> None:
    dim = results[0].spec.dim
    has_branches = len(results[0].branches) > 0
    titles = [
        "Test scores",
        "Distortion",
        *["Branches"] * has_branches,
        *["3-D ball"] * (dim == 3),
        *["UMAP"] * (dim > 2),
        "Download",
    ]
    made = st.tabs(titles, key="details", on_change="rerun", bind="query-params")
    tabs = dict(zip(titles, made, strict=True))
    with tabs["Test scores"]:
        st.table(_scores(results), border="horizontal")
    if tabs["Distortion"].open:
        with tabs["Distortion"]:
            show_distortion(graph, results)
    if has_branches and tabs["Branches"].open:
        projected = ", and projected to the plane" * (dim > 2)
        tabs["Branches"].caption(f"Each branch before fusion, centred on its mean{projected}.")
        tabs["Branches"].plotly_chart(
            branch_disks(graph, results[0]), key="branches", config={"displayModeBar": False}
        )
    if dim == 3 and tabs["3-D ball"].open:
        for column, result in zip(tabs["3-D ball"].columns(len(results)), results, strict=True):
            column.caption(f"{describe(result.spec)}. Drag to turn it.")
            figure = ball_figure(graph, Space(result.curvature), torch.tensor(result.points.T))
            column.plotly_chart(figure, key=f"ball-{result.run_id}")
    if dim > 2 and tabs["UMAP"].open:
        with tabs["UMAP"]:
            _show_umap(graph, results[0])
    if tabs["Download"].open:
        with tabs["Download"]:
            show_downloads(graph, results)


def _scores(results: list[RunResult]) -> pd.DataFrame:
    columns = {describe(result.spec): result.test | result.embedding for result in results}
    names = list(next(iter(columns.values())))
    columns["Best constant"] = dict(results[0].constant["test"])
    table = {title: [number(scores.get(n)) for n in names] for title, scores in columns.items()}
    table["Meaning"] = [METRICS[name].meaning for name in names]
    return pd.DataFrame(table, index=[METRICS[name].label for name in names])


def _show_umap(graph: Graph, result: RunResult) -> None:
    st.caption(
        "UMAP keeps neighbours together in a hyperbolic plane of its own. "
        "Distances and radii in it are not the model's."
    )
    made_for, layout = st.session_state.get("umap", (None, None))
    if made_for is not result:
        if not st.button("Run UMAP", help="The first use takes about a minute to compile."):
            return
        space = Space(result.curvature)
        try:
            layout = start_umap(space, space.clip(torch.tensor(result.points.T)))
        except InputError as error:
            st.error(as_text(error))
            return
        st.session_state["umap"] = result, layout
    if layout.done():
        st.plotly_chart(ball_figure(graph, Space(1.0), layout.result()), key="umap-disk")
        return

    @st.fragment(run_every=1)
    def wait() -> None:
        if layout.done():
            st.rerun()
        st.info("UMAP is running. Its first use takes about a minute to compile.")

    wait()
