"""The runs that the slider stops at, aligned and ready for JSON."""

from collections.abc import Sequence
from typing import Any

from pydantic_core import to_jsonable_python

from engine.analysis.metrics import METRICS
from engine.figures import palette
from engine.figures.morph.procrustes import Picture, aligned
from engine.figures.sweep_plot import curvature_label
from engine.figures.viewer.scene import packed
from engine.figures.wording import describe, number
from engine.runs.exploring import Pick, along_curvature
from engine.runs.progress import RunProgress
from engine.tasks import TASKS

LIVE_UP_TO = 5000
"""Nodes. Larger pictures are too costly to send while they train."""


def slider(runs: Sequence[RunProgress], pick: Pick) -> dict[str, Any] | None:
    """The picked run among its fellows at other curvatures. None while it has no picture.

    A diverged run is a stop only if it is the one picked, and no picture is aligned to it.
    """
    line = [run for run in along_curvature(runs, pick) if _has_picture(run)]
    picked = next((run for run in line if run.spec.curvature == pick.point.curvature), None)
    if picked is None:
        return None
    shown = [run for run in line if run is picked or not _diverged(run)]
    pictures = aligned([r.frames[-1].picture for r in shown], [not _diverged(r) for r in shown])
    skipped = [curvature_label(r.spec.curvature) for r in line if _diverged(r) and r is not picked]
    return {
        "stops": [stop_at(*pair, skipped) for pair in zip(shown, pictures, strict=True)],
        "picked": picked.run_id,
    }


def _has_picture(run: RunProgress) -> bool:
    return bool(run.frames) and (run.result is not None or len(run.frames[0].picture) <= LIVE_UP_TO)


def _diverged(run: RunProgress) -> bool:
    return run.result is not None and run.result.status == "diverged"


def stop_at(run: RunProgress, picture: Picture, skipped: Sequence[str] = ()) -> dict[str, Any]:
    spec, frame, result, remarks = run.spec, run.frames[-1], run.result, []
    known = {name: frame.fit.scores[name] for name in TASKS[spec.task].metrics}
    scores = (f"{METRICS[name].label} {number(v)}" for name, v in known.items() if v is not None)
    if result and result.status != "done":
        remarks.append(result.advice or f"Stopped at epoch {result.epochs}")
    if spec.curvature == "learn":
        remarks.append(f"c = {number(frame.curvature)}")
    if frame.projection_error is not None:
        remarks.append(f"Projection, distances off by {frame.projection_error:.0%}")
    if frame.share_at_limit:
        remarks.append(f"{frame.share_at_limit:.1%} at the radius limit")
    if skipped:
        remarks.append(f"diverged and left out: {', '.join(skipped)}")
    return {
        "id": run.run_id,
        "c": spec.curvature,
        "seed": spec.seed,
        "label": curvature_label(spec.curvature),
        "title": f"{describe(spec)}, seed {spec.seed}",
        "colour": palette.series_colour(spec.curvature),
        "diverged": _diverged(run),
        "curvature": frame.curvature,
        "part": "Diverged" if _diverged(run) else "Test" if result else "Validation",
        "scores": "its last good state" if _diverged(run) else " · ".join(scores),
        "remarks": remarks,
        "fit": to_jsonable_python(frame.fit, inf_nan_mode="null"),
        "picture": packed(picture),
        "errors": packed(frame.node_errors),
        "masses": packed(frame.masses[:1]),
    }
