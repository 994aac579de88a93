"""A run's training as one HTML file: the viewer itself, with all that a server would send it."""

import base64
import gzip
import html
from dataclasses import replace
from string import Template

import numpy as np
from pydantic_core import to_json

from engine.figures.assets import asset, script
from engine.figures.viewer import feed
from engine.figures.viewer.answers import every_neighbourhood, full_points
from engine.figures.viewer.scene import scene
from engine.figures.wording import describe, describe_task, graph_title, run_remarks
from engine.graphs.graph import Graph
from engine.results import RunResult
from engine.runs.browsing import Replay
from engine.runs.export import graph_of
from engine.runs.export_command import twin_of
from engine.runs.progress import RunProgress

_MOST_NODES, _FEWEST_FRAMES = 90_000, 12
"""Nodes are summed over frames and runs, and take at most 27 bytes each, or 32 under gravity."""


def replay_html(
    result: RunResult, graph: Graph | None = None, *, twin: RunResult | bool = True
) -> str:
    """A page that needs no other file, no server and no network. Write it as UTF-8.

    The graph and the flat twin are by default the store's; `twin=False` shows the run alone.
    """
    graph, spec = graph_of(result, graph), result.spec
    beside = twin_of(graph, result) if twin is True else twin
    results = [result, beside] if beside else [result]
    graph_of(results[-1], graph)
    frames = max(_MOST_NODES // (graph.nodes * len(results)), _FEWEST_FRAMES)
    replay = Replay(result.run_id, graph, [_thinned(each, frames) for each in results])
    every_frame = [[frame.epoch for frame in run.frames] + [feed.FINAL] for run in replay.runs]
    about = {
        "scene": scene(replay),
        "points": [full_points(each) for each in results],
        "neighbourhoods": every_neighbourhood(graph, spec),
    }
    stopped = [f"It was stopped at epoch {result.epochs}."] * (result.status == "stopped")
    diverged = [f"{describe(r.spec)} diverged." for r in results if r.status == "diverged"]
    words = {
        "graph": graph_title(graph) or graph.name,
        "subject": describe_task(graph, spec),
        "notes": " ".join(
            [f"Hyperlens run {result.run_id}.", *stopped, *diverged, *run_remarks(graph, spec)]
        ),
    }
    return Template(asset("viewer/replay.html")).substitute(
        {name: html.escape(text) for name, text in words.items()},
        style=asset("viewer/viewer.css") + asset("viewer/replay.css"),
        viewer=asset("viewer/viewer.html"),
        script=script("viewer/replay.js"),
        about=_squeezed(to_json(about, inf_nan_mode="null")),
        frames=_squeezed(feed.encode(replay, every_frame)),
    )


def _thinned(result: RunResult, most: int) -> RunProgress:
    """Evenly, with the first frame and the last. Here, coming from the store is no news."""
    kept = np.unique(np.linspace(0, len(result.frames) - 1, most).round().astype(int))
    return RunProgress.of(
        replace(result, frames=tuple(result.frames[at] for at in kept), cached=False)
    )


def _squeezed(content: bytes) -> str:
    """In base64, no name can end a script."""
    return base64.b64encode(gzip.compress(content, 6, mtime=0)).decode()
