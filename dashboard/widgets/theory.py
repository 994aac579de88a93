"""The microscope paper's theory: for a run and its twin, and along a sweep over curvature."""

from collections.abc import Sequence

import streamlit as st

from dashboard.widgets.messages import as_text
from engine.analysis.embedding import ALL_PAIRS_UP_TO
from engine.analysis.metrics import METRICS
from engine.figures.theory_charts import factors_figure
from engine.figures.theory_wording import (
    FORMULAS,
    RHO_MEANING,
    ROBUST_MEANING,
    WORST_PAIRS,
    describe_pair,
    factors_summary,
    figure_texts,
    theory_remarks,
)
from engine.figures.wording import describe
from engine.figures.worst_pairs import PAIR_COLOURS, worst_pairs_figure
from engine.graphs.graph import Graph
from engine.results import RunResult
from engine.runs.sweeps import MAX_RUNS
from engine.runs.theory import Theory, has_linear_head, lines_of, theory_by_curvature, theory_of
from engine.training.resolve import settings_of

_CELL = "{}  \n:gray[({})]"
_TO_THE_BALL_HEAD = (
    "The head's factors need a linear head on flat or ball coordinates: under Advanced, set Head "
    "to ball."
)


@st.cache_resource(
    max_entries=MAX_RUNS,
    show_spinner=False,
    # A run that is stopped or trained again keeps its id.
    hash_funcs={
        Graph: lambda graph: graph.digest,
        RunResult: lambda r: (r.run_id, r.train_seconds),
    },
)
def measured(graph: Graph, result: RunResult) -> Theory:
    return theory_of(graph, result)


def show_distortion(graph: Graph, results: list[RunResult]) -> None:
    with st.spinner("Measuring the pairs…"):
        theories = [measured(graph, result) for result in results]
    st.table(_figures(results, theories), border="horizontal", hide_index=True)
    notes = ["$d_G$ is a pair's distance in the graph, and $d_M$ that in the space."]
    if any(map(has_linear_head, results)):
        notes += [r"The head predicts $\langle w, z \rangle + b$.", RHO_MEANING]
    notes.append(ROBUST_MEANING.replace("figures", "figures, in brackets,"))
    spec = results[0].spec
    if not has_linear_head(results[0]) and "head" in settings_of(spec.task, spec.model):
        notes.append(_TO_THE_BALL_HEAD)
    st.caption(" ".join(notes))

    for column, result, theory in zip(st.columns(len(results)), results, theories, strict=True):
        figure = worst_pairs_figure(graph, result, theory)
        column.plotly_chart(figure, key=f"worst-{result.run_id}")
        told = (
            f':color[**{WORST_PAIRS[name]}**]{{foreground="{PAIR_COLOURS[name]}"}}: '
            + as_text(describe_pair(graph, theory, name))
            for name in theory.worst
        )
        column.markdown("  \n".join(told))
        drawn = "A thick line is a pair's shortest path in the graph. The picture is re-centred."
        column.caption(" ".join([drawn, *theory_remarks(theory)]))


@st.fragment
def show_factors(graph: Graph, results: list[RunResult]) -> None:
    """For a finished sweep over curvature in which a head is linear; otherwise nothing."""
    if not (lines := lines_of(results)):
        return
    on_ball = any(result.spec.head == "ball" for result in results)
    title = "The theory: each factor beside MAE"
    section = st.expander(title, on_ball, key="theory", bind="query-params")
    if not section.open:
        return
    with section:
        with st.container(horizontal=True, vertical_alignment="center"):
            robust = st.toggle(
                "Robust figures", True, key="robust", help=ROBUST_MEANING, bind="query-params"
            )
            name = next(iter(lines))
            if len(lines) > 1:
                name = st.selectbox(
                    "Curve",
                    list(lines),
                    label_visibility="collapsed",
                    width=320,
                    key="theory_of",
                    bind="query-params",
                )
            runs, progress = lines[name], st.empty()
        for done, run in enumerate(runs):
            progress.progress(done / len(runs), "Measuring the pairs…")
            measured(graph, run)
        progress.empty()
        table = theory_by_curvature(graph, runs, lambda *run: measured(*run).scores)
        if summary := factors_summary(table, robust=robust):
            st.markdown(summary)
        st.plotly_chart(factors_figure(table, robust=robust), key="factors")
        notes = [ROBUST_MEANING if robust else "Each figure is that of the worst pair."]
        notes.append(RHO_MEANING if on_ball else _TO_THE_BALL_HEAD)
        if any(run.final.share_at_limit for run in runs):
            notes.append("Some points are at the radius limit, which then decides η.")
        if graph.nodes > ALL_PAIRS_UP_TO:
            notes.append("The pairs are a sample, so the worst distortions are lower bounds.")
        st.caption(" ".join(notes))


def _figures(results: Sequence[RunResult], theories: Sequence[Theory]) -> dict[str, list[str]]:
    names = [name for name in FORMULAS if any(name in theory.scores for theory in theories)]
    table = {
        "Figure": [METRICS[name].label for name in names],
        "Formula": [f"${{{FORMULAS[name]}}}$" for name in names],  # Braces keep a line whole.
    }
    for result, theory in zip(results, theories, strict=True):
        table[describe(result.spec).replace(" = ", "\xa0=\xa0")] = [
            _CELL.format(*figure_texts(theory, name)) if name in theory.scores else "–"
            for name in names
        ]
    return table | {"Meaning": [METRICS[name].meaning for name in names]}
