"""The lessons that train. Their links lower `epochs`, so no answer is taken for granted."""

import re
import subprocess
import sys

import pytest
from playwright.sync_api import expect
from streamlit.testing.v1 import AppTest

from benchmarks.browser import APP, RESULT
from dashboard.lessons import TITLES
from engine.studies.lessons import LESSON_RUNS

DISKS = "window.hyperlens?.disks"


def open_lesson(page, slug, epochs=4):
    page.set_viewport_size({"width": 1280, "height": 720})
    page.goto(f"/learn?lesson={slug}&epochs={epochs}&revealed=true")


def press(page, name):
    page.locator(".st-key-lesson-stage").get_by_text(name, exact=True).first.click()


def shows(page, part, at, text):
    expect(page.locator(f".disks .{part}").nth(at)).to_contain_text(text)


def explains(page, text):
    expect(page.locator(RESULT)).to_contain_text(text)
    expect(page.locator(f"{RESULT} .katex-display")).to_be_visible()
    assert not page.locator(".katex-error").count()
    page.wait_for_function(f"{DISKS}.settled")
    for part in (RESULT, ".st-key-lesson-stage"):
        box = page.locator(part).bounding_box()
        assert box["y"] + box["height"] <= 720


def test_a_node_is_picked_and_followed_through_the_steps(page):
    open_lesson(page, "layers")
    shows(page, "scores", 0, "Node 3: enters the disk")
    page.wait_for_function(f"{DISKS}.settled")
    spot = page.evaluate(f"{DISKS}.panels[0].lens.pixels[1]")
    page.locator(".disks canvas").first.click(position=spot)
    shows(page, "scores", 1, "Node 1: enters the disk")
    page.keyboard.press("ArrowRight")
    shows(page, "remarks", 1, "The centroid")
    assert page.evaluate(f"{DISKS}.disks[0].arrows.length") == 4
    expect(page).to_have_url(re.compile("node=1.*step=aggregate"))
    explains(page, "0.00 after an aggregation")


def test_both_graphs_train_and_the_slider_changes_the_dimension(page):
    open_lesson(page, "dimension")
    explains(page, "A grid is flat by nature")
    page.get_by_role("slider", name="Dimension").press("ArrowRight")
    shows(page, "title", 1, "dim 4, flat")
    press(page, "Grid")
    page.wait_for_function(f"{DISKS}.graph.names[0] === '0,0'")
    explains(page, re.compile(r"grid,\s*4"))


def test_each_target_has_its_own_pictures_and_words(page):
    open_lesson(page, "alignment")
    explains(page, "To predict distances")
    press(page, "Branches")
    shows(page, "scores", 0, "Accuracy")
    explains(page, "a clump for each")


def test_curvature_and_head_change_the_picture_and_the_charts(page):
    open_lesson(page, "crowding")
    explains(page, "when flat")
    page.get_by_role("slider", name="Curvature c").press("ArrowRight")
    shows(page, "title", 0, "In the ball, c = 0.01")
    press(page, "Tangent head")
    shows(page, "remarks", 1, "The head reads this")
    shows(page, "legend", 0, "tangent head")


def test_direction_is_shown_while_it_trains_and_after(page):
    open_lesson(page, "direction", epochs=100_000)
    shows(page, "remarks", 1, "Epoch")
    press(page, "Common")
    shows(page, "title", 0, "Common-in")
    shows(page, "scores", 1, "a tie")
    press(page, "Stop")
    expect(page.get_by_role("button", name="Continue")).to_be_visible()
    assert not page.locator(RESULT).count()

    open_lesson(page, "direction")
    explains(page, "ties with its reverse: 50%")
    press(page, "Gravity")
    shows(page, "remarks", 1, "Size shows mass")


@pytest.mark.parametrize(
    ("lesson", "name", "value"),
    [
        ("layers", "step", "jump"),
        ("layers", "node", "15"),
        ("dimension", "dim", "3"),
        ("alignment", "epochs", "0"),
        ("crowding", "head", "x"),
        ("direction", "arc", "999"),
    ],
)
def test_a_bad_link_gets_a_message(lesson, name, value):
    app = AppTest.from_file(str(APP.parent / "views" / "learn.py"), default_timeout=90)
    app.query_params.update({"lesson": lesson, "epochs": "1", name: value})
    app.run()
    assert not app.exception
    assert app.error[0].value.startswith(f"{name} must")


def test_the_controls_do_not_wait_for_torch():
    assert set(LESSON_RUNS) <= set(TITLES)
    modules = ", ".join(f"dashboard.lessons.{slug}" for slug in LESSON_RUNS)
    check = f"import sys, {modules}; assert 'torch' not in sys.modules"
    subprocess.run([sys.executable, "-c", check], check=True, cwd=APP.parents[1])
