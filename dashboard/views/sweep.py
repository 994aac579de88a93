"""Which curvature? And does the answer hold as the features change?"""

from functools import partial
from typing import Any

import streamlit as st

from dashboard.widgets import settings
from dashboard.widgets.choices import Choices
from dashboard.widgets.dataset import dataset_control
from dashboard.widgets.jobs import current_job, keep_in_step, show_problems, transport_buttons
from dashboard.widgets.messages import as_text, refusals
from dashboard.widgets.sweep_results import show_curve, show_table
from engine.analysis.metrics import METRICS
from engine.errors import InputError
from engine.figures.wording import curvature_remark, describe_graph, task_remarks
from engine.models import MODELS
from engine.runs.curves import Curve, metrics_of
from engine.runs.job import Watching
from engine.runs.sweeps import SWEEP_FRAMES, USUAL_VALUES, sweep_specs
from engine.spec import RunSpec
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
    "Links as features improve": {
        "graph": "tree1111",
        "task": "lp",
        "model": "hgcn",
        "dim": 16,
        "along": "gamma",
        "seeds": 3,
    },
}
AXES = {"curvature": "Curvature", "noise": "Feature noise", "gamma": "Inherited features γ"}
MOST_SEEDS = 20

first_visit = "sweep-choices" not in st.session_state
choices = Choices("sweep", DEFAULTS | {"device": "auto", "along": "curvature"})


def run_example(name: str) -> None:
    choices.start_over(**EXAMPLES[name])
    st.session_state["restart"] = "missing"


def list_control(name: str, label: str, placeholder: str, help_text: str) -> None:
    def change(text: str) -> None:
        choices.change(**{name: text.strip() or None})

    st.text_input(
        label, placeholder=placeholder, help=help_text, **choices.bind(name, choices[name], change)
    )


with refusals(choices):
    along = choices.one_of("along", list(AXES))
    spec = settings.chosen_spec(choices, besides=("curvature", "seeds", "metric", "along", along))
    metrics = metrics_of(spec.task)
    metric = choices.one_of("metric", metrics) if choices["metric"] else metrics[0]
    seeds = int(choices.one_of("seeds", [str(count + 1) for count in range(MOST_SEEDS)]))
    by_curvature = along == "curvature"
    with st.sidebar:
        dataset_control(choices)
        settings.task_and_model_controls(choices, spec, curved_only=by_curvature)
        st.selectbox(
            "Sweep over",
            format_func=AXES.__getitem__,
            help="What runs along the chart. γ is for trees with features, such as Tree1111.",
            **choices.bind(
                "along",
                along,
                lambda new: choices.change(along=new, noise=None, gamma=None),
                among=AXES,
            ),
        )
        if not by_curvature:
            usual = ", ".join(f"{value:g}" for value in USUAL_VALUES[along])
            list_control(along, "Values", usual, str(RunSpec.model_fields[along].description))
        list_control(
            "curvature",
            "Curvatures c",
            "Eight that suit the graph" if by_curvature else "0, 1",
            "Values from 0 to 100, as in 0, 0.1, 1.",
        )
        settings.setting_control(choices, spec, "dim", "Dimension")
        st.number_input(
            "Seeds", 1, MOST_SEEDS, help="Runs at each curvature.", **choices.bind("seeds", seeds)
        )
    with settings.advanced(choices, spec, without=along) as section:
        graph = section.load_graph()
        section.resolved = resolved = resolve(graph, spec)
    curvatures = spec.each("curvature", choices["curvature"]) if choices["curvature"] else None
    values: dict[str, Any] = {}
    if not by_curvature:
        listed = spec.each(along, choices[along]) if choices[along] else USUAL_VALUES[along]
        values = {f"{along}s": listed}
    elif "learn" in (curvatures or ()):
        raise InputError("This chart plots fixed curvatures. A learned one is on the Train page.")
    elif not MODELS[spec.model].curved:
        raise InputError(f"{MODELS[spec.model].title} is flat, so it has no curvature to sweep.")
    runs = sweep_specs(graph, spec, curvatures=curvatures, seeds=seeds, **values)
    specs = [resolve(graph, run) for run in runs]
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
    st.selectbox(
        "Metric",
        format_func=lambda name: METRICS[name].label,
        label_visibility="collapsed",
        width=200,
        **choices.bind("metric", metric, among=metrics),
    )
with st.container():
    show_problems(job)

keep_in_step(job, partial(show_curve, job, metric, along), busy=busy, every=1)
remarks = [curvature_remark(resolved), *graph.notes, *task_remarks(graph, specs[-1])]
st.caption(as_text(" ".join(remarks)))
if job.state == "done":
    show_table(Curve.of(job.runs, metric))
