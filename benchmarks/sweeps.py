"""The Sweep page's starting points, in Chromium; or a sweep on one core, threads and processes."""

import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import typer
from playwright.sync_api import Browser, Page

from benchmarks.browser import chromium, serve
from engine import Job, RunSpec, load_graph
from engine.runs.curves import Curve
from engine.runs.job import Watching
from engine.runs.planning import evenly
from engine.runs.store import Store
from engine.runs.sweeps import STARTING_POINTS, SWEEP_FRAMES, sweep_specs
from engine.training.device import CORES

_ANOTHER_SWEEP = "/sweep?graph=karate&curvature=0,1&seeds=1&epochs=1"
_REACHED = """stage => {
    const plot = document.querySelector(".js-plotly-plot");
    const drawn = name => plot?.data?.find(trace => trace.name === name)?.y ?? [];
    const medians = drawn("Median").filter(Number.isFinite);
    if (medians.length !== 7) return false;  // c = 0 is drawn apart.
    if (stage === "telling") return Math.min(...medians) < drawn("Best constant")[0];
    return stage === "whole" || plot.querySelector(".ytitle")?.textContent.includes("Test");
}"""


def seconds_until(page: Page, name: str, *stages: str) -> list[float]:
    """From a click on a starting point until its curve is "whole", "telling" and "final"."""
    button, times = page.get_by_role("button", name=name), []
    began = time.perf_counter()
    button.dispatch_event("click")
    for stage in stages:
        page.wait_for_function(_REACHED, arg=stage, polling=25, timeout=120_000)
        times.append(time.perf_counter() - began)
    return times


def sweep_page(browser: Browser, address: str) -> Page:
    """With the engine and Plotly loaded, and no worker process started."""
    page = browser.new_page(viewport={"width": 1280, "height": 720})
    page.goto(address + _ANOTHER_SWEEP)
    page.get_by_role("table").wait_for(timeout=120_000)
    page.locator(".js-plotly-plot .xtitle").wait_for()
    return page


def time_the_page(name: str) -> None:
    with tempfile.TemporaryDirectory() as scratch, chromium() as browser:
        with serve(Path(scratch)) as address:
            with sweep_page(browser, address) as page:
                first, telling, end = seconds_until(page, name, "whole", "telling", "final")
            with sweep_page(browser, address) as page:
                (stored,) = seconds_until(page, name, "final")
        graph = load_graph(STARTING_POINTS[name].graph)
        specs = sweep_specs(graph, STARTING_POINTS[name].spec)
        job = Job(graph, specs, store=Store(Path(scratch) / "cache"))
    best = Curve.of(job.runs, "mae").best
    assert job.replay, "The page trained other runs."
    assert best is not None
    print(
        f"{name}: first curve {first:.1f} s, better than a constant {telling:.1f} s, "
        f"end {end:.1f} s, from the store {stored:.2f} s; "
        f"median test MAE {best.test:.3g} at the best c, {best.curvature}",
        flush=True,
    )


def time_the_cores(name: str) -> None:
    graph = load_graph(STARTING_POINTS[name].graph)
    specs = sorted(sweep_specs(graph, STARTING_POINTS[name].spec), key=lambda spec: spec.seed)

    def train(specs: list[RunSpec], workers: int = 1) -> None:
        with tempfile.TemporaryDirectory() as folder:
            store, watching = Store(Path(folder)), Watching(SWEEP_FRAMES)
            Job(graph, specs, device="cpu", store=store, watching=watching, workers=workers).wait()

    ways: dict[str, Callable[[], object]] = {
        "one core": lambda: train(specs),
        "threads": lambda: list(ThreadPoolExecutor(CORES).map(train, evenly(specs, CORES))),
        "processes": lambda: train(specs, CORES),
        "processes again": lambda: train(specs, CORES),
    }
    for way, run in ways.items():
        began = time.perf_counter()
        run()
        print(f"{name}, {way}: {time.perf_counter() - began:.1f} s", flush=True)


def main(cores: bool = False, only: str = "") -> None:
    """With --cores there is no page, and only the first sweep on processes has to start them.

    `only` keeps the starting points whose name holds that text.
    """
    for name in STARTING_POINTS:
        if only in name:
            (time_the_cores if cores else time_the_page)(name)


if __name__ == "__main__":
    typer.run(main)
