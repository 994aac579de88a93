import dataclasses
import io
import itertools
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from PIL import Image

from engine import Graph, InputError, disk_figure, load_graph, score, train
from engine.figures.chart_text import shown_text
from engine.figures.run_charts import charts_of
from engine.figures.still import _draw, still_image
from tests.helpers import plain

NAMES = ["<img src=x onerror=alert(1)>", "=1+1", "**a**", "猫", "$x^2$", "_a &amp; 'b'", "a\x01b"]
SHOWN = [name.replace("\x01", " ") for name in NAMES]


def texts(figure):
    svg = ElementTree.fromstring(still_image(figure, "svg"))
    return {text.text for text in svg.iter("{http://www.w3.org/2000/svg}text")}


def test_names_stay_text_in_the_disk_and_its_file():
    ring = Graph.from_edges("<b>$a$", [(i, (i + 1) % 7) for i in range(7)], names=NAMES)
    angles = 2 * np.pi * np.arange(7) / 7
    figure = disk_figure(score(ring, 0.5 * np.column_stack([np.cos(angles), np.sin(angles)]), 1))
    markup = [*figure.data[-1].text, *figure.data[-2].hovertext, figure.layout.title.text]
    assert not set("<$") & set("".join(markup))
    assert sorted(map(shown_text, figure.data[-1].text)) == sorted(SHOWN)
    assert {*SHOWN, "The embedding against <b>$a$"} <= texts(figure)
    assert matplotlib.rcParams["text.parse_math"]
    assert still_image(figure, "svg") == still_image(figure, "svg")


def test_class_names_stay_text_in_legends_and_ticks(small_tree):
    graph = dataclasses.replace(small_tree, labels=tuple((NAMES[:2] + NAMES[4:6]) * 10))
    result = train(graph, plain(task="nc", classes="labels", epochs=2))
    for figure in (disk_figure(result), charts_of(graph, [result])["confusion"]()):
        assert {*NAMES[4:6], "=1+1"} <= texts(figure)


def test_edges_are_arcs_that_meet_the_rim_at_right_angles():
    path = Graph.from_edges("path", [(0, 1), (1, 2), (2, 3), (3, 4), (0, 4)], root=2)
    points = np.array([[0.4, 0.1], [0.3, -0.2], [0, 0], [-0.1, 0.3], [0.1, 0.45]])
    rim, edges, *_, nodes, _ = disk_figure(score(path, points, 4)).data
    np.testing.assert_allclose(np.hypot(rim.x, rim.y)[:-1], 0.5)
    arcs = np.column_stack([edges.x, edges.y]).reshape(5, -1, 2)[:, :-1]
    np.testing.assert_allclose(
        arcs[:, [0, -1]], np.column_stack([nodes.x, nodes.y])[path.edges], atol=1e-9
    )
    # A circle about m is orthogonal to the rim if its points have 2·x·m = |x|² + 1/c.
    arc = arcs[1]
    middle = np.linalg.lstsq(2 * arc, (arc**2).sum(axis=1) + 0.25)[0]
    np.testing.assert_allclose(2 * arc @ middle, (arc**2).sum(axis=1) + 0.25)


def test_drawn_names_do_not_overlap():
    graph = load_graph("mammals")
    points = np.random.default_rng(0).uniform(-0.7, 0.7, (graph.nodes, 2))
    figure = _draw(disk_figure(score(graph, points, 1), labels=80))
    figure.draw_without_rendering()
    boxes = [
        text.get_window_extent() for text in figure.axes[0].texts if text.get_text() in graph.names
    ]
    assert len(boxes) == 80
    assert not any(a.overlaps(b) for a, b in itertools.combinations(boxes, 2))


def test_a_flat_run_has_no_rim_and_a_projection_says_so(small_tree):
    figure = disk_figure(train(small_tree, plain(curvature=0, dim=4, epochs=2)), labels=0)
    assert sum(trace.mode == "lines" for trace in figure.data) == 1
    assert figure.layout.title.subtitle.text.startswith("Euclidean plane; a projection")
    assert Image.open(io.BytesIO(still_image(figure, "png"))).width > 1500
    with pytest.raises(InputError, match="not by 'target'"):
        disk_figure(train(small_tree, plain(curvature=0, dim=4, epochs=2)), colour="target")
