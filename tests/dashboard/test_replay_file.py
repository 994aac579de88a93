"""Exported replays, opened from disk."""

import re
from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import expect
from typer.testing import CliRunner

from benchmarks.browser import VIEWER, wait_for_epoch, wait_for_paint
from engine import Graph, InputError, Job, RunSpec, load_graph, replay_html, train
from engine.cli.main import app
from engine.figures.viewer.answers import about_node, about_pair
from engine.runs.export_command import twin_of
from engine.runs.progress import RunProgress
from engine.training.resolve import flat_twin

HOSTILE = "</script><!--<script>alert(1)</script><img src=//x.invalid/x> $script 猫"
LENS = f"{VIEWER}.panels[0].lens"


@pytest.fixture
def page(browser):
    """Fails its test on an error, a dialog, or a request for anything but the pages themselves."""
    context = browser.new_context(has_touch=True, offline=True, color_scheme="dark")
    page, problems = context.new_page(), []
    page.on("pageerror", lambda error: problems.append(error.stack))
    page.on("console", lambda message: problems.append(message.text))
    page.on("dialog", lambda dialog: problems.append(dialog.message))
    page.on("request", lambda r: re.match(r"file:.*\.html", r.url) or problems.append(r.url))
    yield page
    context.close()
    assert not problems


def with_twin(graph, **settings):
    spec = RunSpec(**settings)
    return Job(graph, [spec, flat_twin(graph, spec)]).wait()


def pixel_of(page, node):
    box = page.locator(".panel canvas").first.bounding_box()
    scale, pixel = page.evaluate(f"[{LENS}.scale, {LENS}.pixels[{node}]]")
    return np.array([box["x"] + scale * pixel["x"], box["y"] + scale * pixel["y"]])


def wait_until_at(page, node, goal):
    wait_for_paint(page)
    assert pixel_of(page, node) == pytest.approx(goal, abs=3)


def test_the_commands_file_is_dragged_scrubbed_stepped_and_touched(page, tmp_path, small_tree):
    names = [HOSTILE, *map(str, range(1, small_tree.nodes))]
    graph, file = Graph.from_edges(HOSTILE, small_tree.edges, names=names), tmp_path / "run.html"
    curved, _ = with_twin(graph, model="points", scale="fixed", epochs=80)
    assert CliRunner().invoke(app, ["export", curved.run_id, str(file)]).exit_code == 0

    page.goto(f"{file.as_uri()}?epoch=80")
    wait_for_epoch(page, 80)
    expect(page.locator("h1 b")).to_have_text(HOSTILE)
    expect(page.locator(".title").last).to_contain_text("flat twin")
    expect(page.locator(".scores").first).to_contain_text(f"{curved.test['stress']:.3g}")
    expect(page.locator("body")).to_have_css("background-color", "rgb(23, 23, 23)")
    page.mouse.move(*pixel_of(page, 0))
    expect(page.locator(".readout")).to_contain_text(HOSTILE)

    page.keyboard.press("p")
    page.wait_for_function(f"{LENS}.scale === 1.5")
    goal = pixel_of(page, 0) + np.array([70, -50])
    page.mouse.move(*pixel_of(page, 1))
    page.mouse.down()
    page.mouse.move(*goal, steps=2)
    page.mouse.up()
    wait_until_at(page, 1, goal)

    session = page.context.new_cdp_session(page)

    def touch(*stages):
        kinds = ["touchStart"] + ["touchMove"] * (len(stages) - 1) + ["touchEnd"]
        for kind, fingers in zip(kinds, [*stages, []], strict=True):
            points = [{"x": x, "y": y, "id": at} for at, (x, y) in enumerate(fingers)]
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    aside = np.array([40, 0])
    touch([goal], [goal - 2 * aside])
    wait_until_at(page, 1, goal - 2 * aside)
    touch([pixel_of(page, 2)])
    page.wait_for_function(f"Math.hypot({LENS}.seen[2].x, {LENS}.seen[2].y) < 1e-9")
    expect(page.locator(".readout")).to_contain_text("2 · depth 1")
    touch([goal - aside, goal + aside], [goal - 2 * aside, goal + 2 * aside])
    page.wait_for_function(f"Math.abs({LENS}.zoom - 2) < 0.05")

    page.get_by_label("Timeline").fill("40")
    for key, epoch in [("ArrowRight", 42), ("ArrowLeft", 40), ("ArrowLeft", 38)]:
        page.keyboard.press(key)
        expect(page.locator(".epoch")).to_have_text(f"Epoch {epoch} of 80")
        page.get_by_label("Timeline").blur()
    expect(page.locator(".scores").first).to_contain_text("Validation:")
    travelled = f"""(slow) => {{
        const {{ recording }} = {VIEWER}, now = performance.now();
        recording.advance(now);
        Object.assign(recording, {{ mode: "play", epoch: 0 }}).advance(now + 50, slow);
        return recording.epoch;
    }}"""
    page.keyboard.press("Space")
    page.wait_for_function(f"{VIEWER}.recording.epoch > 38")
    assert page.evaluate(travelled, False) == pytest.approx(4 * page.evaluate(travelled, True))


