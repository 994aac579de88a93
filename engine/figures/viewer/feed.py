"""A job as messages for the viewer: the scene once, then frames as they come."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from pydantic_core import to_json

from engine.analysis.metrics import METRICS
from engine.figures import palette
from engine.figures.wording import describe, number
from engine.geometry.space import Space
from engine.graphs.graph import Graph
from engine.results import Snapshot
from engine.runs.job import Job
from engine.runs.progress import RunProgress
from engine.tasks import TASKS
from engine.tasks.node_classes import classes_of
from engine.training.schedule import settled_from

_FINAL = -1
"""The key of a result's last frame; the others go by their epoch."""
_NEWEST_FRAMES, _CURVE_POINTS = 3, 200


def scene(job: Job) -> dict[str, Any]:
    """What stays the same through a job, ready for JSON."""
    graph, spec = job.graph, job.runs[0].spec
    task, watched = TASKS[spec.task], METRICS[TASKS[spec.task].watched]
    classes = classes_of(graph, spec.classes)
    return {
        "job": job.id,
        "runs": len(job.runs),
        "task": {
            "target": task.target,
            "watched": watched.label,
            "rises": watched.better == "↑",
            "heldOut": _held_out(graph, task.visible(graph, spec)),
            "labels": classes.of_examples.tolist(),
            "labelNames": classes.names,
        },
        "graph": {
            "digest": graph.digest,
            "names": graph.names,
            "edges": graph.edges.ravel().tolist(),
            "depths": graph.depths.tolist(),
            "centre": graph.centre,
            "radius": graph.radius,
        },
        "palette": {
            "categorical": palette.CATEGORICAL,
            "sequential": palette.SEQUENTIAL,
            "missing": palette.NEUTRAL,
            "accent": palette.ACCENT,
        },
    }


def encode(
    job: Job, wanted: Sequence[Sequence[int]] = (), pair: Sequence[int] | None = None
) -> bytes:
    """Each run's newest frames and those `wanted`: a JSON header's length, the header, the arrays.

    Pictures go as float64 normal coordinates, which unlike disk coordinates survive at the rim.
    """
    state, runs, described, arrays = job.state, job.runs, [], []
    for index, run in enumerate(runs):
        frames = {frame.epoch: frame for frame in run.frames}
        if run.result:
            frames[_FINAL] = frames.pop(run.result.final.epoch)
        keys = {
            *list(frames)[-(1 if run.result else _NEWEST_FRAMES) :],
            *(wanted[index] if index < len(wanted) else ()),
        }
        sent = {key: frame for key, frame in frames.items() if key in keys}
        described.append(
            _describe_run(run, is_twin=index > 0)
            | {
                "keys": list(frames),
                "frames": [_describe_frame(run, *item) for item in sent.items()],
            }
        )
        for frame in sent.values():
            arrays += [frame.picture.astype("<f8"), frame.node_errors.astype("<f4")]
    header = to_json(
        {
            "job": job.id,
            "state": state,
            "replay": job.replay,
            "status": _status(job),
            "nodes": job.graph.nodes,
            "lastEpoch": max(max(r.result.epochs if r.result else r.spec.epochs for r in runs), 1),
            "runs": described,
            "pair": pair and {"nodes": pair, "distances": [_distance(run, pair) for run in runs]},
        },
        inf_nan_mode="null",
    )
    return b"".join([len(header).to_bytes(4, "little"), header, *(a.tobytes() for a in arrays)])


def _held_out(graph: Graph, visible: Graph) -> list[int]:
    """The numbers of the edges that the model does not see."""
    every, seen = (edges @ [graph.nodes, 1] for edges in (graph.edges, visible.edges))
    return np.flatnonzero(~np.isin(every, seen)).tolist()


def _status(job: Job) -> str:
    if job.replay and (result := job.runs[0].result):
        return f"Replay of a run on {result.device}"
    return f"{job.state.capitalize()} on {job.device_name}"


def _describe_run(run: RunProgress, *, is_twin: bool) -> dict[str, Any]:
    count, watched = len(run.history), TASKS[run.spec.task].watched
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


def _describe_frame(run: RunProgress, key: int, frame: Snapshot) -> dict[str, Any]:
    task, remarks = TASKS[run.spec.task], []
    scores = frame.fit.scores
    shown = dict.fromkeys([task.watched, *task.metrics, *{"r2"} & set(scores)])
    if frame.projection_error is not None:
        remarks.append(
            f"Projection of {frame.dims} dimensions, distances off by {frame.projection_error:.0%}"
        )
    if run.spec.curvature == "learn":
        remarks.append(f"c = {number(frame.curvature)}")
    if frame.curvature and frame.effective_curvature and run.spec.scale == "learned":
        remarks.append(f"effective c = {number(frame.effective_curvature)}")
    if frame.share_at_limit:
        remarks.append(f"{frame.share_at_limit:.1%} at the radius limit")
    if key == _FINAL and run.result:
        remarks.append(f"best epoch {run.result.kept_epoch}")
        if run.spec.task != "pdp":
            scores, shown = scores | run.result.embedding, shown | {"embedding_stress": None}
        if run.result.kept_epoch < settled_from(run.spec):
            remarks.insert(0, "Ended early, so its spare dimensions are cut off")
    if run.result and run.result.cached:
        remarks.append("replay")
    return {
        "key": key,
        "epoch": frame.epoch,
        "curvature": frame.curvature,
        "head": frame.head,
        "projected": frame.projection_error is not None,
        "part": "Test" if key == _FINAL else "Validation",
        "scores": " · ".join(f"{METRICS[name].label} {number(scores[name])}" for name in shown),
        "fit": frame.fit,
        "remarks": remarks,
    }


def _distance(run: RunProgress, pair: Sequence[int]) -> float | None:
    """Between two nodes in the full space, as the run is now."""
    if run.points is None:
        return None
    space, ends = Space(run.frames[-1].curvature), torch.tensor(run.points[list(pair)].T)
    return float(space.pair_distances(space.clip(ends), torch.tensor([0]), torch.tensor([1])))
