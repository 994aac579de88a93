"""A page's job: finding it, steering it, and keeping the page in step with it."""

from collections.abc import Callable, Sequence

import streamlit as st

from dashboard.widgets.messages import as_text
from dashboard.widgets.viewer_id import viewer_id
from engine.errors import InputError
from engine.graphs.graph import Graph
from engine.runs.board import Board
from engine.runs.job import Job, Watching
from engine.spec import RunSpec


@st.cache_resource(show_spinner=False)
def _board() -> Board:
    return Board()


def current_job(
    page: str, graph: Graph, specs: Sequence[RunSpec], device: str, watching: Watching
) -> Job:
    """The job for these resolved specs. The one that the page showed before is let go."""
    wanted, restart = (graph.digest, tuple(specs), device), st.session_state.pop("restart", None)
    shown, job = st.session_state.get(f"{page}-job", (None, None))
    if shown != wanted or restart:
        if job is not None and shown != wanted:
            _board().leave(viewer_id(), job)
            del st.session_state[f"{page}-job"]
        job = _board().job_for(
            graph,
            specs,
            device=device,
            watching=watching,
            again=restart == "afresh",
            revive=bool(restart),
        )
        st.session_state[f"{page}-job"] = wanted, job
    job.watching = watching
    return job.start() if restart else job


def transport_buttons(job: Job, *, unit: str, single_steps: bool = False) -> None:
    """Start, pause, step and stop. `unit` is "run" or "sweep"."""
    controls, state = job.controls, job.state

    def restart(how: str) -> None:
        st.session_state["restart"] = how

    if state == "ready":
        st.button(
            "Start", type="primary", help=f"Train this {unit}.", on_click=restart, args=["missing"]
        )
    elif state in ("stopped", "failed") and unit == "sweep":
        help_text = "Train the runs that did not finish."
        st.button("Continue", type="primary", help=help_text, on_click=restart, args=["missing"])
    elif job.ended:
        help_text = f"Train this {unit} afresh, and replace the stored one."
        st.button("Train again", type="primary", help=help_text, on_click=restart, args=["afresh"])
    elif state == "paused":
        st.button("Resume", type="primary", help="Go on training.", on_click=controls.resume)
    else:
        st.button(
            "Pause", type="primary", help="Hold training where it is.", on_click=controls.pause
        )
    inactive = state not in ("training", "paused")
    if single_steps:
        st.button(
            "Step", help="Pause, and take one epoch.", on_click=controls.step, disabled=inactive
        )
    st.button(
        "Stop",
        help="End here, and score the best epoch so far.",
        on_click=controls.stop,
        disabled=inactive,
    )


def keep_in_step(job: Job, draw: Callable[[], None], *, busy: bool, every: float) -> None:
    """Call `draw` on a timer while the job is `busy`, and rerun the page when that changes."""

    @st.fragment(run_every=every if busy else None)
    def tick() -> None:
        _board().note_presence(viewer_id(), job)
        if job.busy != busy:
            st.rerun()
        draw()
        job.request_frames()

    tick()


def show_problems(job: Job) -> None:
    if isinstance(job.error, InputError):
        st.error(as_text(job.error))
    elif job.error:
        st.exception(job.error)
    if job.store_problem:
        st.warning(as_text(job.store_problem))
