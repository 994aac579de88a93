"""Inside a layer: one node's steps through HGCN and HyboNet."""

from collections.abc import Iterable

import numpy as np

from engine.figures import palette
from engine.figures.lessons.explanation import Explanation
from engine.figures.morph.disks import Disk, disk_of
from engine.models import MODELS
from engine.runs.layer_trace import Step, Trace
from engine.runs.progress import RunProgress
from engine.spec import RunSpec

_UNSEEN = 1e-3
"""A distance that no screen shows."""
_DOES = {
    "hgcn": {
        "transform": "A matrix and a Möbius bias · click any node",
        "aggregate": "A mean in the tangent space at the centre",
        "activate": "The activation, in the same tangent space",
    },
    "hybonet": {
        "transform": "A matrix, then onto the hyperboloid",
        "aggregate": "The centroid on the hyperboloid",
        "activate": "The activation, on time and space alike",
    },
}


def step_disk(run: RunProgress, trace: Trace, at: int, node: int) -> Disk:
    """Every node after the step `at`, with arrows from the places that `node` is made from."""
    step, model = trace.steps[at], run.spec.model
    heard = trace.weights[node] if step.name == "aggregate" else np.eye(len(step.points))[node]
    before = trace.steps[at - 1].points if at else np.empty((0, 2))
    sources = [
        (place.tolist(), share) for place, share in zip(before, heard, strict=False) if share
    ]
    spots = [{"at": place, "colour": palette.ACCENT} for place, _ in sources]
    moves = f"moves {trace.apart(before, step.points)[node]:.2f}" if at else "enters the disk"
    if step.if_flat is not None:
        spots.append({"at": step.if_flat[node].tolist(), "label": "if flat"})
        moves += f"; {trace.apart(step.if_flat, step.points)[node]:.2f} from “if flat”"
    return disk_of(run, len(heard), step.points) | {
        "title": MODELS[model].title,
        "part": f"Node {node}",
        "scores": moves,
        "remarks": [_DOES[model][step.name]],
        "wholeRim": True,
        "marked": [node],
        "spots": spots,
        "arrows": [
            {"from": place, "to": node, "colour": palette.ACCENT, "width": 1 + 2.5 * share}
            for place, share in sources
        ],
    }


def step_formula(spec: RunSpec, trace: Trace, at: int, node: int) -> str:
    """In the layer's own numbers: log₀ for HGCN, and time over space for HyboNet."""
    step, before = trace.steps[at], trace.steps[at - 1].values
    result = _column(step.values[node])
    if step.name == "activate":
        return rf"\text{{{spec.activation}}}{_column(before[node])} = {result}"
    if step.linear is None:
        heard, terms = trace.weights[node], []
        for share in np.unique(heard[heard > 0])[::-1]:
            alike = [_column(values) for values in before[heard == share]]
            summed = "{+}".join(alike)
            terms.append(f"{share:.2g}" + (rf"\big({summed}\big)" if len(alike) > 1 else summed))
        return rf"\footnotesize {'{+}'.join(terms)} = {result}"
    linear = _column(step.linear[node])
    if step.name == "aggregate":
        size = step.linear[node, 0] / step.values[node, 0]
        summed = rf"v = \textstyle\sum_j \hat A_{{ij}} h_j = {linear}"
        return rf"\small {summed},\ v / {size:.2f} = {result}"
    if step.bias is not None:
        return rf"Wx \oplus b = {linear} \oplus {_column(step.bias[0])} = {result}"
    return rf"Wx + b = {linear} \mapsto {result}"


def explanation(hgcn: Trace, hybonet: Trace, layer: int, node: int) -> Explanation:
    shifts = {name: _mean_shift(hgcn, name) for name in _DOES["hgcn"]}
    felt = [name for name, shift in shifts.items() if shift > _UNSEEN]
    answer = (
        "all" if len(felt) == len(shifts) else max(felt, key=shifts.__getitem__, default="none")
    )
    inwards = np.mean([_pull(step) for step in hybonet.steps if step.name == "aggregate"])
    text = (
        "HGCN aggregates and activates in the flat tangent space at the centre, so only its Möbius "
        "bias can feel the curvature. On average a node lands "
        f"**{shifts['transform']:.2f}** from the flat answer after a transform, and "
        f"**{shifts['aggregate']:.2f}** after an aggregation. HyboNet averages on the hyperboloid "
        f"itself, and lands **{abs(inwards):.2f}** "
        f"{'nearer to' if inwards >= 0 else 'further from'} the centre than the flat mean."
    )
    step = next(step for step in hgcn.steps if step.layer == layer)
    formula = (
        rf"d(W_{layer}x_{{{node}}} \oplus b_{layer},\ W_{layer}x_{{{node}}} + b_{layer}) "
        f"= {_shifts(hgcn, step)[node]:.2f}"
    )
    return Explanation(answer, text, formula)


def _shifts(trace: Trace, step: Step) -> np.ndarray:
    return trace.apart(step.points, step.points if step.if_flat is None else step.if_flat)


def _mean_shift(trace: Trace, name: str) -> float:
    return float(np.mean([_shifts(trace, step) for step in trace.steps if step.name == name]))


def _pull(step: Step) -> np.ndarray:
    assert step.if_flat is not None
    return np.linalg.norm(step.if_flat, axis=1) - np.linalg.norm(step.points, axis=1)


def _column(values: Iterable[float]) -> str:
    rows = r"\\".join(f"{value:z.2f}" for value in values)
    return rf"\left[\begin{{smallmatrix}}{rows}\end{{smallmatrix}}\right]"
