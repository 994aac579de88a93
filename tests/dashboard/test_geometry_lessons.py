"""The Learn page's frame, and the lessons that need no training."""

import itertools
import re
import subprocess
import sys

import networkx as nx
import pytest
from playwright.sync_api import expect
from streamlit.testing.v1 import AppTest

from benchmarks.browser import APP, RESULT
from dashboard.lessons import sarkar
from dashboard.lessons.delta import TREE

LEARN = str(APP.parent / "views" / "learn.py")


def said(page, name):
    return page.locator(f"[data-say={name}]:visible").first


def agree(page, *names):
    """Two numbers that are worked out in different ways, as one frame has them."""
    same = """(names) => {
        const [a, b] = names.map((n) => hyperlens.playground.all(`[data-say=${n}]`)[0].textContent);
        return a && a === b;
    }"""
    page.wait_for_function(same, arg=list(names))


def centre(page, label):
    handle = page.get_by_role("button", name=label, exact=True)
    expect(handle).to_be_visible()
    box = handle.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def hold(page, label, to):
    page.mouse.move(*centre(page, label))
    page.mouse.down()
    page.mouse.move(*to, steps=2)


def in_url(page, text):
    expect(page).to_have_url(re.compile(text))


def conclude(page, prediction, verdict, explanation):
    """Then on to the next lesson."""
    page.get_by_role("button", name=prediction).click()
    in_url(page, "guess=")
    page.get_by_role("button", name="Reveal").click()
    expect(page.locator(RESULT)).to_contain_text(verdict)
    expect(page.locator(RESULT)).to_contain_text(explanation)
    for part in (RESULT, ".formula"):
        box = page.locator(part).bounding_box()
        assert box["y"] + box["height"] <= 720


def turn_page(page, slug):
    page.locator(".st-key-lesson-next button:visible").click()
    in_url(page, f"lesson={slug}$")


def test_a_student_goes_through_the_first_four_lessons(page):
    page.set_viewport_size({"width": 1280, "height": 720})
    page.goto("/learn")
    x, y = centre(page, "The circle")
    hold(page, "The circle", (x + 300, y))
    expect(said(page, "room")).to_have_text("0.59")  # 12π / 64, before the pointer lets go
    page.mouse.up()
    page.get_by_label("Curvature").fill("0.5")
    expect(said(page, "fits")).to_have_text("✓ fits")
    in_url(page, "r=6&c=0.5")
    conclude(page, "Dozens", "Not so. The answer: Fewer than ten", "every level fits")

    turn_page(page, "disk")
    for corner, to in zip("ABC", [(300, 700), (1200, 700), (700, 0)], strict=True):
        hold(page, f"Corner {corner}", to)
        page.mouse.up()
    expect(said(page, "sum")).to_have_text(re.compile(r"^\d\.\d°"))
    agree(page, "predicted", "sum")
    page.get_by_label("Equal squares").check()
    page.get_by_label("Curvature").fill("0")
    expect(said(page, "sum")).to_have_text("180.0°")
    in_url(page, "c=0")
    conclude(page, "towards 0°", "You were right", "falls short of 180°")
    page.get_by_role("button", name="Reset").click()
    expect(said(page, "sum")).to_have_text("144.2°")

    turn_page(page, "models")
    expect(said(page, "onSheet")).to_have_text("2.242")
    page.get_by_role("button", name="Point b").press("ArrowUp")
    expect(said(page, "apart")).not_to_have_text("2.242")
    agree(page, "onSheet", "apart")
    page.get_by_label("exp and log").check()
    x, y = centre(page, "Point v")
    hold(page, "Point v", (x + 30, y + 40))
    page.mouse.up()
    in_url(page, "step=maps")
    page.get_by_label("3. Add").check()
    agree(page, "abOut", "baOut")
    assert said(page, "ab").inner_text() != said(page, "ba").inner_text()
    page.locator("canvas.solid").press("ArrowDown")
    in_url(page, "angles=0%2C20")
    conclude(page, "as far out", "You were right", "parallelograms")

    turn_page(page, "sarkar")
    page.get_by_label("Edge length τ").fill("5")
    expect(said(page, "float32")).to_have_text("given out")
    exact = sarkar.facts()["distortions"]["exact"][sarkar.facts()["lengths"].index(5)]
    expect(said(page, "float64")).to_have_text(f"{exact:.3f}")
    expect(said(page, "digits")).to_contain_text("(10 nines)")
    in_url(page, "edge=5")
    conclude(page, "digits run out", "You were right", "in float32")


