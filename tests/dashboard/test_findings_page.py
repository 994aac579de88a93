import csv
import io

from playwright.sync_api import expect

from engine.studies.findings.catalogue import STUDIES, recorded


def test_a_fresh_install_shows_the_records_and_a_study_runs_with_one_click(page):
    main = page.get_by_role("main")
    page.goto("/findings")
    expect(main).to_contain_text(STUDIES["signs"].claims[0].text)
    main.get_by_role("button", name="Distances on a tree").click()
    expect(main).to_contain_text(f"Recorded Made by {recorded('tree-distances')['full'].command}")
    expect(main).to_contain_text("To train: 360 runs, in up to about")
    expect(page.get_by_role("row", name="GAT")).to_contain_text("0.0464\u00a0±\u00a00.0018")
    expect(page.locator(".js-plotly-plot", has_text="In the paper")).to_be_visible()

    page.get_by_text("The price of the rim").click()
    main.get_by_role("button", name="Try it in a minute").click()
    expect(page.get_by_role("radio", name="From your store")).to_be_checked()
    expect(main).to_contain_text("Indicative only: the evidence")
    page.get_by_role("tab", name="Theorem 4.1").click()
    expect(page.locator(".js-plotly-plot", has_text="ρ")).to_be_visible()
    with page.expect_download() as download:
        main.get_by_role("button", name="Every run as CSV").click()
    rows = list(csv.DictReader(io.StringIO(download.value.path().read_text("utf-8-sig"))))
    assert len({row["run_id"] for row in rows}) == len(rows) == 32

    page.goto("/findings?study=signs&size=quick")
    main.get_by_role("button", name="Start", exact=True).click()
    expect(main).to_contain_text("wiki is left out, for lack of wiki/")
    page.goto("/findings?study=signs&size=huge")
    expect(main).to_contain_text("size must be one of quick, full, tuned")
