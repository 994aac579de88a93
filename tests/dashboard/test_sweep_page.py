import csv
import re

from playwright.sync_api import expect

from tests.dashboard.late_calls import hold_calls, release_in_reverse

TRACES = "plot => Object.fromEntries(plot.data.map(trace => [trace.name, trace.y ?? trace.z]))"
PIXEL = """([plot, name, at]) => {
  const trace = plot.data.find(trace => trace.name === name), box = plot.getBoundingClientRect();
  const { xaxis, [trace.yaxis ? "yaxis2" : "yaxis"]: yaxis } = plot._fullLayout;
  return [
    box.left + xaxis._offset + xaxis.l2p(trace.x[at]),
    box.top + yaxis._offset + yaxis.l2p(trace.y[at]),
  ];
}"""
MORPH = "window.hyperlens.morph"
PIXELS = f"() => {MORPH}.panel.lens.pixels.map(p => [p.x, p.y])"
QUICK = "/sweep?graph=tree:3,3&model=points"


def chart(page):
    return page.locator(".js-plotly-plot").first


def traces(page):
    expect(chart(page).locator(".xtitle")).to_be_visible()
    return chart(page).evaluate(TRACES)


def ended(page):
    expect(page.get_by_role("table")).to_be_visible()
    expect(page.locator(".morph .scores")).to_contain_text("Test")
    at_rest(page)


def at_rest(page):
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    expect(chart(page).locator(".xtitle")).to_be_visible()


def click_mark(page, trace, index, aside=0):
    plot = chart(page).element_handle()
    x, y = page.evaluate(PIXEL, [plot, trace, index])
    page.mouse.move(x + aside, y)
    expect(page.locator(".hovertext")).to_be_visible()
    page.mouse.click(x + aside, y)


def stop(page):
    page.get_by_role("main").get_by_role("button", name="Stop", exact=True).click()
    expect(page.get_by_text("Stopped early")).to_be_visible()


def test_a_sweep_ends_opens_from_the_store_and_is_refined(page):
    page.goto("/sweep?graph=tree:3,3&curvature=0,0.1,3&seeds=3&epochs=200")
    expect(page.get_by_text("Best on validation: c = 3.")).to_be_visible()
    expect(chart(page).locator(".ytitle")).to_contain_text("Test MAE ↓ (hops)")
    drawn = traces(page)
    assert len(drawn["Each seed"]) == 9
    assert drawn["Flat (c = 0)"][0] > drawn["Median"][0] > drawn["Median"][1]
    assert drawn["Best on validation"] == drawn["Median"][1:]

    page.reload()
    expect(page.get_by_text("From the store")).to_be_visible()
    page.get_by_role("button", name="Refine").click()
    expect(page.get_by_label("Curvatures c", exact=True)).to_have_value("0, 0.1, 0.55, 3, 9")
    expect(page.get_by_role("cell", name="0.55", exact=True)).to_be_visible()
    ended(page)
    assert traces(page)["Median"][::2] == drawn["Median"]
    with page.expect_download() as download:
        page.get_by_role("button", name="Table as CSV").click()
    rows = list(csv.DictReader(download.value.path().read_text().splitlines()))
    assert [float(row["curvature"]) for row in rows[::3]] == [0, 0.1, 0.55, 3, 9]
    with page.expect_download() as download:
        page.get_by_role("button", name="Command").click()
    assert "--curvature 0,0.1,0.55,3,9 --seeds 3" in download.value.path().read_text()


def test_a_click_shows_a_run_and_the_slider_morphs_it_without_the_server(page):
    sent = []
    page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))
    page.goto(f"{QUICK}&curvature=0,0.1,1,3&seeds=2&epochs=30")
    ended(page)
    title, slider = page.locator(".morph .title"), page.get_by_label("Curvature of the disk")
    expect(page.locator(".morph .fit-title")).to_have_text("Predicted against true")
    click_mark(page, "Median", 0, aside=-2)
    expect(title).to_contain_text("c = 0.1, seed")
    expect(slider).to_have_value("1")
    at_rest(page)

    box, told = slider.bounding_box(), len(sent)
    page.mouse.move(box["x"] + box["width"] / 3, box["y"] + box["height"] / 2)
    page.mouse.down()
    pictures = [page.evaluate(PIXELS)]
    for share in (0.45, 0.55, 0.7):
        page.mouse.move(box["x"] + share * box["width"], box["y"] + box["height"] / 2)
        page.wait_for_function(f"last => String(({PIXELS})()) !== String(last)", arg=pictures[-1])
        pictures.append(page.evaluate(PIXELS))
    expect(page.locator(".morph .remarks")).to_have_text("Eased between the runs at 1 and 3")
    assert len(sent) == told
    page.mouse.up()
    expect(slider).to_have_value("2")
    expect(page).to_have_url(re.compile(r"at_curvature=1(&|$)"))
    slider.press("Home")
    expect(page).to_have_url(re.compile(r"at_curvature=0(&|$)"))
    page.reload()
    expect(title).to_contain_text("dim 2, flat")


def test_the_heat_map_is_clicked_and_marks_diverged_runs(page):
    page.goto(f"{QUICK}&curvature=1,10&dim=2,3&seeds=1&learning_rate=300&epochs=60")
    ended(page)
    assert [[cell is None for cell in row] for row in traces(page)["Median"]] == [
        [True, False, False]
    ] * 2
    click_mark(page, "Cells", 4, aside=25)
    expect(page.locator(".morph .title")).to_have_text("Free points, dim 3, c = 1, seed 0")
    at_rest(page)
    click_mark(page, "Diverged", 0)
    expect(page.locator(".morph .scores")).to_contain_text("Diverged")
    expect(page.locator(".morph .remarks")).to_contain_text("Try a learning rate")

    page.get_by_role("radio", name="Dimension").click()
    expect(chart(page).locator(".xtitle")).to_contain_text("Dimension")
    assert traces(page)["Free points, flat"] == [None, None]


