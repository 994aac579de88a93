"""What the viewer is told once: all that stays the same through a job."""

from typing import Any

import numpy as np

from engine.analysis.metrics import METRICS
from engine.figures import palette
from engine.runs.job import Job
from engine.tasks import TASKS
from engine.tasks.classification import Classification
from engine.tasks.edge_split import is_among
from engine.tasks.node_classes import classes_of


def scene(job: Job) -> dict[str, Any]:
    """Ready for JSON. Links are named by their place in `edges`."""
    graph, spec = job.graph, job.runs[0].spec
    task, labels = TASKS[spec.task], classes_of(graph, spec.classes)
    watched, seen = METRICS[task.watched], task.visible(graph, spec).links
    return {
        "job": job.id,
        "runs": len(job.runs),
        "task": {
            "target": task.target,
            "watched": watched.label,
            "rises": watched.better == "↑",
            "classNames": issubclass(task, Classification) and task.classes(graph, spec).names,
            "heldOut": np.flatnonzero(~is_among(graph.links, seen, graph.nodes)).tolist(),
            "labels": labels.of_examples.tolist(),
            "labelNames": labels.names,
        },
        "graph": {
            "digest": graph.digest,
            "names": graph.names,
            "edges": graph.links.ravel().tolist(),
            "directed": graph.directed,
            "negative": [] if graph.signs is None else np.flatnonzero(graph.signs < 0).tolist(),
            "depths": graph.depths.tolist(),
            "centre": graph.centre,
            "radius": graph.radius,
        },
        "palette": {
            "categorical": palette.CATEGORICAL,
            "sequential": palette.SEQUENTIAL,
            "neighbourhoods": palette.NEIGHBOURHOODS,
            "missing": palette.NEUTRAL,
            "accent": palette.ACCENT,
        },
    }
