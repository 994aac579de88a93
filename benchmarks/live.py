"""The Train page as a newcomer meets it: start-up, frame rates, a button, and training's speed."""

import statistics
import tempfile
import time
from pathlib import Path

import typer
from playwright.sync_api import Page

from benchmarks.browser import VIEWER, chromium, serve, wait_for_epoch
from engine import Job, RunSpec, load_graph
from engine.runs.store import Store
from engine.training.resolve import resolve
from engine.training.schedule import settled_from

_COUNTERS = f"""(({{paints, recording}}) =>
    [performance.now() / 1000, paints, recording.arrivals, recording.newest])({VIEWER})"""
_TIME_A_CLICK = """([label, answer]) => new Promise(resolve => {
    const find = text => [...document.querySelectorAll("button")].find(b => b.innerText === text);
    const began = performance.now();
    new MutationObserver((_, observer) => {
        if (!find(answer)) return;
        observer.disconnect();
        resolve(performance.now() - began);
    }).observe(document.body, {subtree: true, childList: true, characterData: true});
    find(label).click();
})"""
_KEEP_DRAGGING = f"""() => requestAnimationFrame(function drag(now) {{
    const {{ lens }} = {VIEWER}.panels[0], reach = lens.size / 2;
    const x = lens.middle.x + reach * Math.cos(now / 500);
    lens.drag({{ x: 0, y: 0 }}, {{ x, y: lens.middle.y + reach * Math.sin(now / 500) }});
    {VIEWER}.redraw();
    requestAnimationFrame(drag);
}})"""
_LONG_RUN, _ROUNDS, _WINDOW_SECONDS = 20_000, 6, 4


def rates(page: Page) -> list[float]:
    """Painted frames, new frames and epochs, each per second."""
    before = page.evaluate(_COUNTERS)
    page.wait_for_timeout(1000 * _WINDOW_SECONDS)
    seconds, *counts = (b - a for a, b in zip(before, page.evaluate(_COUNTERS), strict=True))
    return [count / seconds for count in counts]


def unwatched_rate(name: str, folder: Path) -> float:
    """Epochs a second of the same two runs, with no page."""
    specs = [RunSpec(epochs=_LONG_RUN, curvature=c) for c in (1, 0)]
    job = Job(load_graph(name), specs, store=Store(folder)).start()
    while not job.fraction_done:
        time.sleep(0.01)
    before = job.fraction_done
    time.sleep(_WINDOW_SECONDS)
    epochs = (job.fraction_done - before) * _LONG_RUN
    job.discard()
    job.wait()
    return epochs / _WINDOW_SECONDS


def large_disks(page: Page, address: str, graph: str) -> None:
    """Two disks of a large graph, while it trains and while one is dragged."""
    nodes, opened = load_graph(graph).nodes, time.perf_counter()
    page.goto(f"{address}/?graph={graph}&model=points&epochs={_LONG_RUN}&pace=full")
    wait_for_epoch(page, 0)
    print(f"{nodes:,} nodes: first picture {time.perf_counter() - opened:.1f} s after opening")
    wait_for_epoch(page, 10)
    painted, new, _ = map(statistics.mean, zip(*(rates(page) for _ in range(3)), strict=True))
    print(f"{nodes:,} nodes, training: {painted:.0f} painted and {new:.1f} new frames a second")
    page.evaluate(_TIME_A_CLICK, ["Pause", "Resume"])
    page.evaluate(_KEEP_DRAGGING)
    print(f"{nodes:,} nodes, dragged: {rates(page)[0]:.0f} painted frames a second")


def main(graph: str = "tree", large: str = "tree:7,5") -> None:
    spec = resolve(load_graph(graph), RunSpec())
    with tempfile.TemporaryDirectory() as scratch, chromium() as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        launched = time.perf_counter()
        with serve(Path(scratch)) as address:
            page.goto(f"{address}/?graph={graph}")
            wait_for_epoch(page, 0)
            pictured = time.perf_counter()
            print(f"First picture: {pictured - launched:.1f} s after launch")
            for stage, epoch in [("In the plane", settled_from(spec)), ("Finished", spec.epochs)]:
                wait_for_epoch(page, epoch, seconds=600)
                print(f"{stage}: {time.perf_counter() - pictured:.1f} s later")

            page.goto(f"{address}/?graph={graph}&epochs={_LONG_RUN}&pace=full")
            wait_for_epoch(page, 50)
            rounds, waits = [], []
            for _ in range(_ROUNDS):  # Alternating exposes both to the same drift in the machine.
                watched = rates(page)
                waits.append(page.evaluate(_TIME_A_CLICK, ["Pause", "Resume"]))
                rounds.append([*watched, unwatched_rate(graph, Path(scratch))])
                waits.append(page.evaluate(_TIME_A_CLICK, ["Resume", "Pause"]))
                page.wait_for_timeout(1000)
            large_disks(page, address, large)
    painted, new, epochs, alone = map(statistics.mean, zip(*rounds, strict=True))
    print(f"Frames a second: {painted:.0f} painted, {new:.1f} new")
    print(f"A button answers in {statistics.median(waits):.0f} ms, at worst {max(waits):.0f}")
    print(f"Epochs a second: {epochs:.1f} watched, {alone:.1f} alone ({epochs / alone:.0%})")


if __name__ == "__main__":
    typer.run(main)
