import re

from playwright.sync_api import expect

from benchmarks.browser import VIEWER, wait_for_epoch

SCALE = "getComputedStyle(document.documentElement).getPropertyValue('--hyperlens-scale')"


def test_presenting_lasts_across_pages_and_the_keys_steer_training(page):
    page.goto("/?graph=karate&epochs=100000")
    wait_for_epoch(page, 10)
    assert page.evaluate(SCALE) == "1"
    status, epoch = page.locator(".status"), page.locator(".epoch")
    page.get_by_label("Find a node").press_sequentially("p s")
    expect(page.get_by_label("Find a node")).to_have_value("p s")

    page.get_by_text("Present", exact=True).click()
    expect(page.get_by_test_id("stSidebar")).to_be_hidden()
    expect(page.get_by_label("Find a node")).to_be_hidden()
    expect(page.get_by_role("link", name="Runs")).not_to_be_in_viewport()
    page.wait_for_function(f"{VIEWER}.panels[0].surface.scale === 1.5")

    page.keyboard.press("Space")  # The switch was clicked last, and must not take it.
    expect(status).to_contain_text("Paused")
    page.keyboard.press("ArrowLeft")
    page.wait_for_function(f"{VIEWER}.recording.mode === 'hold'")
    page.keyboard.press("Space")  # Plays on to the newest frame, and leaves training paused.
    page.wait_for_function(f"{VIEWER}.recording.mode === 'follow'")
    page.reload()
    wait_for_epoch(page, 10)
    paused_at = page.evaluate(f"{VIEWER}.recording.newest")
    expect(page.get_by_role("button", name="Resume")).to_be_visible()
    page.keyboard.press("ArrowRight")
    expect(epoch).to_have_text(f"Epoch {paused_at + 1} of 100000")
    assert page.evaluate(SCALE) == "1.5"

    for name, address in [("Runs", r"runs\?present=true$"), ("Train", "graph=karate")]:
        page.mouse.move(600, 2)
        page.get_by_role("link", name=name, exact=True).click()
        expect(page).to_have_url(re.compile(address))
    expect(epoch).to_have_text(f"Epoch {paused_at + 1} of 100000")
    expect(page).to_have_url(re.compile("present=true"))
    page.keyboard.press("Space")
    expect(status).to_contain_text("Training")
    page.keyboard.press("Escape")
    expect(page.get_by_test_id("stSidebar")).to_be_visible()
    expect(page).not_to_have_url(re.compile("present"))


def test_a_link_restores_how_the_disks_are_shown_and_the_open_tab(page):
    page.goto("/?graph=karate&epochs=3&pace=full&seed=8")
    page.get_by_role("tab", name="Download").click()
    expect(page).to_have_url(re.compile("details=Download"))
    page.get_by_label("View", exact=True).select_option("radii")
    page.get_by_label("Colour by").select_option("depth")
    page.keyboard.press("s")
    expect(page).to_have_url(re.compile("slow=true"))

    page.goto(page.url)
    expect(page.get_by_role("button", name="coordinates.csv")).to_be_visible()
    expect(page.get_by_label("View", exact=True)).to_have_value("radii")
    expect(page.locator(".legend")).to_contain_text("depth 1")
    expect(page.get_by_label("Slow")).to_be_checked()

    page.goto("/?colour=mauve")
    expect(page.get_by_role("alert")).to_contain_text("colour must be one of label, branch")
