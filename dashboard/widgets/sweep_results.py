"""A sweep as a chart and as a table."""

import pandas as pd
import streamlit as st

from engine.figures.curvature_curve import curvature_curve
from engine.figures.wording import curve_rows, curve_summary
from engine.runs.job import Job
from engine.runs.sweeps import Curve


def show_curve(job: Job, metric: str) -> None:
    state, curve = job.state, Curve.of(job.runs, metric)
    if state == "done":
        st.markdown(curve_summary(curve))
    elif state == "ready":
        st.markdown(f"Press **Start** to train on {job.device_name}.")
    elif state == "stopped":
        st.markdown("Stopped early: these are validation scores of unfinished runs.")
    else:
        st.progress(job.fraction_done, f"{state.capitalize()} on {job.device_name}")
    st.plotly_chart(curvature_curve(curve), key="curve", config={"displaylogo": False})


def show_table(curve: Curve) -> None:
    st.table(pd.DataFrame(curve_rows(curve)).set_index("c"), border="horizontal")
