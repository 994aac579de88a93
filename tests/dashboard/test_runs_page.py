import dataclasses
import re

import numpy as np
import pytest
from playwright.sync_api import expect

from benchmarks.browser import wait_for_epoch
from engine import Graph, Job, RunSpec, ball_coordinates, load_graph
from engine.runs.store import Store
from tests.graphs.readers.test_table import read_table

NAMES = ["<img src=x onerror=alert(1)>", "=1+1", "**a**", "猫", *"abcdefgh"]


@pytest.fixture
def store(server_folder):
    return Store(server_folder / "cache")


def downloaded(page, name):
    with page.expect_download() as download:
        page.get_by_role("button", name=name).click()
    return download.value.path().read_bytes()


def test_a_stored_run_is_replayed_downloaded_compared_and_deleted(page, store):
    name = "<img src=x onerror=alert(1)> **b**.csv"
    graph = Graph.from_edges(name, [(i, i // 2) for i in range(1, 12)], names=NAMES)
    specs = [RunSpec(curvature=c, epochs=5) for c in (1, 0)]
    curved, flat = Job(graph, specs, store=store).wait()
    # As from an older engine, for which no job could be made.
    store.save(graph, old := dataclasses.replace(flat, run_id="0123456789abcdef"))

    page.goto(f"/runs?runs={old.run_id}")
    wait_for_epoch(page, 5)
    expect(page.get_by_text("Another version of the engine")).to_be_visible()

    page.goto(f"/runs?runs={curved.run_id}")
    expect(page.locator("strong", has_text=name)).to_be_visible()
    page.get_by_role("tab", name="Download").click()
    table = read_table(downloaded(page, "coordinates.csv"), "points.csv").headed()
    assert table.texts(0) == NAMES
    np.testing.assert_array_equal(table.numbers(1), ball_coordinates(curved)[:, 0])
    assert ">**a**<" in downloaded(page, "disk.svg").decode()
    expect(page.get_by_text(re.compile("hyperlens sweep .* --curvature 1,0"))).to_be_visible()

    page.get_by_role("button", name="Tick its sweep").click()
    expect(page.locator("strong", has_text="3 runs")).to_be_visible()
    expect(page.locator(".textpoint", has_text=NAMES[0]).first).to_be_visible()
    assert not page.locator("img[src=x]").count()

    for answer, left in [("Keep", 3), ("Delete", 0)]:
        page.get_by_role("main").get_by_role("button", name="Delete").click()
        page.get_by_role("dialog").get_by_role("button", name=answer).click()
        expect(page.get_by_role("dialog")).to_have_count(0)
        assert sum(run.graph == name for run in store.runs().items) == left
    assert store.load_graph(graph.digest).names == tuple(NAMES)


def test_the_train_page_offers_the_same_files(page):
    page.goto("/?graph=karate&task=nc&epochs=3&pace=full")
    page.get_by_role("tab", name="Download").click()
    assert downloaded(page, "predictions.csv").startswith(b"node,part,true,predicted\n")
    assert b"<b>Karate club</b>" in downloaded(page, "replay.html")


def test_an_uploaded_embedding_is_drawn_and_scored(page):
    def upload(rows):
        content = "".join(f"{name}\t{x}\t{y}\n" for name, (x, y) in rows).encode()
        file = {"name": "points.tsv", "mimeType": "text/plain", "buffer": content}
        page.get_by_role("main").locator("input[type=file]").set_input_files(file)

    rows = [(name, divmod(node, 4)) for node, name in enumerate(load_graph("grid:4,4").names)]
    page.goto("/runs?view=score&graph=grid:4,4&c=0")
    upload(rows[:-1])
    expect(page.get_by_text("no row for 1 of the 16 nodes")).to_be_visible()
    upload(rows)
    expect(page.get_by_role("row", name="Worst distortion")).to_contain_text("1.41")
    expect(page.get_by_text("Euclidean plane")).to_be_visible()
