"""The list of stored runs: its filters, and which of its rows are ticked."""

from collections.abc import Callable, Sequence

import streamlit as st

from dashboard.widgets.choices import Choices
from engine.analysis.metrics import METRICS
from engine.errors import InputError
from engine.runs.store_index import StoredRun

_FILTERS: dict[str, tuple[str, Callable[[StoredRun], str]]] = {
    "on": ("Dataset", lambda run: run.graph),
    "task": ("Task", lambda run: run.spec["task"]),
    "model": ("Model", lambda run: run.spec["model"]),
    "dim": ("Dimension", lambda run: str(run.spec["dim"])),
    "status": ("Status", lambda run: run.status),
}
_MOST_IN_A_URL, _ROWS_IN_SIGHT, _ROW_HEIGHT = 100, 6, 30


def filtered_runs(choices: Choices, runs: list[StoredRun]) -> list[StoredRun]:
    matching = runs
    for name, (label, value_of) in _FILTERS.items():
        values = sorted({"", choices[name], *map(value_of, runs)}, key=lambda v: v.zfill(4))
        st.sidebar.selectbox(
            label,
            format_func=lambda value: value or "All",
            help=f"List only the runs with this {label.lower()}.",
            **choices.bind(name, choices[name], _filter_by(choices, name), among=values),
        )
        matching = [run for run in matching if choices[name] in ("", value_of(run))]
    return matching


def choose(choices: Choices, run_ids: Sequence[str]) -> None:
    """Too many for a URL last only as long as the tab."""
    st.session_state["many-runs"] = run_ids
    choices.change(runs="many" if len(run_ids) > _MOST_IN_A_URL else ",".join(run_ids) or "none")


def chosen_runs(choices: Choices, runs: list[StoredRun]) -> list[StoredRun]:
    """Draw the list. Until rows are ticked, the newest is."""
    if not runs:
        st.info("No stored run fits these filters.")
        return []
    ids = [run.id for run in runs]
    special = {"": ids[:1], "none": [], "many": st.session_state.get("many-runs", [])}
    wanted = set(special.get(choices["runs"], choices["runs"].split(",")))
    rows = [row for row, run_id in enumerate(ids) if run_id in wanted]
    if wanted and not rows:
        raise InputError(f"The list has no run {choices['runs']!r:.60}. It may have been deleted.")

    # Rows are ticked by number, so each list is a table of its own.
    key = f"run-list-{hash(tuple(ids))}"
    shown = st.session_state.get(key, {}).get("selection", {})
    if shown.get("cells") or sorted(shown.get("rows", rows)) != rows:
        st.session_state[key] = {"selection": {"rows": rows, "cells": []}}

    def follow_click() -> None:
        picked = st.session_state[key]["selection"]
        choose(choices, [ids[row] for row in [row for row, _ in picked["cells"]] or picked["rows"]])

    st.dataframe(
        _columns(runs),
        key=key,
        on_select=follow_click,
        selection_mode=["multi-row", "single-cell"],
        selection_default={"selection": {"rows": rows}},
        row_height=_ROW_HEIGHT,
        height=_ROW_HEIGHT * min(len(runs), _ROWS_IN_SIGHT) + 37,
        column_config={
            "Stored": st.column_config.DatetimeColumn(format="D MMM, HH:mm"),
            "Test": st.column_config.NumberColumn(format="%.3g"),
        },
        placeholder="–",
    )
    st.caption(
        f"{len(rows):,} of {len(runs):,} ticked. Click a run to replay; tick more to compare."
    )
    return [runs[row] for row in rows]


def _filter_by(choices: Choices, name: str) -> Callable[[str], None]:
    return lambda value: choices.change(**{name: value or None}, runs=None)


def _columns(runs: list[StoredRun]) -> dict[str, list[object]]:
    def setting(name: str) -> list[object]:
        return [run.spec[name] for run in runs]

    return {
        "Stored": [run.saved.astimezone() for run in runs],
        "Dataset": [run.graph for run in runs],
        "Task": setting("task"),
        "Model": setting("model"),
        "dim": setting("dim"),
        "c": [c if c == "learn" else f"{c:g}" for c in setting("curvature")],
        "Seed": setting("seed"),
        "Metric": [METRICS[run.headline[0]].label for run in runs],
        "Test": [run.headline[1] for run in runs],
        "Status": [run.status for run in runs],
        "Run": [run.id for run in runs],
    }
