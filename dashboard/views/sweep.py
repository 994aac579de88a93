"""Which curvature?"""

from functools import partial
from typing import Any

import streamlit as st

from dashboard.widgets import settings
from dashboard.widgets.choices import Choices
from dashboard.widgets.dataset import dataset_control
from dashboard.widgets.jobs import current_job, keep_in_step, show_problems, transport_buttons
from dashboard.widgets.messages import as_text, refusals
from dashboard.widgets.sweep_results import show_curve, show_table
from engine.errors import InputError
from engine.figures.wording import curvature_remark, describe_graph
from engine.models import MODELS
from engine.runs.job import Watching
from engine.runs.sweeps import SWEEP_FRAMES, Curve, default_curvatures, sweep_specs
from engine.training.resolve import resolve

DEFAULTS = {"graph": "tree:4,4", "model": "points", "scale": "fixed", "seeds": "5"}
EXAMPLES: dict[str, dict[str, Any]] = {
    "Distances on a tree": {},
    "Distances on a grid": {"graph": "grid:16,16"},
    "The paper's regression": {
        "graph": "wide-tree",
        "task": "nr",
        "model": "hgcn",
        "dim": 3,
        "preset": "paper",
    },
}
MOST_SEEDS = 20

first_visit = "sweep-choices" not in st.session_state
choices = Choices("sweep", DEFAULTS | {"device": "auto", "metric": "mae"})


def run_example(name: str) -> None:
    choices.start_over(**EXAMPLES[name])
    st.session_state["restart"] = "missing"


with refusals(choices):
    spec = settings.chosen_spec(choices, besides=("curvature", "seeds", "metric"))
    metric = choices.one_of("metric", ["mae", "stress"])
    seeds = int(choices.one_of("seeds", [str(count + 1) for count in range(MOST_SEEDS)]))
    with st.sidebar:
        dataset_control(choices)
        settings.task_and_model_controls(choices, spec, curved_only=True)
        st.text_input(
            "Curvatures c",
            placeholder="Eight that suit the graph",
            help="Values from 0 to 100, as in 0, 0.1, 1.",
            **choices.bind(
                "curvature",
                choices["curvature"],
                lambda text: choices.change(curvature=text.strip() or None),
            ),
        )
        settings.setting_control(choices, spec, "dim", "Dimension")
        st.number_input(
            "Seeds", 1, MOST_SEEDS, help="Runs at each curvature.", **choices.bind("seeds", seeds)
        )
    with settings.advanced(choices, spec) as section:
        graph = section.load_graph()
        section.resolved = resolved = resolve(graph, spec)
    curvatures = (
        spec.each("curvature", choices["curvature"])
        if choices["curvature"]
        else default_curvatures(graph, spec.task)
    )
    if "learn" in curvatures:
        raise InputError("This page plots fixed curvatures. A learned one is on the Train page.")
    if not MODELS[spec.model].curved:
        raise InputError(f"{MODELS[spec.model].title} is flat, so it has no curvature to sweep.")
    specs = [
        resolve(graph, run) for run in sweep_specs(graph, spec, curvatures=curvatures, seeds=seeds)
    ]
    job = current_job("sweep", graph, specs, choices["device"], Watching(SWEEP_FRAMES))

# A sweep can take minutes, so a change of one control does not start it.
busy = (job.start() if first_visit else job).busy
with st.container(horizontal=True, vertical_alignment="center"):
    st.markdown(f"{describe_graph(graph, resolved)} · runs: {len(job.runs)}", width="stretch")
    if job.replay:
        st.badge("From the store", color="violet")
    transport_buttons(job, unit="sweep")
with st.container(horizontal=True, vertical_alignment="center"):
    for name in EXAMPLES:
        st.button(
            name,
            type="tertiary",
            icon=":material/play_arrow:",
            help="Run this example.",
            on_click=partial(run_example, name),
        )
    st.space("stretch")
    st.radio(
        "Metric",
        ["mae", "stress"],
        format_func={"mae": "MAE", "stress": "Stress"}.__getitem__,
        horizontal=True,
        label_visibility="collapsed",
        **choices.bind("metric", metric),
    )
with st.container():
    show_problems(job)

keep_in_step(job, partial(show_curve, job, metric), busy=busy, every=1)
st.caption(as_text(" ".join([curvature_remark(resolved), *graph.notes])))
if job.state == "done":
    show_table(Curve.of(job.runs, metric))
