import re

import numpy as np
import pytest
import torch
from playwright.sync_api import expect

from benchmarks.browser import VIEWER, wait_for_epoch, wait_for_paint
from engine import RunSpec, load_graph, train
from engine.geometry.space import Space
from engine.tasks.edge_split import EdgeSplit
from tests.dashboard.late_calls import hold_calls, release_in_reverse

QUICK = "pace=full&epochs=60"


def button(page, name):
    """While a script runs, Streamlit's header has a Stop button of its own."""
    return page.get_by_role("main").get_by_role("button", name=name, exact=True)


def newest(page):
    return page.evaluate(f"{VIEWER}.recording.newest")


def finish(page, query):
    page.goto(f"/?{query}&{QUICK}")
    expect(button(page, "Train again")).to_be_visible()
    page.wait_for_function(f"(r => r?.ready && r.epoch === r.newest)({VIEWER}?.recording)")
    expect(page.locator(".scores").first).to_contain_text("Test:")


def pixel_of(page, node):
    """Where a node is in the first disk, on the page."""
    box = page.locator(".panel canvas").first.bounding_box()
    pixel = page.evaluate(f"{VIEWER}.panels[0].lens.pixels[{node}]")
    return box["x"] + pixel["x"], box["y"] + pixel["y"]


def wait_until_centred(page, node):
    page.wait_for_function(
        f"{VIEWER}.panels.map(p => p.lens.seen[{node}]).every(p => Math.hypot(p.x, p.y) < 1e-9)"
    )


def search(page, name):
    page.get_by_label("Find a node").fill(name)
    page.keyboard.press("Enter")


def test_it_opens_training_the_tree_beside_its_twin(page):
    page.goto("/")
    wait_for_epoch(page, 5)
    expect(page.locator(".title")).to_have_text(["HGCN, dim 2, c = 1", "HGCN, dim 2, flat twin"])
    expect(page.locator(".status")).to_contain_text("Training on")
    expect(page.locator(".remarks").first).to_contain_text("Projection of 5 dimensions")
    painted = """canvas => canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height)
        .data.filter((value, at, all) => value !== all[at % 4]).length"""
    assert [canvas.evaluate(painted) > 5000 for canvas in page.locator(".viewer canvas").all()] == [
        True
    ] * 4


def test_a_run_pauses_steps_and_survives_a_reload_and_a_change_of_page(page):
    page.goto("/?graph=karate&epochs=100000")
    wait_for_epoch(page, 10)
    button(page, "Pause").click()
    expect(page.locator(".status")).to_contain_text("Paused")
    paused_at = newest(page)
    button(page, "Step").click()
    expect(page.locator(".epoch")).to_have_text(f"Epoch {paused_at + 1} of 100000")

    page.reload()
    expect(page.locator(".epoch")).to_have_text(f"Epoch {paused_at + 1} of 100000")
    page.get_by_role("link", name="Sweep").click()
    expect(page.get_by_role("button", name="Distances on a grid")).to_be_visible()
    page.get_by_role("link", name="Train").click()
    expect(page.locator(".epoch")).to_have_text(f"Epoch {paused_at + 1} of 100000")
    expect(page).to_have_url(re.compile("graph=karate"))

    button(page, "Resume").click()
    wait_for_epoch(page, paused_at + 20)
    job = page.evaluate(f"{VIEWER}.recording.job")
    page.reload()
    wait_for_epoch(page, paused_at + 40)
    assert page.evaluate(f"{VIEWER}.recording.job") == job
    button(page, "Stop").click()
    expect(page.locator(".status")).to_contain_text("Stopped")
    expect(page.get_by_text("Neighbour mAP")).to_be_visible()


def test_a_run_stopped_in_a_pause_ends_on_its_result(page):
    page.goto("/?graph=karate&epochs=100000&seed=6")
    wait_for_epoch(page, 3)
    button(page, "Pause").click()
    expect(page.locator(".status")).to_contain_text("Paused")
    button(page, "Stop").click()
    expect(page.locator(".scores")).to_contain_text(["Test:", "Test:"])


def test_a_finished_run_replays_scrubs_and_trains_again(page):
    finish(page, "graph=karate&seed=1")
    page.reload()
    expect(page.get_by_text("Replay from the store")).to_be_visible()
    page.wait_for_function(f"{VIEWER}?.recording.missing?.flat().length === 0 && {VIEWER}.paints")
    page.get_by_label("Timeline").fill("0")
    expect(page.locator(".epoch")).to_have_text("Epoch 0 of 60")
    expect(page.locator(".scores").first).to_contain_text("Validation:")
    button(page, "Train again").click()
    expect(page.locator(".status")).to_contain_text("Done on")
    expect(page.get_by_text("Replay from the store")).to_have_count(0)


