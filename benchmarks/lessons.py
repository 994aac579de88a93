"""Each lesson on a new server with an empty store: its waits, and its frame rate in a drag."""

import tempfile
import time
from pathlib import Path

import typer
from playwright.sync_api import Page

from benchmarks.browser import MOVABLE, RESULT, chromium, serve
from dashboard.lessons import TITLES

_BUSIEST = {
    "room": "c=0.3&b=3",
    "disk": "circles=true&tiles=true",
    "models": "step=add",
    "delta": "fill=6",
}
"""The settings at which a playground has most to draw."""
_DRAG = """([element, seconds]) => new Promise((resolve) => {
    const view = window.hyperlens.playground, { x, y } = element.getBoundingClientRect();
    const began = performance.now(), before = view.paints;
    requestAnimationFrame(function move() {
        const passed = (performance.now() - began) / 1000, turn = 4 * passed;
        if (passed > seconds) return resolve((view.paints - before) / passed);
        const at = { clientX: x - 90 + 90 * Math.cos(turn), clientY: y + 90 * Math.sin(turn) };
        if (element.type === "range") {
            element.value = element.max * (passed % 1);
            element.dispatchEvent(new Event("input", { bubbles: true }));
        } else element.dispatchEvent(new PointerEvent("pointermove", { pointerId: 1, ...at }));
        requestAnimationFrame(move);
    });
})"""
_SHELL = "[data-testid=stApp][data-test-connection-state=CONNECTED]"
"""Streamlit itself has loaded, and none of our code has run: a lesson's own waits start here."""
_PATIENCE_MS = 300_000


def dragging_rate(page: Page, seconds: float) -> float:
    """Frames painted a second while the last handle is dragged, or else the slider."""
    page.locator(RESULT).wait_for()
    page.locator(MOVABLE).first.wait_for()
    handles = page.locator(".handle:visible")
    if has_handles := handles.count():
        handles.last.hover()
        page.mouse.down()
    dragged = handles.last if has_handles else page.locator(".playground [type=range]").first
    rate = page.evaluate(_DRAG, [dragged.element_handle(), seconds])
    page.mouse.up()
    return rate


def measure(page: Page, link: str, slug: str, seconds: float) -> str:
    opened, waits = time.perf_counter(), []
    page.goto(link, wait_until="commit")
    for sign in (_SHELL, MOVABLE, RESULT):
        page.wait_for_selector(sign)
        waits.append(time.perf_counter() - opened)
    line = f"{TITLES[slug]:<28}" + "".join(f"{wait:>10.1f}" for wait in waits)
    if page.locator(".playground").count():
        page.goto(f"{link}&{_BUSIEST.get(slug, '')}")
        line += f"{dragging_rate(page, seconds):>10.0f}"
    return line


def main(only: str = "", seconds: float = 4) -> None:
    """`only` lists slugs, with commas. The waits count from the first request to the server."""
    print(f"{'Lesson':<28}{'Shell, s':>10}{'Move, s':>10}{'Result, s':>10}{'Frames/s':>10}")
    with chromium() as browser:
        for slug in only.split(",") if only else TITLES:
            with (
                tempfile.TemporaryDirectory() as scratch,
                serve(Path(scratch), HYPERLENS_OFFLINE="1") as address,
                browser.new_page(viewport={"width": 1280, "height": 720}) as page,
            ):
                page.set_default_timeout(_PATIENCE_MS)
                print(measure(page, f"{address}/learn?lesson={slug}", slug, seconds))


if __name__ == "__main__":
    typer.run(main)
