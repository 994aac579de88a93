"""A sweep as a chart and as a table."""

import pandas as pd
import streamlit as st

from engine.figures.sweep_charts import condition_curve, curvature_curve
from engine.figures.wording import curve_rows, curve_summary
from engine.runs.curves import Curve
from engine.runs.job import Job


def show_curve(job: Job, metric: str, along: str) -> None:
    state, curve = job.state, Curve.of(job.runs, metric)
    if state == "done":
        st.markdown(curve_summary(curve))
    elif state == "ready":
        st.markdown(f"Press **Start** to train on {job.device_name}.")
    elif state == "stopped":
        st.markdown("Stopped early: these are validation scores of unfinished runs.")
    else:
        st.progress(job.fraction_done, f"{state.capitalize()} on {job.device_name}")
    figure = curvature_curve(curve) if along == "curvature" else condition_curve(curve, along)
    st.plotly_chart(figure, key="curve", config={"displaylogo": False})


def show_table(curve: Curve) -> None:
    table = pd.DataFrame(curve_rows(curve))
    st.table(table.set_index(table.columns[0]), border="horizontal")