def test_a_changed_sweep_gives_an_estimate_for_what_is_missing_and_waits_for_start(page):
    page.goto("/sweep?graph=tree:3,3&task=nr&curvature=0,1&seeds=1&epochs=20")
    expect(page.get_by_text("c acts only through the Möbius bias")).to_be_visible()
    ended(page)
    page.get_by_role("combobox", name="Models").click()
    page.get_by_role("option", name="GAT").click()
    page.keyboard.press("Escape")
    cost = re.compile(r"train 1 run on .*, in about \d+ s; the store has the other 2")
    expect(page.get_by_text(cost)).to_be_visible()
    page.get_by_role("button", name="Start").click()
    expect(page.get_by_role("cell", name="gat")).to_be_visible()
    ended(page)
    assert {"HGCN, c = 1", "HGCN, flat", "GAT"} <= set(traces(page))


def test_a_rough_curve_shows_while_training_and_a_stopped_sweep_continues(page):
    page.goto(f"{QUICK}&curvature=0.2,2&seeds=1&epochs=100000")
    expect(page.get_by_text(re.compile(r"Training on .* about .* left"))).to_be_visible()
    expect(chart(page).locator(".ytitle")).to_contain_text("Validation MAE")
    expect(page.locator(".morph .scores")).to_contain_text("Validation: MAE")
    page.get_by_role("button", name="Pause").click()
    page.get_by_role("button", name="Resume").click()
    expect(page.get_by_text("Training on")).to_be_visible()
    stop(page)
    expect(page.get_by_text("Continue trains 2 runs")).to_be_visible()
    expect(page.get_by_role("button", name="Refine")).to_be_disabled()
    page.get_by_role("button", name="Continue").click()
    expect(page.get_by_text("Training on")).to_be_visible()


def test_an_example_starts_at_once(page):
    page.goto("/sweep?seeds=0")
    page.get_by_role("button", name="Back to the defaults").click()
    expect(page.get_by_text("sweep tree:3,4 --task pdp --model hgcn")).to_be_visible()
    page.get_by_role("button", name="The paper's regression").click()
    expect(page.get_by_text("Changed from the paper preset")).to_be_visible()
    expect(page.get_by_text("Training on")).to_be_visible()


def test_links_are_swept_along_noise_and_gamma_at_once(page):
    page.goto("/sweep?graph=tree:3,4&task=lp&noise=0,1,2&gamma=0,1&seeds=1&epochs=5")
    expect(page.get_by_text("Best on validation, of 6 values of noise and γ")).to_be_visible()
    expect(chart(page).locator(".ytitle")).to_contain_text("Test AUC ↑")
    expect(page.locator(".morph .fit-title")).to_have_text("ROC curve")
    drawn = traces(page)
    assert len(drawn["HGCN, c = 1"]) == len(drawn["HGCN, flat"]) == 3
    page.get_by_role("combobox", name="At γ").click()
    page.get_by_role("option", name="γ = 1").click()
    page.get_by_role("combobox", name="Metric").click()
    page.get_by_role("option", name="Normalised stress").click()
    expect(chart(page).locator(".ytitle")).to_contain_text("Normalised stress ↓")
    expect(page).to_have_url(re.compile("at_gamma=1"))


def test_controls_that_load_late_still_start_from_the_urls_choices(page):
    late = []
    page.route(
        re.compile(r"/(NumberInput|TextInput|Selectbox|Multiselect)\.[^/]*\.js"),
        lambda request: late.append(request),
    )
    page.goto("/sweep?graph=grid:4,4&task=nr&model=gcn&curvature=0,1&dim=3&seeds=1&epochs=100000")
    stop(page)
    assert late
    page.route("**/*", lambda request: request.continue_())
    for request in late:
        request.continue_()
    expect(page.get_by_label("Dimensions", exact=True)).to_have_value("3")
    expect(page.get_by_label("Curvatures c", exact=True)).to_have_value("0,1")
    expect(page.get_by_test_id("stMultiSelect")).to_contain_text(re.compile(r"(?<!H)GCN"))
    expect(page.get_by_role("combobox", name="Dataset")).to_have_value("Grid")


def test_a_link_restores_the_theorys_switches(page):
    page.goto("/sweep?graph=tree:3,3&task=nr&curvature=0,1&seeds=1&epochs=2")
    ended(page)
    page.get_by_text("The theory: each factor").click()
    page.get_by_text("Robust figures", exact=True).click()
    expect(page).to_have_url(re.compile("robust=false"))
    page.reload()
    expect(page.get_by_text("Each figure is that of the worst pair.")).to_be_visible()
    page.get_by_role("button", name="Distances on a grid").click()
    expect(page).to_have_url(re.compile("graph=grid"))


def test_the_disk_shows_the_newest_of_updates_that_arrive_out_of_order(page):
    hold_calls(page)
    page.goto(f"{QUICK}&curvature=0.5&seeds=1&epochs=100000")
    page.wait_for_function("held.length")
    stop(page)
    release_in_reverse(page)
    expect(page.locator(".morph .remarks")).to_contain_text("Stopped at epoch")
