import re

from playwright.sync_api import expect

from benchmarks.browser import serve
from engine import load_graph
from engine.graphs.proximity import proximity


def fact(page, name):
    card = page.get_by_test_id("stMetric").filter(has=page.get_by_text(name, exact=True))
    return card.get_by_test_id("stMetricValue")


def test_the_page_opens_on_a_graph_and_the_url_keeps_the_choice(page):
    page.goto("/graph")
    expect(fact(page, "Gromov δ")).to_have_text("1")
    expect(page.get_by_text("Zachary 1977")).to_be_visible()
    expect(page.locator(".js-plotly-plot")).to_have_count(6)

    page.get_by_role("combobox", name="Dataset").fill("Grid")
    page.get_by_role("option", name="Grid", exact=True).click()
    expect(fact(page, "Gromov δ")).to_have_text("27")
    expect(page).to_have_url(re.compile("graph=grid"))
    page.reload()
    expect(fact(page, "2δ/diameter")).to_have_text("1.00")
    expect(page.get_by_text("AC + BD = 54 + 54 = 108")).to_be_visible()
    corners = page.locator(".st-key-pairing-0 .annotation-text")
    expect(corners).to_have_text(["node 0,0", "node 0,27", "node 27,27", "node 27,0"])


def test_a_digraph_shows_its_neighbourhoods_at_the_order_in_the_url(page):
    def pairs(k):
        count = proximity(load_graph("digraph"), "common-in", k).sum()
        return page.get_by_text(f"{count:,} pairs. Per node")

    page.goto("/graph?graph=digraph")
    expect(page.get_by_text("Reciprocated arcs")).to_contain_text("Negative")
    expect(pairs(1)).to_be_visible()
    expect(page.locator(".js-plotly-plot")).to_have_count(11)

    page.locator(".st-key-graph-k").get_by_text("2", exact=True).click()
    expect(pairs(2)).to_be_visible()
    expect(page).to_have_url(re.compile("k=2"))
    page.reload()
    expect(page.get_by_text("Some node reaches both in 2 steps")).to_be_visible()


def test_a_tree_shows_its_tie(page):
    page.goto("/graph?graph=tree:3,3")
    expect(page.get_by_text("The two largest sums tie")).to_be_visible()
    expect(page.get_by_text("gap 0")).to_be_visible()


def test_the_first_compilation_shows_a_notice_and_then_the_page(browser, tmp_path):
    with serve(tmp_path, NUMBA_CACHE_DIR=str(tmp_path / "numba"), NUMBA_OPT="0") as address:
        page = browser.new_page()
        page.goto(f"{address}/graph")
        expect(page.get_by_text("some seconds to compile")).to_be_visible()
        expect(fact(page, "Gromov δ")).to_have_text("1")
        page.close()
    assert "Traceback" not in (tmp_path / "server.log").read_text()


def test_bounds_are_called_bounds(page):
    page.goto("/graph?graph=grid:250,300&seconds=10")
    expect(fact(page, "Gromov δ (bounds)")).to_contain_text(" to ")
    expect(page.get_by_text("a proven interval and not the exact value")).to_be_visible()


def test_a_bad_address_is_explained(page):
    page.goto("/graph?seconds=never")
    expect(page.get_by_text("seconds must be one of")).to_be_visible()
    page.get_by_role("button", name="Back to the defaults").click()
    expect(fact(page, "Nodes")).to_have_text("34")