def test_a_stored_twin_keeps_pace_with_a_new_run(page):
    page.goto("/?graph=karate&seed=4&epochs=300&pace=full")
    expect(button(page, "Train again")).to_be_visible()
    page.goto("/?graph=karate&seed=4&epochs=300&curvature=3")
    button(page, "Pause").click()
    expect(page.locator(".remarks").last).to_contain_text("replay")
    expect(page.locator(".scores").last).to_contain_text("Validation:")
    assert newest(page) < 300


def test_dragging_is_an_isometry_that_keeps_the_node_under_the_pointer(page):
    finish(page, "graph=tree:3,3&model=points&scale=fixed")
    seen = f"{VIEWER}.panels[0].lens.seen.map(({{x, y}}) => [x, y])"

    def distance(first, second):
        z, w = (complex(*page.evaluate(seen)[node]) for node in (first, second))
        return abs((z - w) / (1 - z * w.conjugate()))

    before, (x, y) = distance(5, 30), pixel_of(page, 1)
    page.mouse.move(x, y)
    expect(page.locator(".readout")).to_contain_text("1 · depth 1 · branch 1")
    page.mouse.down()
    middle = pixel_of(page, 0)
    goal = (middle[0] + 70, middle[1] - 50)
    page.mouse.move(*goal, steps=5)
    page.mouse.up()
    wait_for_paint(page)
    assert pixel_of(page, 1) == pytest.approx(goal, abs=3)
    assert distance(5, 30) == pytest.approx(before, rel=1e-9)

    page.mouse.click(*pixel_of(page, 0))
    wait_until_centred(page, 0)
    page.mouse.wheel(0, -400)
    page.wait_for_function(f"{VIEWER}.panels[0].lens.zoom > 2")


@pytest.mark.parametrize("dim", [2, 4])
def test_two_found_nodes_show_their_path_and_the_engines_distance(
    page, server_folder, monkeypatch, dim
):
    finish(page, f"graph=mammals&model=points&curvature=0.3&start=random&dim={dim}")
    search(page, "carnivore")
    graph = load_graph("mammals")
    wait_until_centred(page, graph.names.index("carnivore"))
    page.get_by_label("View", exact=True).select_option("radii")
    page.get_by_label("Colour by").select_option("error")
    expect(page.locator(".legend")).to_contain_text("hops off")
    page.get_by_label("Measure").check()
    for name in ("dog", "lion"):
        search(page, name)

    monkeypatch.setenv("HYPERLENS_CACHE", str(server_folder / "cache"))
    result = train(
        graph, RunSpec(model="points", curvature=0.3, start="random", dim=dim, epochs=60)
    )
    assert result.cached
    distances = Space(0.3).all_distances(torch.tensor(result.points.T))
    expected = distances[graph.names.index("dog"), graph.names.index("lion")].item()
    expect(page.locator(".readout")).to_contain_text("dog to lion: 5 hops")
    expect(page.locator(".readout")).to_contain_text(f"hyperbolic {expected:.3g}")


def test_controls_change_the_run_and_the_url(page):
    finish(page, "graph=karate&seed=2")
    page.get_by_label("Dimension", exact=True).fill("3")
    page.keyboard.press("Enter")
    expect(page.locator(".title").first).to_have_text("HGCN, dim 3, c = 1")
    expect(page).to_have_url(re.compile("dim=3"))
    page.get_by_role("tab", name="3-D ball").click()
    expect(page.locator(".js-plotly-plot")).to_have_count(2)
    page.get_by_text("Advanced").click()
    page.get_by_label("Exact curvature", exact=True).fill("0.45")
    page.keyboard.press("Enter")
    expect(page.locator(".title").first).to_have_text("HGCN, dim 3, c = 0.45")
    page.get_by_text("Control", exact=True).click()
    expect(page.get_by_text("shuffled targets")).to_be_visible()


def test_a_click_counts_though_it_travels_with_a_wish_of_the_view(page):
    click_with_a_wish = f"target => {{ {VIEWER}.ask({{ node: null }}); target.click(); }}"
    finish(page, "graph=karate&seed=5&model=gcn")
    job = page.evaluate(f"{VIEWER}.recording.job")
    button(page, "Train again").evaluate(click_with_a_wish)
    page.wait_for_function(f"job => {VIEWER}.recording.job !== job", arg=job)
    expect(page.get_by_role("tab", name="Test scores")).to_be_visible()
    page.get_by_role("spinbutton", name="Dimension").locator("xpath=../..").get_by_test_id(
        "stNumberInputStepUp"
    ).evaluate(click_with_a_wish)
    expect(page.locator(".title").first).to_contain_text("dim 3")


