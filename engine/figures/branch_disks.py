"""Each of D-HYPR's branches in a disk of its own."""

import numpy as np
import plotly.graph_objects as go
import torch
from plotly.subplots import make_subplots

from engine.figures import palette
from engine.figures.chart_text import as_chart_text
from engine.geometry.space import Space
from engine.graphs.graph import Graph
from engine.graphs.proximity import KINDS
from engine.models.branches import branches_of
from engine.results import RunResult
from engine.tasks.node_classes import classes_of

_MOST_NODES, _ROW_HEIGHT = 3000, 250


def branch_disks(graph: Graph, result: RunResult) -> go.Figure:
    """A row for each order k. Nodes have their label's colour, or else their neighbourhood's."""
    branches, rows, space = branches_of(result.spec), result.spec.orders, Space(result.curvature)
    columns, shown = len(branches) // rows, slice(None, None, -(-graph.nodes // _MOST_NODES))
    titles = [f"{kind}, k = {k}" for kind, k in branches]
    figure = make_subplots(rows, columns, subplot_titles=titles, vertical_spacing=0.16 / rows)
    labels = classes_of(graph, result.spec.classes)
    by_label = np.take(palette.CATEGORICAL, labels.of_examples[shown], mode="wrap")
    by_label[labels.of_examples[shown] < 0] = palette.NEUTRAL
    for index, ((kind, _), picture) in enumerate(zip(branches, result.branches, strict=True)):
        cell = {"row": index // columns + 1, "col": index % columns + 1}
        x, y = space.to_ball(torch.tensor(picture[shown].T)).numpy()
        colour = palette.NEIGHBOURHOODS[KINDS.index(kind)]
        figure.add_scatter(
            x=x,
            y=y,
            mode="markers",
            text=[as_chart_text(name) for name in graph.names[shown]],
            hoverinfo="text",
            marker={
                "size": 3 if len(x) > 500 else 5,
                "color": by_label if labels.names else colour,
            },
            **cell,
        )
        if result.curvature:
            rim = result.curvature**-0.5
            corners = {"x0": -rim, "y0": -rim, "x1": rim, "y1": rim}
            figure.add_shape(type="circle", **corners, line={"color": colour, "width": 1.5}, **cell)
            whole = {"range": [-1.04 * rim, 1.04 * rim], **cell}
            figure.update_xaxes(**whole).update_yaxes(**whole)
        figure.update_yaxes(scaleanchor=f"x{index + 1}" if index else "x", **cell)
    figure.update_annotations(font_size=14).update_xaxes(visible=False).update_yaxes(visible=False)
    margin = {"t": 30, "b": 5, "l": 0, "r": 0}
    return figure.update_layout(showlegend=False, height=rows * _ROW_HEIGHT, margin=margin)
