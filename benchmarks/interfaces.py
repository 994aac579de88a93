"""Each feature through the dashboard, the command line and Python, on a small and a large file."""

import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Generator
from contextlib import chdir
from pathlib import Path
from typing import Any

import numpy as np
import typer

from benchmarks.browser import VIEWER, chromium, serve
from engine import RunSpec, disk_figure, inspect_graph, load_graph, score, sweep, train, verdict
from engine.figures.still import still_image
from engine.runs.export import coordinates_table
from engine.runs.export_tables import table_csv
from engine.runs.store import Store

FEATURES = (
    "Read and inspect", "Train", "The same run again", "Export coordinates", "Export the disk",
    "Score an embedding", "Sweep", "List the runs", "Verdict, on a budget of 30 s",
)  # fmt: skip
RUN = {"model": "gcn", "epochs": 100}
"""A flat model, for which the dashboard trains no twin."""
SWEEP = {"model": "points", "epochs": 50}
FILE, POINTS = "edges.csv", "points.csv"

Steps = Generator[Any, None, None]
"""Yields once when it is ready, and then after each of the `FEATURES`."""


def write_graph(nodes: int) -> None:
    """A random tree, with a shortcut for every hundredth node."""
    random, later = np.random.default_rng(nodes), np.arange(1, nodes)
    edges = [*zip(random.integers(later), later, strict=True)]
    edges += map(tuple, random.integers(nodes, size=(nodes // 100, 2)))
    Path(FILE).write_text("source,target\n" + "".join(f"n{a},n{b}\n" for a, b in edges))


def command(*words: str) -> bytes:
    whole = [sys.executable, "-m", "engine.cli", *words]
    return subprocess.run(whole, capture_output=True, check=True).stdout


def in_python() -> Steps:
    yield
    graph = load_graph(FILE)
    yield inspect_graph(graph)
    yield train(graph, RunSpec(**RUN))
    result = train(graph, RunSpec(**RUN))
    yield
    yield Path(POINTS).write_bytes(table_csv(coordinates_table(graph, result)))
    yield still_image(disk_figure(result), "svg")
    yield score(graph, POINTS, curvature=0)
    yield sweep(graph, RunSpec(**SWEEP), curvatures=[0, 0.1, 1], seeds=4)
    yield Store.default().runs()
    yield verdict(graph, seconds=30)


def on_the_command_line() -> Steps:
    run, swept = ([f"--{k}={v}" for k, v in settings.items()] for settings in (RUN, SWEEP))
    yield
    yield command("inspect", FILE)
    yield command("train", FILE, *run)
    yield command("train", FILE, *run)
    run_id = Store.default().runs().items[0].run_id
    yield command("export", run_id, POINTS)
    yield command("export", run_id, "disk.svg")
    yield command("score", FILE, POINTS, "--curvature=0")
    yield command("sweep", FILE, *swept, "--curvature=0,0.1,1", "--seeds=4")
    yield command("runs")
    yield command("verdict", FILE, "--seconds=30")


def in_the_dashboard() -> Steps:
    """On a server that has trained once. Pages are opened by their address, as after a reload."""
    run, swept = ("".join(f"&{k}={v}" for k, v in settings.items()) for settings in (RUN, SWEEP))
    with serve(Path.cwd()) as address, chromium() as browser:
        page = browser.new_page(base_url=address, viewport={"width": 1280, "height": 720})
        page.set_default_timeout(600_000)

        def press(name: str, role: str = "button") -> None:
            page.get_by_role(role, name=name).first.click()  # type: ignore[arg-type]

        def open_run(query: str) -> None:
            page.goto(f"/?{query}&pace=full")
            page.get_by_role("button", name="Train again").wait_for()
            page.wait_for_function(f"{VIEWER}?.paints > 0")

        def download(name: str, path: str) -> None:
            with page.expect_download() as pending:
                press(name)
            pending.value.save_as(path)

        open_run("graph=karate&epochs=2")
        page.goto("/graph")
        page.get_by_role("button", name="Get the verdict").wait_for()
        press("Upload your own")
        yield
        page.locator("input[type=file]").first.set_input_files(FILE)
        page.wait_for_url(re.compile("graph=file"))
        graph = page.url.partition("?")[2]
        page.get_by_test_id("stMetric").first.filter(has_not_text="34").wait_for()
        yield
        for _ in range(2):
            open_run(graph + run)
            yield
        press("Download", "tab")
        download("coordinates.csv", POINTS)
        yield
        download("disk.svg", "disk.svg")
        yield
        page.goto(f"/runs?view=score&c=0&{graph}")
        page.get_by_role("main").locator("input[type=file]").set_input_files(POINTS)
        page.locator(".js-plotly-plot .main-svg").first.wait_for()
        yield
        page.goto(f"/sweep?{graph}{swept}&curvature=0,0.1,1&seeds=4")
        page.get_by_role("table").wait_for()
        yield
        page.goto("/runs")
        page.get_by_test_id("stDataFrame").wait_for()
        yield
        page.goto(f"/graph?{graph}&verdict_seconds=30")
        press("Get the verdict")
        page.get_by_role("button", name="Evidence as JSON").wait_for()
        yield


def timed(steps: Steps, nodes: int, count: int) -> list[float]:
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        os.environ["HYPERLENS_CACHE"] = str(Path(folder) / "cache")
        write_graph(nodes)
        moments = [time.perf_counter() for _ in zip(range(count + 1), steps, strict=False)]
        steps.close()
    return np.diff(moments).tolist()


def main(small: int = 200, large: int = 20_000, verdicts: bool = True) -> None:
    """The sizes are in nodes."""
    features = FEATURES if verdicts else FEATURES[:-1]
    timed(in_python(), 50, len(FEATURES) - 1)  # Python's times are those of a warm process.
    ways = (in_the_dashboard, on_the_command_line, in_python)
    columns = [timed(way(), nodes, len(features)) for nodes in (small, large) for way in ways]
    for feature, *seconds in zip(features, *columns, strict=True):
        print(f"| {feature} | {' | '.join(f'{value:.2f}' for value in seconds)} |")


if __name__ == "__main__":
    typer.run(main)
