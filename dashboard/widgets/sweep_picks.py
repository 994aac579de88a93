"""Which view of a sweep is shown, and which run. The URL holds both, as `view`, `at_dim`…"""

from functools import partial

import streamlit as st

from dashboard.widgets.choices import Choices
from engine.figures.sweep_plot import CLICKED
from engine.figures.sweep_views import VIEWS, first_view, held_axes, views_of
from engine.figures.sweep_wording import AXIS_NAMES
from engine.runs.curves import AXES, Curve
from engine.runs.exploring import Pick, pick_run
from engine.runs.sweeps import written

PICKS = tuple(f"at_{name}" for name in CLICKED)


def chosen_pick(choices: Choices, curve: Curve) -> Pick:
    offered = {axis: curve.values(axis) for axis in AXES}
    offered["seed"] = [seed.seed for seed in curve.points[0].seeds]
    wishes = {
        name: value
        for name, values in offered.items()
        for value in values
        if written(value) == choices[f"at_{name}"]
    }
    return pick_run(curve, wishes)


def choose(choices: Choices, **place: object) -> None:
    """None leaves a value to the sweep."""
    choices.change(**{f"at_{k}": None if v is None else written(v) for k, v in place.items()})


def view_control(choices: Choices, curve: Curve) -> str:
    """The views that the swept axes allow, and a value for each axis that the view leaves out."""
    views = views_of(curve)
    view = choices["view"] if choices["view"] in views else first_view(curve)
    if len(views) > 1:
        bound = choices.bind("view", view)
        st.segmented_control(
            "View",
            views,
            default=bound.pop("value"),
            required=True,
            format_func=lambda name: VIEWS[name].title,
            label_visibility="collapsed",
            help="What runs along the chart.",
            **bound,
        )
    place = chosen_pick(choices, curve).point.place
    for axis in held_axes(curve, view):
        hold = partial(lambda name, value: choose(choices, **{name: value}), axis)
        st.selectbox(
            f"At {AXIS_NAMES[axis]}",
            format_func=f"{AXIS_NAMES[axis]} = {{:g}}".format,
            label_visibility="collapsed",
            help="This view shows one value of it at a time.",
            width=130,
            **choices.bind(f"at_{axis}", place[axis], hold, among=curve.values(axis)),
        )
    return view
