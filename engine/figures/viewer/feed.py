"""A job's frames as messages for the viewer."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from pydantic_core import to_json

from engine.analysis.metrics import METRICS
from engine.figures import palette
from engine.figures.viewer.answers import about_node, about_pair
from engine.figures.wording import describe, number
from engine.graphs.graph import Graph
from engine.results import Snapshot
from engine.runs.browsing import Replay
from engine.runs.job import Job
from engine.runs.postings import Seat
from engine.runs.progress import RunProgress
from engine.tasks import TASKS
from engine.training.schedule import settled_from

FINAL = -1
"""The key of a result's last frame; the others go by their epoch."""
_NEWEST_FRAMES, _CURVE_POINTS = 6, 200
_NODES_A_MESSAGE = 80_000
"""Summed over frames. Past it, only each run's very newest frame goes."""
_REACH_OF_FLOAT32 = 12
"""√c·r. Out to there, rounding moves a node by less than 0.01/√c."""


def encode(
    job: Job | Replay,
    wanted: Sequence[Sequence[int]] = (),
    pair: Sequence[int] | None = None,
    node: int | None = None,
    seat: Seat[Any] | None = None,
    delivered: set[tuple[int, int]] | None = None,
) -> bytes:
    """Each run's newest frames and those `wanted`: a JSON header's length, the header, the arrays.

    Pictures go as normal coordinates, which unlike disk coordinates survive at the rim. A frame in
    `delivered`, by run and key, goes again only if it is wanted; the set is brought up to date.
    """
    shown = seat or job
    state = shown.state
    # Asked before the runs are, so that a message which says "Paused" has the pause's frame.
    status = "pausing" if state == "paused" and seat and seat.busy else state
    runs, described, arrays = shown.runs, [], []
    count = int(np.clip(_NODES_A_MESSAGE // (job.graph.nodes * len(runs)), 1, _NEWEST_FRAMES))
    delivered = set() if delivered is None else delivered
    known = delivered.copy()
    delivered.clear()
    for index, run in enumerate(runs):
        frames = {frame.epoch: frame for frame in run.frames}
        if run.result:
            frames[FINAL] = frames.pop(run.result.final.epoch)
        newest = list(frames)[-(1 if run.result else count) :]
        delivered.update((index, key) for key in newest)
        keys = {key for key in newest if (index, key) not in known}
        keys.update(wanted[index] if index < len(wanted) else ())
        sent = {key: frame for key, frame in frames.items() if key in keys}
        described.append(
            _describe_run(job.graph, run, is_twin=index > 0)
            | {
                "keys": list(frames),
                "frames": [_describe_frame(job.graph, run, *item) for item in sent.items()],
            }
        )
        for frame in sent.values():
            arrays.append(frame.picture.astype("<f8" if _needs_float64(frame) else "<f4"))
            arrays += [frame.node_errors.astype("<f4"), frame.masses[:1].astype("<f4")]
    header = to_json(
        {
            "job": job.id,
            "state": state,
            "replay": job.replay,
            "status": _status(job, status, seat.others if seat else 0),
            "notice": seat.place_in_line if seat else "",
            "answers": any(wanted),
            "nodes": job.graph.nodes,
            "lastEpoch": max(max(r.result.epochs if r.result else r.spec.epochs for r in runs), 1),
            "runs": described,
            "pair": pair
            and {"nodes": pair, "runs": [about_pair(job.graph, r, pair) for r in runs]},
            "around": None if node is None else about_node(job.graph, runs[0].spec, node),
        },
        inf_nan_mode="null",
    )
    return b"".join([len(header).to_bytes(4, "little"), header, *(a.tobytes() for a in arrays)])


def _needs_float64(frame: Snapshot) -> bool:
    squares = np.einsum("ij,ij->i", frame.picture, frame.picture)
    return bool(frame.curvature * squares.max() > _REACH_OF_FLOAT32**2 or squares.max() > 1e60)


def _status(job: Job | Replay, state: str, others: int) -> str:
    if job.replay and (result := job.runs[0].result):
        return f"Replay of a run on {result.device}"
    company = f" · shared with {others} other{'s' * (others > 1)}" if others else ""
    device = job.device_name if isinstance(job, Job) else ""
    doing = "Waiting" if state == "waiting" else f"{state.capitalize()} on {device}"
    return doing + company


def _describe_run(graph: Graph, run: RunProgress, *, is_twin: bool) -> dict[str, Any]:
    count, watched = len(run.history), TASKS[run.spec.task].watched_on(graph)
    epochs = np.linspace(0, count - 1, min(count, _CURVE_POINTS)).round().astype(int)
    train, val = run.history[epochs].T.tolist()
    return {
        "title": describe(run.spec) + " twin" * is_twin,
        "ended": run.result is not None,
        "geometry": "flat" if run.spec.curvature == 0 else "hyperbolic",
        "colour": palette.series_colour(run.spec.curvature),
        "history": {"epochs": epochs.tolist(), "train": train, "val": val},
        "constant": run.frames[0].fit.constant[watched] if run.frames else None,
        "settledFrom": settled_from(run.spec),
    }


def _describe_frame(graph: Graph, run: RunProgress, key: int, frame: Snapshot) -> dict[str, Any]:
    task, remarks = TASKS[run.spec.task], []
    scores = frame.fit.scores
    listed = dict.fromkeys([task.watched_on(graph), *task.metrics, "r2", "direction"])
    shown = [name for name in listed if scores.get(name) is not None]
    if frame.projection_error is not None:
        remarks.append(
            f"Projection of {frame.dims} dimensions, distances off by {frame.projection_error:.0%}"
        )
    if run.spec.curvature == "learn":
        remarks.append(f"c = {number(frame.curvature)}")
    if frame.curvature and frame.effective_curvature and run.spec.scale == "learned":
        remarks.append(f"effective c = {number(frame.effective_curvature)}")
    if rules := [name for name in shown if f"{name}_by_degree" in scores]:
        reached = (f"{METRICS[name].name} {number(scores[f'{name}_by_degree'])}" for name in rules)
        remarks.append(f"degrees alone: {', '.join(reached)}")
    if frame.share_at_limit:
        remarks.append(f"{frame.share_at_limit:.1%} at the radius limit")
    if key == FINAL and run.result:
        remarks.append(f"best epoch {run.result.kept_epoch}")
        if run.spec.task != "pdp":
            remarks.append(f"embedding stress {number(run.result.embedding['embedding_stress'])}")
        if run.result.kept_epoch < settled_from(run.spec):
            remarks.insert(0, "Ended early, so its spare dimensions are cut off")
    if run.result and run.result.cached:
        remarks.append("replay")
    return {
        "key": key,
        "epoch": frame.epoch,
        "curvature": frame.curvature,
        "head": frame.head,
        "precise": _needs_float64(frame),
        "massCount": frame.masses[:1].size,
        "projected": frame.projection_error is not None,
        "part": "Test" if key == FINAL else "Validation",
        "scores": " · ".join(f"{METRICS[name].label} {number(scores[name])}" for name in shown),
        "fit": frame.fit,
        "remarks": remarks,
    }
