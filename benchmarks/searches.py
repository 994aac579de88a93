"""What `benchmarks.tune` tries in each regime of the `tuned` preset. Every model gets the same."""

from dataclasses import dataclass
from typing import Any

Settings = dict[str, Any]


@dataclass(frozen=True)
class Search:
    cases: list[tuple[str, int, float | str]]
    """(graph, dim, the curvature of curved models)"""
    seeds: int
    trials: int
    choices: dict[str, list[Any]]
    starts: list[Settings]
    least_gain: float = 0.02
    """Over the first start. Smaller gains are noise, and often lie on the edge of instability."""


_DISTANCE_CHOICES: dict[str, list[Any]] = {
    "activation": ["relu", "silu", "tanh"],
    "gradient_clip": [0.1, 1],
    "layers": [2, 3, 4],
    "learning_rate": [0.02, 0.04, 0.08, 0.16],
}
_DISTANCES = {"activation": "relu", "gradient_clip": 0.1, "layers": 3, "learning_rate": 0.04}

_REGRESSION_CHOICES: dict[str, list[Any]] = {
    "activation": ["none", "relu", "elu", "silu", "tanh"],
    "aggregation": ["mean", "symmetric", "sum"],
    "gradient_clip": [0, 0.1, 1],
    "layers": [2, 3, 4, 5, 6],
    "hidden": [2, 4, 8, 16],
    "learning_rate": [0.01, 0.02, 0.05, 0.1, 0.2],
    "weight_decay": [0, 1e-4, 1e-3, 0.01, 0.03, 0.1],
    "feature_decay": [0, 0.03, 0.3, 3, 30],
    "dropout": [0, 0.05, 0.2],
    "self_weight": [1, 0],
}
_REGRESSION: Settings = {
    "activation": "tanh", "aggregation": "sum", "gradient_clip": 1, "layers": 3, "hidden": 8,
    "learning_rate": 0.1, "weight_decay": 0, "feature_decay": 0.3, "dropout": 0, "self_weight": 1,
}  # fmt: skip
_NARROW = {"activation": "none", "aggregation": "mean", "hidden": 4, "weight_decay": 0.03}
_DEEP = {"activation": "silu", "layers": 5, "hidden": 16, "weight_decay": 1e-4, "feature_decay": 0}
_REGRESSIONS = [
    _REGRESSION,
    _REGRESSION | _NARROW | {"feature_decay": 0},
    _REGRESSION | _DEEP | {"aggregation": "symmetric"},
]

_BASE: Settings = {
    "activation": "relu", "aggregation": "mean", "gradient_clip": 0, "layers": 1, "hidden": 32,
    "learning_rate": 0.02, "weight_decay": 0, "feature_decay": 0, "dropout": 0, "self_weight": 1,
    "loss": "cross-entropy", "margin": 2,
}  # fmt: skip
_MARGIN = {"loss": "margin", "margin": 1}
_ON_WORDS: list[Settings] = [
    {"layers": 2, "dropout": 0.6, "weight_decay": 5e-3},
    {"layers": 1, "dropout": 0.8, "weight_decay": 2e-3},
    {"layers": 1, "dropout": 0.5},
    {"layers": 1, "dropout": 0.2, "weight_decay": 0.015},
    {"activation": "tanh", "weight_decay": 0.01, "loss": "margin"},
    {"dropout": 0.8, "weight_decay": 2e-3, **_MARGIN},
]


def _around(
    graphs: list[str], seeds: int, trials: int, starts: list[Settings], **choices: list[Any]
) -> Search:
    """At dim 16. Later starts are changes to the first."""
    full = [_BASE | starts[0] | start for start in starts]
    fixed = {name: list(dict.fromkeys(start[name] for start in full)) for name in _BASE}
    return Search([(graph, 16, 1) for graph in graphs], seeds, trials, fixed | choices, full)


