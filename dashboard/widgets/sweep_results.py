"""A sweep as a chart beside the picked run's disk, and as a table."""

from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard.widgets.canvases import canvas
from dashboard.widgets.choices import Choices
from dashboard.widgets.jobs import results_of
from dashboard.widgets.looks import chosen_look, keep_look
from dashboard.widgets.sweep_picks import choose, chosen_pick
from engine.figures import morph
from engine.figures.morph.stops import slider
from engine.figures.sweep_plot import CLICKED
from engine.figures.sweep_views import sweep_figure
from engine.figures.sweep_wording import curve_rows
from engine.figures.viewer.scene import scene
from engine.runs.curves import AXES, Curve
from engine.runs.export_tables import runs_table, table_csv, table_json
from engine.runs.job import Job

_UPDATE_DISK = """
  view.tell = ({ c, seed }) => setTriggerValue("rest", { c, seed });
  view.look.tell = (look) => setTriggerValue("look", look);
  view.show(data);
"""


def show_exploration(choices: Choices, job: Job, curve: Curve, view: str) -> DeltaGenerator:
    """Gives the chart's column, which has room under it."""
    pick, clicks = chosen_pick(choices, curve), st.session_state.get("clicks", 0)
    swept = [axis for axis in AXES if len(curve.values(axis)) > 1]

    def note_click() -> None:
        for point in st.session_state["curve"]["selection"]["points"][:1]:
            place = dict(zip(CLICKED, point.get("customdata", ()), strict=False))
            choose(choices, **{name: place.get(name) for name in (*swept, "seed")})
            st.session_state["clicks"] = clicks + 1

    def note_rest() -> None:
        if rest := st.session_state["morph"].get("rest"):
            place = pick.point.place | {"curvature": rest["c"]}
            choose(choices, **{axis: place[axis] for axis in swept}, seed=rest["seed"])

    left, right = st.columns([5, 3], gap="medium")
    # A changed figure is mounted afresh, which clears the selection that would dim all other marks.
    figure = sweep_figure(curve, view, pick).update_layout(meta=clicks)
    left.plotly_chart(figure, key="curve", on_select=note_click, selection_mode="points")
    with right:
        if (stops := slider(job.runs, pick)) is None:
            st.caption("Click a point to see its disk and its fit here, once it has been trained.")
            return left
        disk = canvas("morph", "Morph", morph.parts("morph"), _UPDATE_DISK)
        data = stops | {"scene": scene(job), "clicks": clicks, "look": chosen_look(choices)}
        disk(data=data, on_rest_change=note_rest, **keep_look(choices, "morph"))
    return left


def show_table(curve: Curve) -> None:
    rows = curve_rows(curve)
    columns = {name: [row[name] for row in rows] for name in rows[0]}
    st.table(columns, border="horizontal", hide_index=True)


def show_downloads(job: Job, command: str) -> None:
    def offer(label: str, name: str, help_text: str, data: Any, **state: Any) -> None:
        look: dict[str, Any] = {"icon": ":material/download:", "on_click": "ignore"}
        st.download_button(label, data, name, help=help_text, **look, **state)

    place = st.container(key="backstage-files")
    place.code(command, language=None)
    table = runs_table(results_of(job))
    with place.container(horizontal=True):
        offer("Command", "sweep.sh", "It repeats this sweep in a terminal.", command + "\n")
        for kind, write in [("CSV", table_csv), ("JSON", table_json)]:
            about = "A row for each run, with all its scores and settings."
            name = f"sweep.{kind.lower()}"
            offer(f"Table as {kind}", name, about, partial(write, table), disabled=not table)
