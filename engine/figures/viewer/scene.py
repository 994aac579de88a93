"""What the viewer is told once: all that stays the same through a job."""

import base64
import weakref
from typing import Any

import numpy as np

from engine.analysis.metrics import METRICS
from engine.figures import palette
from engine.graphs.distances import unit_of
from engine.graphs.graph import Graph
from engine.runs.browsing import Replay
from engine.runs.job import Job
from engine.spec import RunSpec
from engine.tasks import TASKS
from engine.tasks.classification import Classification
from engine.tasks.edge_split import is_among
from engine.tasks.node_classes import classes_of
from engine.tasks.node_split import targets_of

_OUTLYING = 0.02
"""The share of targets at each end that gets the end's colour."""
_scenes: weakref.WeakKeyDictionary[Job | Replay, dict[str, Any]] = weakref.WeakKeyDictionary()


def scene(job: Job | Replay) -> dict[str, Any]:
    """Ready for JSON, and worked out once for a job. Links are named by their place in `edges`."""
    if job not in _scenes:
        _scenes[job] = _describe_job(job)
    return _scenes[job]


def _describe_job(job: Job | Replay) -> dict[str, Any]:
    graph = job.graph
    return {
        "job": job.id,
        "runs": len(job.runs),
        "task": _describe_task(graph, job.runs[0].spec),
        "graph": _describe_graph(graph),
        "palette": {
            "categorical": palette.CATEGORICAL,
            "sequential": palette.SEQUENTIAL,
            "neighbourhoods": palette.NEIGHBOURHOODS,
            "missing": palette.NEUTRAL,
            "accent": palette.ACCENT,
        },
    }


def _describe_task(graph: Graph, spec: RunSpec) -> dict[str, Any]:
    task, labels = TASKS[spec.task], classes_of(graph, spec.classes)
    watched, seen = METRICS[task.watched_on(graph)], task.visible(graph, spec).links
    held_out = np.empty(0) if seen is graph.links else ~is_among(graph.links, seen, graph.nodes)
    return {
        "target": task.target_of(graph),
        "unit": task.unit(graph),
        "watched": watched.label,
        "rises": watched.better == "↑",
        "classNames": issubclass(task, Classification) and task.classes(graph, spec).names,
        "heldOut": packed(np.flatnonzero(held_out)),
        "labels": packed(labels.of_examples),
        "labelNames": labels.names,
        "targets": _describe_targets(graph, spec),
    }


def _describe_targets(graph: Graph, spec: RunSpec) -> dict[str, Any] | None:
    """None where they are the depths, which the viewer has."""
    if graph.targets is None and (graph.lengths is None or spec.task != "nr"):
        return None
    values, known = targets_of(graph)
    if not known.any():
        return None
    ends = np.quantile(values[known], [_OUTLYING, 1 - _OUTLYING])
    low, high = ends if np.ptp(ends) else (values[known].min(), values[known].max())
    return {
        "values": packed(np.where(known, values, np.nan)),
        "low": float(low),
        "high": float(high),
        "spread": float(np.abs(values[known] - np.median(values[known])).mean()),
    }


def _describe_graph(graph: Graph) -> dict[str, Any]:
    numbered = all(name == str(node) for node, name in enumerate(graph.names))
    return {
        "digest": graph.digest,
        "names": graph.nodes if numbered else graph.names,
        "edges": packed(graph.links),
        "lengths": None if graph.lengths is None else packed(graph.lengths[_edge_of_link(graph)]),
        "unit": unit_of(graph),
        "directed": graph.directed,
        "negative": packed(np.flatnonzero([] if graph.signs is None else graph.signs < 0)),
        "depths": packed(graph.depths),
        "centre": graph.centre,
        "radius": graph.radius,
    }


def _edge_of_link(graph: Graph) -> np.ndarray:
    place = np.array([graph.nodes, 1])
    return np.searchsorted(graph.edges @ place, np.sort(graph.links, axis=1) @ place)


def packed(values: np.ndarray) -> dict[str, str]:
    """The bytes of the narrowest typed array that holds them. `unpack` in graph.js undoes it."""
    kind = np.dtype(np.float64)
    if values.dtype.kind != "f":
        kind = np.min_scalar_type(-int(np.abs(values).max(initial=0)) - 1)
    content = values.astype(kind.newbyteorder("<")).tobytes()
    return {"kind": kind.name, "base64": base64.b64encode(content).decode()}
