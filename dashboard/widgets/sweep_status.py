"""One line on where a sweep stands: its cost, its progress or its outcome."""

import streamlit as st

from dashboard.widgets.jobs import seat_at
from engine.figures.sweep_wording import curve_summary, describe_cost, describe_time_left
from engine.runs.curves import Curve
from engine.runs.estimate import Countdown, estimate
from engine.runs.job import Job


def show_status(job: Job, curve: Curve) -> None:
    state = seat.state if (seat := seat_at(job)) else job.state
    if st.session_state.get("countdown", (None,))[0] != (job.id, state):  # A pause is no rate.
        st.session_state["countdown"] = (job.id, state), Countdown()
    if state == "done":
        st.markdown(curve_summary(curve))
    elif state == "ready":
        st.markdown(f"Press **Start** to train {describe_cost(job, estimate(job))}.")
    elif state in ("stopped", "failed"):
        st.markdown(
            "Stopped early: these are validation scores. "
            f"**Continue** trains {describe_cost(job, estimate(job))}."
        )
    else:
        ended = sum(run.result is not None for run in job.runs)
        told = [
            f"{state.capitalize()} on {job.device_name}",
            f"{ended} of {len(job.runs)} runs done",
        ]
        if state == "training":
            told += describe_time_left(job, st.session_state["countdown"][1].seconds_left(job))
        st.progress(job.fraction_done, " · ".join(told))
