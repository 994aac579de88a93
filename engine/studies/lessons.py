"""The runs that the lessons show, which their pages and `hyperlens prepare` both train.

A flat twin has the settings and the budget of its curved run. Nothing here imports torch, so a page
can draw its controls first.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

from engine.spec import RunSpec


class Batch(NamedTuple):
    """Runs on one built-in graph, which train as one job."""

    graph: str
    specs: tuple[RunSpec, ...]

    def but(self, **changes: Any) -> "Batch":
        return Batch(self.graph, tuple(spec.but(**changes) for spec in self.specs))


class Target(NamedTuple):
    title: str
    spec: RunSpec
    metric: str


def _with_twins(specs: Iterable[RunSpec], seeds: int) -> tuple[RunSpec, ...]:
    return tuple(s.but(curvature=c, seed=n) for s in specs for c in (1, 0) for n in range(seeds))


_TREE = "tree:3,4"
_DISTANCES = RunSpec(epochs=150, layers=2, hidden=32, features="structural")
_DEPTHS = RunSpec(task="nr", epochs=300, feature_decay=30, activation="silu")
_BRANCHES = _DISTANCES.but(task="nc", classes="labels", epochs=100, hidden=16)

LAYERS = 3
# Every layer is two wide, so that each step is drawn as it is and not as a projection. The decay,
# the fixed scale and the seeds keep the points off the rim, where a step is too small to see.
_NARROW = RunSpec(
    layers=LAYERS, hidden=2, extra_dims=0, self_weight=2, weight_decay=0.003, scale="fixed",
    epochs=300,
)  # fmt: skip
_TRACED = (
    _NARROW.but(activation="tanh", seed=1),
    _NARROW.but(model="hybonet", activation="elu", seed=2),
)

GRAPHS = {"tree": _TREE, "grid": "grid:11,11"}
"""Of 121 nodes each."""
DIMS = (2, 4, 8, 16)

TARGETS = {
    "distances": Target("Distances", _DISTANCES, "stress"),
    "depths": Target("Depths", _DEPTHS, "mae"),
    "branches": Target("Branches", _BRANCHES, "accuracy"),
    "shuffled": Target("Shuffled", _DISTANCES.but(control=True), "stress"),
}

HEADS = ("ball", "tangent")
CURVATURES = (0, 0.001, 0.01, 0.1, 1, 10, 100)

DECODERS = ("fermi-dirac", "gravity")
# The mass is read from the point, as in the paper. The preset adds its loss on direction.
_ARCS = RunSpec(task="lp", model="dhypr", orders=1, mass="free", epochs=150)

LESSON_RUNS = {
    "layers": [Batch("tree:2,3", _TRACED)],
    "dimension": [
        Batch(graph, _with_twins((_DISTANCES.but(dim=dim) for dim in DIMS), seeds=3))
        for graph in GRAPHS.values()
    ],
    "alignment": [Batch(_TREE, _with_twins((t.spec for t in TARGETS.values()), seeds=5))],
    "crowding": [
        Batch(
            "wide-tree:10,4",
            tuple(
                _DEPTHS.but(head=head, curvature=c, seed=seed)
                for head in HEADS
                for c in CURVATURES
                for seed in range(5)
            ),
        )
    ],
    "direction": [Batch("digraph:120,3", tuple(_ARCS.but(decoder=name) for name in DECODERS))],
}
"""By the lesson's name in its address."""
