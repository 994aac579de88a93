"""Which curvature and dimension? And does the answer hold as the features change?"""

from functools import partial
from typing import Any

import streamlit as st

from dashboard.widgets import settings
from dashboard.widgets.choices import Choices
from dashboard.widgets.dataset import dataset_control
from dashboard.widgets.jobs import (
    current_job,
    is_busy,
    keep_in_step,
    results_of,
    show_problems,
    transport_buttons,
)
from dashboard.widgets.looks import chosen_look
from dashboard.widgets.messages import as_text, refusals
from dashboard.widgets.sweep_controls import chosen_lists, sweep_controls
from dashboard.widgets.sweep_picks import PICKS, choose, chosen_pick, view_control
from dashboard.widgets.sweep_results import show_downloads, show_exploration, show_table
from dashboard.widgets.sweep_status import show_status
from dashboard.widgets.theory import show_factors
from engine.analysis.metrics import METRICS
from engine.figures.sweep_views import held_axes, shown_part
from engine.figures.sweep_wording import sweep_remarks
from engine.figures.wording import describe_graph
from engine.runs.curves import AXES, Curve, metrics_of
from engine.runs.exploring import refined_curvatures
from engine.runs.job import Watching
from engine.runs.sweeps import STARTING_POINTS, SWEEP_FRAMES, sweep_command, sweep_specs, written
from engine.tasks import TASKS
from engine.training.resolve import resolve

FIRST = STARTING_POINTS["Distances on a tree"]
EXAMPLES: dict[str, dict[str, Any]] = {
    "Distances on a tree": {},
    **{
        name: {"graph": point.graph, **point.spec.model_dump(exclude_unset=True)}
        for name, point in STARTING_POINTS.items()
        if point is not FIRST
    },
    "Distances on a grid": {"graph": "grid:16,16", "model": "points"},
    "More dimensions": {"dim": "2, 3, 5", "seeds": 3},
    "Links as features improve": {
        "graph": "tree1111",
        "task": "lp",
        "dim": 16,
        "gamma": "0, 0.05, 0.1, 0.2, 0.4, 0.6, 1",
        "seeds": 3,
    },
}
DEFAULTS = {"graph": FIRST.graph, "model": "hgcn", "dim": "2", "scale": "fixed", "seeds": "5"}

first_visit = "sweep-choices" not in st.session_state
choices = Choices("sweep", DEFAULTS | {"device": "auto"})


def run_example(name: str) -> None:
    choices.start_over(**EXAMPLES[name])
    st.session_state["restart"] = "missing"


def refine(curvatures: list[float | str], held: dict[str, Any]) -> None:
    choices.change(curvature=", ".join(map(written, curvatures)))
    choose(choices, **held, curvature=None, seed=None)
    st.session_state["restart"] = "missing"


with refusals(choices):
    spec = settings.chosen_spec(choices, besides=(*AXES, *PICKS, "seeds", "metric", "view"))
    if (choices["graph"], spec.task, spec.preset) == (FIRST.graph, "pdp", "tuned"):
        # As defaults of the page, its settings would follow the user to other graphs.
        spec = FIRST.spec.but(**spec.model_dump(exclude_unset=True))
    chosen_look(choices)  # A bad one is refused before anything starts.
    metrics = metrics_of(spec.task)
    metric = choices.one_of("metric", metrics) if choices["metric"] else metrics[0]
    with st.sidebar:
        dataset_control(choices)
        sweep_controls(choices, spec)
    lists = chosen_lists(choices, spec)
    firsts = {a: lists[f"{a}s"][0] for a in AXES if choices[a] and a != "curvature"}
    spec = spec.but(**firsts)  # Advanced shows the preset for these.
    with settings.advanced(choices, spec, without=("noise", "gamma")) as section:
        graph = section.load_graph()
        runs = sweep_specs(graph, spec, **lists)
        section.resolved = resolved = resolve(graph, spec)
    specs = [resolve(graph, run) for run in runs]
    job = current_job("sweep", graph, specs, choices["device"], Watching(SWEEP_FRAMES))

# A sweep can take minutes, so a change of one control does not start it.
busy = is_busy(job.start() if first_visit else job)
unit = TASKS[spec.task].unit(graph)
curve = Curve.of(job.runs, metric, unit)
with st.container(horizontal=True, vertical_alignment="center"):
    st.markdown(f"{describe_graph(graph, resolved)} · runs: {len(job.runs)}", width="stretch")
    if job.replay:
        st.badge("From the store", color="violet")
    transport_buttons(job, unit="sweep")
with st.container(horizontal=True, vertical_alignment="center", key="backstage-examples"):
    for name in EXAMPLES:
        st.button(
            name,
            type="tertiary",
            icon=":material/play_arrow:",
            help="Run this example.",
            on_click=partial(run_example, name),
        )
with st.container(horizontal=True, vertical_alignment="center", key="backstage-view"):
    st.selectbox(
        "Metric",
        format_func=lambda name: METRICS[name].label,
        label_visibility="collapsed",
        help=METRICS[metric].meaning,
        width=180,
        **choices.bind("metric", metric, among=metrics),
    )
    view = view_control(choices, curve)
    st.space("stretch")
    pick = chosen_pick(choices, curve)
    finer = refined_curvatures(shown_part(curve, view, pick))
    st.button(
        "Refine",
        icon=":material/zoom_in:",
        help="Train more curvatures on each side of the best on validation, for each curve shown.",
        disabled=not curve.finished or finer == curve.values("curvature"),
        on_click=partial(refine, finer, {a: pick.point.place[a] for a in held_axes(curve, view)}),
    )
with st.container():
    show_problems(job)

notes = as_text(" ".join(sweep_remarks(graph, spec, specs)))
command = sweep_command(graph, runs, choices["device"])


def draw() -> None:
    now = Curve.of(job.runs, metric, unit)
    show_status(job, now)
    with show_exploration(choices, job, now, view):
        st.caption(notes)
        show_downloads(job, command)


# Streamlit keeps the old chart under the new one until a rerun ends, which would jolt the page.
st.html("<style>.st-key-curve ~ .st-key-curve {display: none}</style>")
keep_in_step(job, draw, busy=busy, every=1)
if curve.finished:
    show_table(curve)
    show_factors(graph, results_of(job))
