"""The sidebar's controls, built from the engine's own lists, bounds and lines of help."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, get_args, get_origin

import streamlit as st

from dashboard.widgets.choices import Choices
from dashboard.widgets.dataset import load_chosen_graph, size_controls
from engine.geometry import MAX_CURVATURE
from engine.graphs.graph import Graph
from engine.models import MODELS
from engine.spec import RunSpec
from engine.tasks import TASKS
from engine.training.device import DEVICES
from engine.training.resolve import settings_of

_IN_SIGHT = ("task", "model", "curvature", "dim")
_ALWAYS = ("preset", "seed", "control")


def chosen_spec(choices: Choices, *, besides: tuple[str, ...]) -> RunSpec:
    """The choices as a spec, `besides` those that are the page's own."""
    choices.one_of("device", DEVICES)
    return RunSpec(**choices.all(without=("graph", "device", *besides)))


def task_and_model_controls(choices: Choices, spec: RunSpec) -> None:
    def choose_task(task: str) -> None:
        model = spec.model if MODELS[spec.model].serves(task) else "hgcn"
        choices.change(task=task, model=model, metric=None)

    st.selectbox(
        "Task",
        format_func=lambda name: TASKS[name].title,
        help=TASKS[spec.task].description,
        **choices.bind("task", spec.task, choose_task, among=TASKS),
    )
    offered = [n for n, kind in MODELS.items() if n == spec.model or kind.serves(spec.task)]
    st.selectbox(
        "Model",
        format_func=lambda name: MODELS[name].title,
        help=MODELS[spec.model].description,
        **choices.bind("model", spec.model, among=offered),
    )


def curvature_control(choices: Choices, spec: RunSpec) -> None:
    curved = MODELS[spec.model].curved
    value = spec.curvature if curved else 0.0
    steps = {0.0, 0.001, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0, value} - {"learn"}
    st.select_slider(
        "Curvature c",
        [*sorted(steps), "learn"],
        format_func=lambda c: c if c == "learn" else f"{c:g}",
        help="The magnitude of the curvature −c: 0 is flat, and at the right end it is learned. "
        "Values between the steps are under Advanced."
        if curved
        else "This model is flat.",
        disabled=not curved,
        **choices.bind("curvature", value),
    )


def setting_control(choices: Choices, spec: RunSpec, name: str, label: str | None = None) -> None:
    """The widget that suits a field of `RunSpec`."""
    field = RunSpec.model_fields[name]
    label = label or name.replace("_", " ").capitalize()
    options = get_args(field.annotation) if get_origin(field.annotation) is Literal else None
    common = {"help": field.description, **choices.bind(name, getattr(spec, name), among=options)}
    if field.annotation is bool:
        st.toggle(label, **common)
    elif options:
        st.selectbox(label, **common)
    else:
        kind: Any = field.annotation
        bounds = {
            k: kind(getattr(m, k)) for m in field.metadata for k in ("ge", "le") if hasattr(m, k)
        }
        shown: dict[str, Any] = {"format": "%g", "step": 0.01} if kind is float else {}
        st.number_input(label, bounds["ge"], bounds["le"], **shown, **common)


@dataclass
class Advanced:
    choices: Choices
    resolved: RunSpec
    """The values to show; a page sets it once the preset has been filled in."""

    def load_graph(self) -> Graph:
        return load_chosen_graph(self.choices)


@contextmanager
def advanced(
    choices: Choices, spec: RunSpec, *, without: tuple[str, ...] = ()
) -> Iterator[Advanced]:
    """Draw the section on leaving, after a refusal too: its controls may be the way out."""
    state = Advanced(choices, spec)
    try:
        yield state
    finally:
        _advanced_controls(choices, spec, state.resolved, without)


def _advanced_controls(
    choices: Choices, spec: RunSpec, resolved: RunSpec, without: tuple[str, ...]
) -> None:
    section = st.sidebar.expander("Advanced", key="advanced", on_change="rerun")
    if not section.open:  # Thirty hidden widgets would slow every button.
        return
    with section:
        size_controls(choices)
        if spec.curvature != "learn" and choices.page == "train" and MODELS[spec.model].curved:
            st.number_input(
                "Exact curvature",
                0.0,
                MAX_CURVATURE,
                format="%g",
                help="Any c, between the slider's steps too.",
                **choices.bind("exact", spec.curvature, lambda c: choices.change(curvature=c)),
            )
        elsewhere = (*_IN_SIGHT, *_ALWAYS, *without)
        others = [name for name in settings_of(spec.task, spec.model) if name not in elsewhere]
        for name in [*_ALWAYS, *others]:
            setting_control(choices, resolved, name)
        st.selectbox(
            "Device",
            help="auto takes CUDA where present.",
            **choices.bind("device", choices["device"], among=DEVICES),
        )
        st.button(
            "Reset to the preset",
            help="Forget the changes to the network and its training.",
            on_click=partial(choices.change, **dict.fromkeys(others)),
        )
