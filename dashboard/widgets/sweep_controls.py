"""The sidebar of a sweep, where a control takes a list."""

from typing import Any

import streamlit as st

from dashboard.widgets.choices import Choices
from engine.errors import InputError
from engine.models import MODELS
from engine.runs.curves import AXES
from engine.spec import RunSpec
from engine.tasks import TASKS

MOST_SEEDS = 20


def chosen_lists(choices: Choices, spec: RunSpec) -> dict[str, Any]:
    """The arguments of `sweep_specs`. A claim about dimensions needs the flat twin beside it."""
    if not choices["model"]:
        raise InputError("Choose a model, or several.")
    lists: dict[str, Any] = {
        f"{axis}s": spec.each(axis, choices[axis]) for axis in AXES if choices[axis]
    }
    if len(lists.get("dims", ())) > 1 and 0 not in lists.get("curvatures", [0]):
        lists["curvatures"].insert(0, 0.0)
    return lists | {"seeds": _seeds(choices)}


def sweep_controls(choices: Choices, spec: RunSpec) -> None:
    """They are drawn before the lists are checked, so that a slip can be mended in place."""
    named = dict.fromkeys(name.strip() for name in choices["model"].split(","))
    models = [name for name in named if name in MODELS]

    def choose_task(task: str) -> None:
        serving = [model for model in models if MODELS[model].serves(task)]
        choices.change(task=task, model=",".join(serving) or None, metric=None)

    st.selectbox(
        "Task",
        format_func=lambda name: TASKS[name].title,
        help=TASKS[spec.task].description,
        **choices.bind("task", spec.task, choose_task, among=TASKS),
    )
    bound = choices.bind("model", models, lambda new: choices.change(model=",".join(new)))
    st.multiselect(
        "Models",
        [name for name, kind in MODELS.items() if name in models or kind.serves(spec.task)],
        default=bound.pop("value"),
        format_func=lambda name: MODELS[name].title,
        help="Each gets a curve of its own. A flat model has one point, at c = 0.",
        **bound,
    )
    conditions = bool(choices["noise"] or choices["gamma"])
    _list_control(
        choices,
        "curvature",
        "Curvatures c",
        "0, 1" if conditions else "Eight that suit the graph",
        "From 0 to 100, or learn, as in 0, 0.1, 1. Several dimensions always bring in 0.",
    )
    left, right = st.columns(2)
    with left:
        _list_control(choices, "dim", "Dimensions", "2", "One or several, as in 2, 4, 8.")
    right.number_input(
        "Seeds", 1, MOST_SEEDS, help="Runs at each point.", **choices.bind("seeds", _seeds(choices))
    )
    with st.expander("Noise and γ", expanded=conditions):
        for name, label in [("noise", "Feature noise"), ("gamma", "Inherited features γ")]:
            described = f"{RunSpec.model_fields[name].description} A list, as in 0, 0.2, 1."
            _list_control(choices, name, label, "0", described)


def _list_control(choices: Choices, name: str, label: str, hint: str, help_text: str) -> None:
    def change(text: str) -> None:
        choices.change(**{name: text.strip() or None})

    bound = choices.bind(f"{name}-list", choices[name], change)
    st.text_input(label, placeholder=hint, help=help_text, **bound)


def _seeds(choices: Choices) -> int:
    return int(choices.one_of("seeds", [str(count + 1) for count in range(MOST_SEEDS)]))
