"""An uploaded embedding, scored against the chosen graph."""

from functools import partial

import pandas as pd
import streamlit as st

from dashboard.widgets.choices import Choices
from dashboard.widgets.dataset import dataset_control, load_chosen_graph, size_controls
from dashboard.widgets.downloads import download_buttons
from dashboard.widgets.messages import as_text
from engine.analysis.metrics import METRICS
from engine.analysis.scoring import score
from engine.errors import InputError
from engine.figures.disk import disk_figure
from engine.figures.downloads import image_files
from engine.figures.wording import number
from engine.geometry import MAX_CURVATURE
from engine.graphs.embedding_file import read_vectors
from engine.graphs.readers.ambiguity import listed
from engine.spec import RunSpec

_FORMATS = """
| File | Holds |
|---|---|
| CSV, TSV or Excel | A row for each node: its name, then its coordinates |
| word2vec text | The counts of nodes and coordinates, then a line for each node |
| npy | An array with a row for each node; row *i* is the node named *i* |

At c > 0 the points lie in the Poincaré ball of radius 1/√c or on the hyperboloid, and the
coordinates show which. For flat coordinates, set c to 0.
"""


def show_scoring(choices: Choices) -> None:
    if (curvature := RunSpec(curvature=choices["c"]).curvature) == "learn":
        raise InputError("Give the curvature that the embedding ended with, as a number.")
    with st.sidebar:
        dataset_control(choices)
        size_controls(choices)
        st.number_input(
            "Curvature c",
            0.0,
            MAX_CURVATURE,
            step=0.1,
            format="%g",
            help="What the embedding was trained with: usually 1, and 0 if it is flat.",
            **choices.bind("c", curvature),
        )
    graph = load_chosen_graph(choices)
    left, right = st.columns([2, 3])
    upload = left.file_uploader(
        "Embedding",
        key="embedding",
        help="Coordinates for the chosen graph's nodes, trained anywhere. They are not stored.",
    )
    if upload is None:
        right.markdown(_FORMATS)
        right.caption(as_text(f"The nodes of {graph.name} are named {listed(graph.names)}."))
        return

    asked = upload.file_id, graph.digest, curvature
    if st.session_state.get("scored", [None])[0] != asked:
        try:
            with left, st.spinner("Scoring…"):
                vectors = read_vectors(upload.getvalue(), upload.name, graph)
                st.session_state["scored"] = asked, score(graph, vectors, curvature)
        except InputError as error:
            right.error(as_text(error))
            return
    scored = st.session_state["scored"][1]
    left.caption(as_text(" ".join([f"{scored.description}.", *scored.notes, *graph.notes])))
    scores = {METRICS[name].label: number(value) for name, value in scored.scores.items()}
    left.table(pd.Series(scores, name="Against the graph"), border="horizontal")
    right.plotly_chart(disk_figure(scored), key="scored-disk", config={"displaylogo": False})
    with left:
        download_buttons(image_files("disk", partial(disk_figure, scored)), prefix="embedding")
