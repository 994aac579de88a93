import re

from playwright.sync_api import expect

TRACES = "plot => Object.fromEntries(plot._fullData.map(trace => [trace.name, [...trace.y]]))"


def test_a_sweep_fills_in_and_then_opens_from_the_store(page):
    page.goto("/sweep?graph=tree:3,3&curvature=0,0.1,3&seeds=3&epochs=1200")
    expect(page.get_by_text("Validation MAE").first).to_be_visible()
    expect(page.get_by_text("Training on")).to_be_visible()
    expect(page.get_by_text("Best on validation: c = 3.")).to_be_visible()
    expect(page.locator(".ytitle")).to_contain_text("Test MAE")
    traces = page.locator(".js-plotly-plot").evaluate(TRACES)
    assert len(traces["Each seed"]) == 9
    assert traces["Best constant"][0] > traces["Flat (c = 0)"][0] > traces["Median"][0]
    assert traces["Best on validation"] == traces["Median"][1:]

    page.reload()
    expect(page.get_by_text("From the store")).to_be_visible()


def test_a_changed_sweep_waits_for_start(page):
    page.goto("/sweep?graph=tree:3,3&task=nr&model=hgcn&curvature=0,1&seeds=1&epochs=20")
    expect(page.get_by_text("c acts only through the Möbius bias")).to_be_visible()
    page.get_by_label("Seeds", exact=True).fill("2")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Start").click()
    expect(page.get_by_text("Best on validation:")).to_be_visible()
    assert len(page.locator(".js-plotly-plot").evaluate(TRACES)["Each seed"]) == 4


def test_an_example_starts_at_once_and_a_stopped_sweep_continues(page):
    page.goto("/sweep?seeds=0")
    page.get_by_role("button", name="Back to the defaults").click()
    page.get_by_role("button", name="The paper's regression").click()
    expect(page.get_by_text("the Möbius bias and the clip")).to_be_visible()
    expect(page.get_by_text("Training on")).to_be_visible()
    page.get_by_role("main").get_by_role("button", name="Stop", exact=True).click()
    expect(page.get_by_text("Stopped early")).to_be_visible()
    page.get_by_role("button", name="Continue").click()
    expect(page.get_by_text("Training on")).to_be_visible()


def test_link_prediction_is_swept_along_the_noise(page):
    page.goto("/sweep?graph=tree:3,4&task=lp&model=hgcn&along=noise&noise=0,1,2&seeds=1&epochs=20")
    expect(page.get_by_text("Best on validation, of 3 values of noise")).to_be_visible()
    expect(page.locator(".ytitle")).to_contain_text("Test AUC ↑")
    traces = page.locator(".js-plotly-plot").evaluate(TRACES)
    assert len(traces["HGCN, dim 2, c = 1"]) == len(traces["HGCN, dim 2, flat"]) == 3
    page.get_by_label("Metric").click()
    page.get_by_role("option", name="Normalised stress").click()
    expect(page.locator(".ytitle")).to_contain_text("Normalised stress ↓")


def test_controls_that_load_late_still_start_from_the_urls_choices(page):
    late = []
    page.route(
        re.compile(r"/(NumberInput|TextInput|Selectbox)\.[^/]*\.js"), lambda r: late.append(r)
    )
    page.goto("/sweep?graph=grid:4,4&task=nr&model=hgcn&curvature=0,1&dim=3&seeds=1&epochs=100000")
    page.get_by_role("main").get_by_role("button", name="Stop", exact=True).click()
    expect(page.get_by_text("Stopped early")).to_be_visible()
    assert late
    page.route("**/*", lambda request: request.continue_())
    for request in late:
        request.continue_()
    expect(page.get_by_label("Dimension", exact=True)).to_have_value("3")
    expect(page.get_by_label("Curvatures c", exact=True)).to_have_value("0,1")
    expect(page.get_by_role("combobox", name="Dataset")).to_have_value("Grid")