def test_four_nodes_and_added_edges_give_the_sums_and_delta_of_brute_force(page):
    graph = nx.Graph([*TREE.edges.tolist(), (10, 16), (13, 21)])
    hops = dict(nx.all_pairs_shortest_path_length(graph))

    def sums(a, b, c, d):
        return sorted(hops[a][x] + hops[y][z] for x, y, z in [(b, c, d), (c, b, d), (d, b, c)])

    delta = max((s[2] - s[1]) / 2 for s in itertools.starmap(sums, itertools.combinations(hops, 4)))
    page.set_viewport_size({"width": 1280, "height": 720})
    page.goto("/learn?lesson=delta")
    expect(said(page, "delta")).to_have_text("0")
    hold(page, "Node 10", centre(page, "Node 16"))
    page.mouse.up()
    for node in (13, 21):
        page.get_by_role("button", name=f"Node {node}").press("Enter")
    expect(said(page, "added")).to_have_text("2")
    expect(said(page, "delta")).to_have_text(f"{delta:g}")
    hold(page, "Letter A", centre(page, "Node 1"))
    _, second, largest = sums(1, 13, 16, 20)
    expect(page.locator(".formula")).to_contain_text(f"({largest} − {second})")
    page.mouse.up()
    in_url(page, "four=1%2C")
    page.get_by_role("button", name="Find the worst four").click()
    expect(said(page, "own")).to_have_text(f"{delta:g}")
    page.get_by_label("Fill with random edges").fill("20")
    expect(said(page, "delta")).to_have_text("0")
    in_url(page, "fill=20")
    conclude(page, "returns to 0", "You were right", "with all 210 it is 0")


def test_a_finger_drags_a_corner_and_the_link_restores_it(page):
    page.goto("/learn?lesson=disk&c=0.5")
    x, y = centre(page, "Corner A")
    touch = page.context.new_cdp_session(page).send
    for kind, at in [("touchStart", [(x, y)]), ("touchMove", [(x - 70, y + 50)]), ("touchEnd", [])]:
        points = [{"x": x, "y": y} for x, y in at]
        touch("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    in_url(page, "A=")
    page.reload()
    assert centre(page, "Corner A") == pytest.approx((x - 70, y + 50), abs=1)
    expect(page.get_by_label("Curvature")).to_have_value("0.5")


@pytest.mark.parametrize(
    ("lesson", "name", "value"),
    [
        ("nonsense", "lesson", "nonsense"),
        ("room", "guess", "x"),
        ("room", "c", "nan"),
        ("room", "b", "2.5"),
        ("disk", "A", "0.1"),
        ("disk", "tiles", "maybe"),
        ("sarkar", "edge", "99"),
        ("delta", "four", "1,1,2,3"),
        ("delta", "edges", "1,2,3"),
    ],
)
def test_a_bad_link_gets_a_message_and_a_way_back(lesson, name, value):
    app = AppTest.from_file(LEARN, default_timeout=90)
    app.query_params.update({"lesson": lesson, name: value})
    app.run()
    assert not app.exception
    assert app.error[0].value.startswith(f"{name} must")
    assert app.button[-1].label == "Back to the defaults"


def test_these_lessons_do_not_wait_for_torch():
    modules = ", ".join(
        f"dashboard.lessons.{s}" for s in ("room", "disk", "models", "sarkar", "delta")
    )
    check = f"import sys, {modules}; assert not {{'torch', 'numba'}} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", check], check=True, cwd=APP.parents[1])
