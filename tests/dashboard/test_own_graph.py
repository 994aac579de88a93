import csv
import io

import networkx as nx
from playwright.sync_api import expect

from tests.dashboard.test_upload import CHOICE, upload

NAMES = ["<img src=x onerror=alert(1)>", "**a**", "猫", "007", *(f"n{n}" for n in range(36))]
EDGES = "".join(f"{NAMES[a]};{NAMES[b]}\n" for a, b in nx.balanced_tree(3, 3).edges)


def test_from_a_file_to_a_verdict_and_coordinates(page):
    def button(name):
        return page.get_by_role("main").get_by_role("button", name=name, exact=True)

    page.goto("/graph?verdict_seconds=3600")
    upload(page, "tree.csv", f"source;target\n{EDGES}")
    expect(page).to_have_url(CHOICE)
    page.keyboard.press("Escape")
    expect(page.get_by_text("δ = 0: every distance")).to_be_visible()

    button("Get the verdict").click()
    expect(page.get_by_text("So far:")).to_be_visible()
    button("Stop").click()
    answer = page.get_by_role("main").get_by_test_id("stAlertContentSuccess")
    expect(answer).to_contain_text("Hyperbolic space helps with distance prediction at dimension 2")
    expect(page.get_by_role("row", name="Flat twin")).to_be_visible()

    page.get_by_role("link", name="Watch this model train").click()
    expect(page.get_by_role("main")).to_contain_text("tree.csv, 40 nodes")
    page.goto(f"/?{CHOICE.search(page.url)[0]}&epochs=30&pace=full")
    expect(button("Train again")).to_be_visible()
    page.get_by_role("tab", name="Download").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="coordinates.csv").click()
    header, *rows = csv.reader(io.StringIO(download.value.path().read_text("utf-8-sig")))
    assert header == ["node", "x1", "x2"]
    assert sorted(name for name, *_ in rows) == sorted(NAMES)
    assert all(float(x) ** 2 + float(y) ** 2 < 1 for _, x, y in rows)
