"""A class at one server: viewers change controls at random. Prints errors and memory by minute."""

import asyncio
import random
import statistics
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import psutil
import typer

from benchmarks.browser import serve
from benchmarks.visitor import Visitor

MENUS = {
    "Dataset": ["Tree", "Grid", "Karate club", "Mammals"],
    "Task": ["Distance prediction", "Node regression", "Link prediction"],
    "Model": ["HGCN", "HyboNet", "GCN", "GAT"],
}
BUTTONS = ("Start", "Pause", "Resume", "Step", "Stop", "Continue", "Train again")
HOMES = ("", "epochs=50&pace=full")
"""Short runs end before their viewer moves on, and so fill the store with replays."""
SWEEP = "graph=tree:3,4&model=points&curvature=0,0.3,1,3&seeds=2"
_MEAN_PAUSE_SECONDS = 12


async def act(visitor: Visitor, dice: random.Random, home: str) -> None:
    buttons = [label for label in BUTTONS if label in visitor.controls]
    odds = {"menu": 8, "dimension": 3, "button": 5, "reload": 2, "home": 1, "sweep": 1}
    (action,) = dice.choices(list(odds), list(odds.values()))
    if action == "button" and buttons:
        await visitor.use(dice.choice(buttons), trigger_value=True)
    elif action == "reload":
        await visitor.open(visitor.page, visitor.query)
    elif action == "sweep":
        await visitor.open("sweep", f"{SWEEP}&dim={dice.randint(2, 5)}")
    elif action == "dimension" and "Dimension" in visitor.controls and not visitor.page:
        await visitor.use("Dimension", double_value=dice.randint(2, 8))
    elif action == "menu" and set(MENUS) <= set(visitor.controls) and not visitor.page:
        label = dice.choice(list(MENUS))
        offered = [option for option in visitor.controls[label].options if option in MENUS[label]]
        await visitor.use(label, string_value=dice.choice(offered))
    else:
        await visitor.open("", home)


async def attend(visitor: Visitor, dice: random.Random) -> None:
    home = dice.choice(HOMES)
    await visitor.open("", home)
    while True:
        await asyncio.sleep(dice.expovariate(1 / _MEAN_PAUSE_SECONDS))
        await act(visitor, dice, home)


def megabytes() -> float:
    """Of the server and its workers, with pages that they share counted once."""
    total = 0
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            memory = process.memory_full_info()
            total += getattr(memory, "pss", memory.rss)
    return total / 1e6


async def watch(address: str, viewers: int, minutes: float, errors: list[str]) -> None:
    visitors = [Visitor(address, errors) for _ in range(viewers)]
    tasks = [asyncio.create_task(attend(v, random.Random(at))) for at, v in enumerate(visitors)]
    print(
        "minute  mean MB  most MB  actions  median s  worst s  view updates  errors  slowest page"
    )
    began, minute = time.monotonic(), 0.0
    while minute < minutes:
        minute, sizes = min(minute + 1, minutes), list[float]()
        while not sizes or time.monotonic() - began < 60 * minute:
            await asyncio.sleep(3)
            sizes.append(megabytes())
        waits = [wait for visitor in visitors for wait in visitor.waits]
        median, (worst, where) = statistics.median(dict(waits) or [0]), max(waits, default=(0, ""))
        print(
            f"{minute:6g} {statistics.mean(sizes):8.0f} {max(sizes):8.0f} {len(waits):8} "
            f"{median:9.2f} {worst:8.2f} "
            f"{sum(visitor.pictures for visitor in visitors):13} {len(errors):7}  {where}",
            flush=True,
        )
        for visitor in visitors:
            visitor.waits, visitor.pictures = [], 0
    errors += [f"A viewer gave up: {task.exception()!r}" for task in tasks if not task.cancel()]
    await asyncio.gather(*(visitor.close() for visitor in visitors))


def main(viewers: int = 20, minutes: float = 10) -> None:
    errors: list[str] = []
    with tempfile.TemporaryDirectory() as scratch:
        with serve(Path(scratch), HYPERLENS_CLASSROOM="1") as address:
            asyncio.run(watch(address, viewers, minutes, errors))
            log = (Path(scratch) / "server.log").read_text()
        stored = len(list(Path(scratch).glob("cache/runs/*")))
    errors += [f"In the log: {trace[-800:]}" for trace in log.split("Traceback")[1:]]
    for error, count in Counter(errors).most_common():
        print(f"{count} × {error}")
    print(f"{viewers} viewers for {minutes:g} minutes: {stored} runs stored, {len(errors)} errors")
    raise typer.Exit(bool(errors))


if __name__ == "__main__":
    typer.run(main)