def test_a_file_in_a_slide_answers_as_the_server_does(page, tmp_path):
    graph = load_graph("digraph")
    result = train(graph, RunSpec(task="lp", model="hgcn", dim=5, curvature=0.5, epochs=3))
    (tmp_path / "run.html").write_text(replay_html(result), "utf-8")
    (tmp_path / "slide.html").write_text(
        '<iframe src="run.html?theme=light&epoch=3" width="800" height="450"></iframe>'
    )
    page.goto((tmp_path / "slide.html").as_uri())
    frame = page.frames[1]
    wait_for_epoch(frame, 3)
    expect(frame.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")
    assert frame.evaluate("document.documentElement.scrollHeight") == 450
    assert frame.locator(".panel").count() == 1

    frame.evaluate(f"{VIEWER}.choose(25, {{}})")
    expect(frame.locator(".legend")).to_contain_text("common-in")
    kinds = frame.evaluate(
        f"Object.values({VIEWER}.recording.latest.around.kinds).map(n => [...n])"
    )
    assert kinds == list(about_node(graph, result.spec, 25)["kinds"].values())

    frame.evaluate(f"[3, 200].forEach((node) => {VIEWER}.choose(node, {{ shiftKey: true }}))")
    distance = about_pair(graph, RunProgress.of(result), [3, 200])["distance"]
    expect(frame.locator(".readout")).to_contain_text(f"hyperbolic {distance:.3g} (")
    answered = frame.evaluate(f"{VIEWER}.recording.latest.pair.runs")
    assert answered == [{"distance": pytest.approx(distance, rel=1e-9)}]


def test_the_trees_file_is_small_with_as_many_frames_as_a_run_keeps_and_none_compressible():
    graph, random = load_graph("tree"), np.random.default_rng(0)
    result = train(graph, RunSpec(epochs=1))
    frames = [
        replace(
            result.final,
            epoch=epoch,
            picture=random.normal(0, 6, (graph.nodes, 2)),  # Far enough out to need float64.
            node_errors=random.random(graph.nodes, np.float32),
        )
        for epoch in range(120)
    ]
    long = replace(result, frames=tuple(frames))
    assert len(replay_html(long, twin=long).encode()) < 3_000_000
    with pytest.raises(InputError, match="was not trained on karate"):
        replay_html(result, load_graph("karate"))


@pytest.mark.parametrize("model", ["hgcn", "hybonet"])
def test_the_twin_is_the_train_pages_though_its_preset_is_its_own(small_tree, model):
    curved, flat = with_twin(small_tree, model=model, epochs=2)
    assert twin_of(small_tree, curved).run_id == flat.run_id
    assert twin_of(small_tree, flat) is None
    assert twin_of(small_tree, train(small_tree, RunSpec(model=model, epochs=2, seed=1))) is None