def test_a_diverged_run_says_what_to_try(page):
    finish(page, "graph=karate&model=gcn&learning_rate=1000")
    expect(page.get_by_role("alert")).to_contain_text("Try a learning rate")


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("?dim=0", "dim must be greater than or equal to 1"),
        ("?graph=server.log", "There is no graph named 'server.log'"),
        ("?graph=tree:20,12", "may have 500,000 nodes"),
        ("?model=**a**![x](/x.png)<b>", "not '**a**![x](/x.png)<b>'"),
        ("?model=:smile: www.a.example `a@b.example", "':smile: www.a.example `a@b.example'"),
        ("?task=nr&model=points", "serves only pdp"),
        ("sweep?curvature=0,-1", "curvature must be 0"),
        ("sweep?seeds=1000", "seeds must be"),
    ],
)
def test_a_bad_url_gives_a_message_and_starts_nothing(page, query, message):
    page.goto(f"/{query}")
    expect(page.get_by_role("alert")).to_contain_text(message)
    assert page.get_by_role("alert").locator("a, img, strong").count() == 0
    expect(button(page, "Back to the defaults")).to_be_visible()
    assert page.locator(".viewer").count() == button(page, "Pause").count() == 0


def inked(page, chart):
    """How many colours a chart's canvas has on it."""
    pixels = "c => c.getContext('2d').getImageData(0, 0, c.width, c.height).data.buffer"
    return page.locator(chart).last.evaluate(f"c => new Set(new Uint32Array(({pixels})(c))).size")


def test_links_are_charted_and_their_held_out_edges_marked(page):
    finish(page, "graph=tree:3,4&task=lp")
    expect(page.locator(".scores").first).to_contain_text(re.compile(r"AUC ↑ .* AP ↑"))
    expect(page.locator(".remarks").first).to_contain_text("embedding stress")
    expect(page.locator(".legend")).to_contain_text("held-out edge")
    expect(page.get_by_text("cuts this graph apart")).to_be_visible()
    assert page.evaluate(f"{VIEWER}.heldOut.size") == 18
    assert min(inked(page, chart) for chart in (".roc", ".precision", ".learning")) > 50


def test_classes_get_a_confusion_matrix_for_each_twin(page):
    finish(page, "graph=karate&task=nc")
    expect(page.locator(".scores").last).to_contain_text("Macro-F1 ↑")
    expect(page.locator(".confusion")).to_have_count(2)
    assert inked(page, ".confusion") > 50
    page.get_by_label("Colour by").select_option("error")
    expect(page.locator(".legend")).to_contain_text("wrong")


def test_dhypr_trains_live_and_shows_direction_neighbourhoods_and_branches(page):
    page.goto("/?graph=digraph&task=lp&model=dhypr&epochs=100000&schedule=constant&extra_dims=0")
    wait_for_epoch(page, 100)
    expect(page.locator(".scores").first).to_contain_text(re.compile("Validation: .* Direction"))
    expect(page.locator(".legend")).to_contain_text(re.compile("negative arc.*size shows mass"))
    button(page, "Stop").click()
    expect(page.locator(".scores").first).to_contain_text("Test:")
    expect(page.locator(".remarks").first).to_contain_text(
        re.compile("degrees alone: .* Direction")
    )

    seen = EdgeSplit(load_graph("digraph"), 0).visible
    search(page, "25")
    arriving = int((seen.arcs[:, 1] == 25).sum())
    expect(page.locator(".legend")).to_contain_text(f"diffusion-in ({arriving})")

    page.get_by_label("Measure").check()
    lone, hub = (np.argsort(np.bincount(seen.arcs[:, 1], minlength=300))[at] for at in (0, -1))
    for node in (lone, hub):
        search(page, str(node))
    expect(page.locator(".readout")).to_contain_text("p(→)")
    there, back = re.search(
        r"p\(→\) (\S+) against p\(←\) ([^;)]+)", page.inner_text(".readout")
    ).groups()
    assert float(there) > float(back)

    page.get_by_role("tab", name="Branches").click()
    expect(page.locator(".annotation-text")).to_have_count(8)


def test_signs_get_a_confusion_matrix(page):
    finish(page, "graph=digraph&task=sp&model=dhypr")
    assert inked(page, ".confusion") > 50
    expect(page.locator(".legend")).to_contain_text("negative arc")


def test_the_newest_message_counts_when_the_browser_delivers_them_out_of_order(page):
    hold_calls(page)
    page.goto("/?graph=tree:2,3&epochs=100000")
    page.wait_for_function("held.length > 4")
    button(page, "Stop").click()
    expect(page.get_by_role("tab", name="Test scores")).to_be_visible()
    release_in_reverse(page)
    expect(page.locator(".scores").first).to_contain_text("Test:")
