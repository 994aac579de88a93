"""What does this model do to this graph?"""

import streamlit as st

from dashboard.widgets import settings
from dashboard.widgets.choices import Choices
from dashboard.widgets.dataset import dataset_control
from dashboard.widgets.jobs import (
    current_job,
    is_busy,
    results_of,
    show_problems,
    transport_buttons,
)
from dashboard.widgets.live_view import live_view
from dashboard.widgets.looks import chosen_look
from dashboard.widgets.messages import as_text, refusals
from engine.figures.wording import describe, describe_graph, run_remarks
from engine.runs.job import Watching
from engine.training.resolve import flat_twin, resolve

WATCHABLE_SECONDS, SLOW_SECONDS = 10, 40
NODES_PICTURED_A_SECOND = 60_000

choices = Choices("train", {"graph": "tree", "device": "auto", "pace": "watchable"})

with refusals(choices):
    spec = settings.chosen_spec(choices, besides=("pace",))
    pace = choices.one_of("pace", ["watchable", "full"])
    slow = chosen_look(choices)["slow"] == "true"
    with st.sidebar:
        dataset_control(choices)
        settings.task_and_model_controls(choices, spec)
        settings.curvature_control(choices, spec)
        settings.setting_control(choices, spec, "dim", "Dimension")
    with settings.advanced(choices, spec) as section:
        graph = section.load_graph()
        section.resolved = resolved = resolve(graph, spec)
    st.sidebar.toggle(
        "Full speed",
        help=f"Otherwise a run is slowed to {WATCHABLE_SECONDS} seconds or more, to be watched.",
        **choices.bind(
            "pace", pace == "full", lambda on: choices.change(pace="full" if on else None)
        ),
    )
    twin = flat_twin(graph, spec)
    interval = max(graph.nodes / NODES_PICTURED_A_SECOND, 0.1)
    seconds = SLOW_SECONDS if slow else WATCHABLE_SECONDS * (pace == "watchable")
    watching = Watching(interval=interval, least_seconds=seconds)
    job = current_job(
        "train", graph, [resolved, twin] if twin else [resolved], choices["device"], watching
    )

busy = is_busy(job.start())
with st.container(horizontal=True, vertical_alignment="center"):
    st.markdown(describe_graph(graph, resolved), width="stretch")
    if job.replay:
        st.badge("Replay from the store", color="violet")
    transport_buttons(job, unit="run", single_steps=True)

results = results_of(job)
with st.container():
    show_problems(job)
    for result in results:
        if result.advice:
            st.warning(f"{describe(result.spec)} diverged. {result.advice}")

live_view(job, busy=busy, choices=choices)
st.caption(as_text(" ".join(run_remarks(graph, resolved))))

if results:
    from dashboard.widgets.details import show_details  # pandas and Plotly can wait until now

    show_details(graph, results)
elif resolved.dim > 2:
    st.caption(
        "UMAP, and at dimension 3 the 3-D ball, are offered once the run ends or is stopped."
    )
