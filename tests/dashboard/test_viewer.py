"""The canvas viewer by itself, in a blank page."""

import json

import networkx as nx
import numpy as np
import pytest
from playwright.sync_api import expect

from engine import Graph, Job, RunSpec, load_graph
from engine.figures import viewer
from engine.figures.viewer import feed
from engine.figures.viewer.scene import scene

SHOW = """
window.viewer = new Viewer(document.querySelector(".viewer"));
Object.assign(window, { linksToDraw, decode });
window.texts = new Set();
const fillText = CanvasRenderingContext2D.prototype.fillText;
CanvasRenderingContext2D.prototype.fillText = function (text, ...at) {
  if (this.canvas.className) texts.add(`${this.canvas.className}: ${text}`);
  fillText.call(this, text, ...at);
};
"""


def trained(graph, **settings):
    job = Job(graph, [RunSpec(**settings)])
    job.wait()
    return job


@pytest.fixture
def show(browser):
    page, problems = browser.new_page(viewport={"width": 1000, "height": 900}), []
    page.on("pageerror", lambda error: problems.append(error.stack))

    def show(job):
        html, css, js = viewer.parts()
        page.set_content(f"<style>{css}</style>")
        page.evaluate("html => (document.body.innerHTML = html)", html)
        page.add_script_tag(content=js + SHOW, type="module")
        page.wait_for_function("window.viewer")
        page.evaluate("scene => viewer.show(JSON.parse(scene))", json.dumps(scene(job)))
        message = feed.encode(job).decode("latin-1")
        page.evaluate("m => viewer.receive(Uint8Array.from(m, c => c.charCodeAt()))", message)
        page.wait_for_function("viewer.paints")
        return page

    yield show
    page.close()
    assert not problems


def test_a_large_disk_draws_the_trunk_first_and_twigs_where_one_looks(show):
    graph = load_graph("tree:6,5")
    page = show(trained(graph, model="points", epochs=1))
    drawn = "[...linksToDraw(viewer.panels[0].lens, viewer.graph)]"
    outer_depth = graph.depths[graph.edges].max(axis=1)
    links = page.evaluate(drawn)
    assert len(links) <= 1500
    assert set(np.flatnonzero(outer_depth <= 2)) <= set(links)
    expect(page.locator(".legend")).to_contain_text("edges thinned")

    twig = max(set(range(len(graph.edges))) - set(links))
    leaf = graph.edges[twig, 1]
    page.evaluate(f"viewer.choose({leaf}, {{}})")
    page.wait_for_function("!viewer.panels[0].lens.gliding")
    assert twig in page.evaluate(drawn)

    page.evaluate("viewer.part('model').value = 'radii'; viewer.part('reset').click()")
    page.wait_for_function("!viewer.panels[0].lens.gliding")
    unmarked = """() => {
        const { lens, surface: { context } } = viewer.panels[0];
        const blank = ({ x, y }) => context.getImageData(x, y, 1, 1).data.every((v) => v > 200);
        return lens.pixels.filter((_, node) => node % 97 === 0).filter(blank).length;
    }"""
    assert page.evaluate(unmarked) == 0


def test_targets_far_below_zero_get_axes_and_colours_of_their_own(show):
    tree = load_graph("tree:3,4")
    targets = -5000 - 250.5 * tree.depths + np.random.default_rng(0).normal(0, 20, tree.nodes)
    page = show(trained(Graph.from_edges("own", tree.edges, targets=targets), task="nr", epochs=30))
    texts = page.evaluate("[...texts]")
    assert {"fit: True target", "fit: Predicted target", "learning: MAE ↓"} <= {*texts}
    ticks = [float(text[5:]) for text in texts if text.startswith("fit: ") and text[-1].isdigit()]
    assert len(ticks) > 3
    assert -6400 < min(ticks) < max(ticks) < -5000
    expect(page.get_by_label("Colour by")).to_have_value("target")
    expect(page.locator(".legend")).to_contain_text(f"≤ {np.quantile(targets, 0.02):.0f}"[:5])
    page.evaluate("viewer.hover(7); viewer.redraw()")
    expect(page.locator(".readout")).to_contain_text(f"target {targets[7]:.0f}"[:11])
    assert "hops" not in page.inner_text(".viewer")
    assert "Stress" not in page.inner_text(".scores")


@pytest.mark.parametrize("directed", [False, True])
def test_a_measured_path_is_the_shortest_by_length(show, directed):
    edges = load_graph("grid:6,6").edges[:, ::-1]
    lengths = np.random.default_rng(0).lognormal(0, 1, len(edges))
    graph = Graph.from_edges("roads", edges, lengths=lengths, directed=directed)
    page, oracle = show(trained(graph, epochs=2)), nx.Graph()
    oracle.add_weighted_edges_from(zip(*edges.T, lengths / np.median(lengths), strict=True))
    distance, path = nx.single_source_dijkstra(oracle, 0, 35)
    assert page.evaluate("[...viewer.graph.path(0, 35)]") == path
    page.evaluate("[0, 35].forEach((node) => viewer.choose(node, { shiftKey: true }))")
    page.evaluate("viewer.redraw()")
    expect(page.locator(".readout")).to_contain_text(f"{distance:.3g} median lengths in the graph")
    assert "fit: True distance (median lengths)" in page.evaluate("[...texts]")


def test_a_late_answer_from_the_page_does_not_undo_a_newer_choice(show, small_tree):
    page = show(trained(small_tree, model="points", epochs=1))

    def colour_after(answer):
        look = {"disk": "radii", "colour": answer, "slow": ""}
        page.evaluate("look => viewer.show(viewer.scene, look)", look)
        return page.get_by_label("Colour by").input_value()

    page.get_by_label("View", exact=True).select_option("radii")
    page.get_by_label("Colour by").select_option("depth")
    assert [colour_after(answer) for answer in ("", "depth", "error")] == ["depth"] * 2 + ["error"]


def test_earlier_frames_that_arrive_late_do_not_take_the_picture_back(show, small_tree):
    job = trained(small_tree, model="points", epochs=20)
    messages = [feed.encode(job, wanted).decode("latin-1") for wanted in ([], [range(20)])]
    epochs_shown = """messages => messages.map((message, now) => {
        if (!now) window.recording = new viewer.recording.constructor();
        recording.receive(decode(Uint8Array.from(message, c => c.charCodeAt())), 1000 + now);
        recording.advance(1000 + now);
        return recording.at(0).frame.epoch;
    })"""
    assert show(job).evaluate(epochs_shown, messages) == [20, 20]


def test_a_frame_is_sent_once_and_in_float64_only_near_the_rim(small_tree):
    def frames(job, *wanted, **more):
        message = feed.encode(job, *wanted, **more)
        header = json.loads(message[4 : 4 + int.from_bytes(message[:4], "little")])
        return {frame["key"]: frame["precise"] for frame in header["runs"][0]["frames"]}

    job, delivered = trained(small_tree, model="points", curvature=0.1, epochs=2), set()
    assert frames(job, delivered=delivered) == {-1: False}
    assert frames(job, delivered=delivered) == {}
    assert set(frames(job, [[0, -1]], delivered=delivered)) == {0, -1}
    deep = trained(load_graph("tree:2,6"), model="points", curvature=25, scale="fixed", epochs=2)
    assert 5 * np.linalg.norm(deep.runs[0].frames[-1].picture, axis=1).max() > 12
    assert frames(deep) == {-1: True}
