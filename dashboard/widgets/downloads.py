"""Buttons for the files that results can be exported as. A file is made when it is asked for."""

import mimetypes

import streamlit as st

from dashboard.widgets.messages import as_text
from engine.figures.downloads import CONTENTS, FIGURES, Files, run_files
from engine.figures.run_charts import run_titles
from engine.graphs.graph import Graph
from engine.results import RunResult
from engine.runs.export import is_current
from engine.runs.export_command import repeat_of


def show_downloads(graph: Graph, results: list[RunResult]) -> None:
    """One run's files, and the command that repeats it. A second result is its flat twin."""
    result = results[0]
    if len(results) > 1:
        titled = dict(zip(run_titles(results), results, strict=True))
        about = "Whose files to download."
        result = titled[st.radio("Run", list(titled), help=about, horizontal=True)]
    beside = results[1] if len(results) > 1 and result is results[0] else True
    files = run_files(graph, result, twin=beside)
    if not is_current(graph, result):
        files = {name: make for name, make in files.items() if not name.startswith("predictions")}
    download_buttons(files, prefix=result.run_id[:8])
    repeat = repeat_of(graph, result)
    st.caption(as_text(repeat.caveat or "On an empty store, this repeats the run exactly."))
    st.code(repeat.command, language="sh", wrap_lines=True)


def download_buttons(files: Files, *, prefix: str) -> None:
    """Data on the left and figures on the right, with a row for each kind of content."""
    mixed = len({name.endswith(FIGURES) for name in files}) > 1
    sides = [column.container(gap=None) for column in st.columns(1 + mixed)]
    rows = {}
    for name, make in files.items():
        content, kind = name.split(".")
        if content not in rows:
            side = sides[-1 if kind in FIGURES else 0]
            rows[content] = side.container(horizontal=True, vertical_alignment="center")
        rows[content].download_button(
            name,
            make,
            f"{prefix}-{name}",
            mimetypes.guess_type(name)[0] or "application/octet-stream",
            key=f"download-{prefix}-{name}",
            help=f"{CONTENTS[content]}.",
            on_click="ignore",
            type="tertiary",
            icon=":material/download:",
        )
