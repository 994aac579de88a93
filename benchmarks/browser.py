"""A real dashboard server and a real Chromium, for benchmarks and tests."""

import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

APP = Path(__file__).parents[1] / "dashboard" / "app.py"
VIEWER = "window.hyperlens?.viewer"
MOVABLE = ".st-key-lesson-stage :is(input, button, [role=slider]):not(:disabled):visible"
"""Something to move in a lesson: any control on its stage."""
RESULT = ".st-key-lesson-result"
"""The sign that a lesson has its result, which is that it has called `Screen.explain`."""
_START_SECONDS = 60
_CHROMIUMS = ("chromium-headless-shell", "chromium", "chromium-browser")
"""The first draws no window, which saves much of a test's time."""


@contextmanager
def serve(
    folder: Path,
    command: Sequence[str] = (sys.executable, "-m", "streamlit", "run", str(APP)),
    **environment: str,
) -> Iterator[str]:
    """Give the address of a dashboard started in `folder`, which gets its store and its log."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    address = f"http://127.0.0.1:{port}"
    with (folder / "server.log").open("w") as log:
        server = subprocess.Popen(
            [*command, "--server.port", str(port), "--server.headless", "true"],
            cwd=folder,
            env=os.environ | {"HYPERLENS_CACHE": str(folder / "cache")} | environment,
            stdout=log,
            stderr=log,
        )
    try:
        deadline = time.monotonic() + _START_SECONDS
        while not _answers(address):
            if server.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError((folder / "server.log").read_text())
            time.sleep(0.05)
        yield address
    finally:
        server.terminate()
        server.wait()


@contextmanager
def chromium() -> Iterator[Browser]:
    """The system's Chromium where there is one, else Playwright's own."""
    with sync_playwright() as playwright:
        path = next(filter(None, map(shutil.which, _CHROMIUMS)), None)
        yield playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])


def wait_for_epoch(page: Page, epoch: int, seconds: float = 120) -> None:
    """Until the view has painted a picture and holds a frame from `epoch` or later."""
    page.wait_for_function(
        f"{VIEWER}?.paints > 0 && {VIEWER}.recording.newest >= {epoch}",
        timeout=1000 * seconds,
        polling=50,
    )


def wait_for_paint(page: Page) -> None:
    """Until the views have drawn what they were told so far."""
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")


def _answers(address: str) -> bool:
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        with direct.open(f"{address}/_stcore/health", timeout=2):
            return True
    except OSError:
        return False