SEARCHES = {
    "pdp": Search(
        [("tree", 2, 1), ("grid", 3, "learn")], 1, 12, _DISTANCE_CHOICES, [_DISTANCES], 0.05
    ),
    "nr": Search([("tree", 2, 1), ("grid", 3, 1)], 3, 32, _REGRESSION_CHOICES, _REGRESSIONS, 0.05),
    "nr-few-labels": Search(
        [("wide-tree", 2, 1), ("wide-tree", 3, 1)], 6, 32, _REGRESSION_CHOICES, _REGRESSIONS, 0.05
    ),
    "lp-wide": _around(
        ["cora", "citeseer"], 2, 8,
        [
            {"dropout": 0.5, "weight_decay": 1e-3},
            {"weight_decay": 3e-4},
            {"layers": 2, "activation": "none", "dropout": 0.7, **_MARGIN},
            {"weight_decay": 3e-3, "loss": "margin", "margin": 0.3},
        ],
        learning_rate=[0.005, 0.01, 0.02, 0.05],
        weight_decay=[1e-4, 3e-4, 1e-3, 3e-3, 0.01],
        dropout=[0.3, 0.5, 0.7],
    ),
    "lp-tree": _around(
        ["disease"], 2, 10,
        [
            {"learning_rate": 0.1, "self_weight": 100, "gradient_clip": 0.1},
            {"layers": 2, "self_weight": 16, "learning_rate": 0.02},
            {"self_weight": 4, "loss": "margin", "margin": 30, "learning_rate": 0.02},
        ],
        learning_rate=[0.02, 0.05, 0.1, 0.2],
        self_weight=[1, 4, 16, 100],
    ),
    "lp": _around(
        ["airport"], 1, 6,
        [{"layers": 2, "hidden": 64, "self_weight": 16, "gradient_clip": 0.1}, {"self_weight": 64}],
        learning_rate=[0.01, 0.02, 0.05],
        layers=[2, 3],
    ),
    "lp-bare": _around(
        ["usa-airports"], 1, 6,
        [{"self_weight": 16, "gradient_clip": 0.1, "dropout": 0.1}, {"layers": 2}],
        learning_rate=[0.02, 0.05, 0.1],
        self_weight=[1, 16, 64],
        weight_decay=[0, 1e-3, 0.01],
    ),
    "lp-directed": _around(
        ["cora-directed"], 1, 6,
        [
            {"layers": 2, "activation": "none", "learning_rate": 0.01, "weight_decay": 5e-3},
            {"layers": 1},
            {"layers": 1, "weight_decay": 1e-3, "learning_rate": 0.03},
        ],
        self_weight=[0.3, 1, 4],
    ),
    "sp": _around(
        ["digraph", "wiki"], 1, 4,
        [
            {"self_weight": 16, "learning_rate": 0.03, "weight_decay": 1e-3},
            {"self_weight": 100, "weight_decay": 1e-4},
            {"self_weight": 4, "weight_decay": 1e-4},
        ],
    ),
    "nc-wide": _around(["cora", "citeseer"], 3, 6, _ON_WORDS),
    "nc-citeseer": _around(["citeseer"], 4, 6, _ON_WORDS),
    "nc": _around(
        ["airport"], 2, 5,
        [
            {"layers": 4, "hidden": 64, "learning_rate": 0.04, "gradient_clip": 1},
            {"activation": "silu", "self_weight": 4},
            {"learning_rate": 0.02, "hidden": 96, "layers": 3, "aggregation": "symmetric"},
        ],
    ),
    "nc-bare": _around(
        ["usa-airports"], 3, 6,
        [{"layers": 2, "dropout": 0.2, "weight_decay": 1e-3}, {"layers": 1, "self_weight": 16}],
        weight_decay=[1e-4, 1e-3, 0.01],
    ),
    "nc-depth": _around(
        ["wide-tree"], 3, 6,
        [
            _REGRESSION | {"activation": "silu", "feature_decay": 30, "learning_rate": 0.05},
            {"aggregation": "mean", "feature_decay": 0, "weight_decay": 0.01, "activation": "none"},
            {"feature_decay": 0.3, "activation": "relu", "layers": 4},
        ],
    ),
}  # fmt: skip
