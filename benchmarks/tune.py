"""Choose one model's `tuned` settings: the same search, and as many trials, for every model.

It sees validation data only, on seeds that no reported figure uses. A model that is its own flat
twin is scored at c = 0 as well, so that the settings favour neither geometry.
"""

import json
import math
import random
import statistics
from pathlib import Path
from typing import Any

import torch
import typer

from engine.graphs.catalogue import load_named
from engine.models import MODELS
from engine.spec import RunSpec
from engine.training.device import choose_device, cpu_tuned_for
from engine.training.resolve import resolve, settings_of
from engine.training.stack import Stack, State

Settings = dict[str, Any]

# (graph, dim, the curvature of curved models)
CASES: dict[str, list[tuple[str, int, float | str]]] = {
    "pdp": [("tree", 2, 1), ("grid", 3, "learn")],
    "nr": [("tree", 2, 1), ("grid", 3, 1)],
    "nr-few-labels": [("wide-tree", 2, 1), ("wide-tree", 3, 1)],
}
SEEDS = {"pdp": range(100, 101), "nr": range(100, 103), "nr-few-labels": range(100, 106)}
TRIALS = {"pdp": 12, "nr": 32}
LEAST_GAIN = 0.05
"""Over the first start. Smaller gains are noise, and often lie on the edge of instability."""
GOOD_ENOUGH = {"stress": 0.001, "mae": 0.02}
"""Added to each score, so that polishing an easy case cannot outweigh failing a hard one."""

CHOICES: dict[str, dict[str, list[Any]]] = {
    "pdp": {
        "activation": ["relu", "silu", "tanh"],
        "gradient_clip": [0.1, 1],
        "layers": [2, 3, 4],
        "learning_rate": [0.02, 0.04, 0.08, 0.16],
    },
    "nr": {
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
    },
}
_REGRESSION: Settings = {
    "activation": "tanh", "aggregation": "sum", "gradient_clip": 1, "layers": 3, "hidden": 8,
    "learning_rate": 0.1, "weight_decay": 0, "feature_decay": 0.3, "dropout": 0, "self_weight": 1,
}  # fmt: skip
_NARROW = {"activation": "none", "aggregation": "mean", "hidden": 4, "weight_decay": 0.03}
_DEEP = {"activation": "silu", "layers": 5, "hidden": 16, "weight_decay": 1e-4, "feature_decay": 0}
STARTS: dict[str, list[Settings]] = {
    "pdp": [{"activation": "relu", "gradient_clip": 0.1, "layers": 3, "learning_rate": 0.04}],
    "nr": [
        _REGRESSION,
        _REGRESSION | _NARROW | {"feature_decay": 0},
        _REGRESSION | _DEEP | {"aggregation": "symmetric"},
    ],
}


def score(regime: str, model: str, settings: Settings, device: torch.device) -> float:
    """The geometric mean over cases and curvatures of the mean over seeds."""
    task, kind, means = regime.partition("-")[0], MODELS[model], []
    metric = "stress" if task == "pdp" else "mae"
    for name, dim, curvature in CASES[regime]:
        graph = load_named(name)
        with_twin = kind.curved and not kind.flat_twin and curvature != "learn"
        specs = [
            resolve(
                graph, RunSpec(task=task, model=model, dim=dim, curvature=c, seed=s, **settings)
            )
            for c in [curvature, 0][: 1 + with_twin]
            for s in SEEDS[regime]
        ]
        stack = Stack(graph, specs, device)
        while not stack.exhausted:
            stack.step()
        if any(state == State.DIVERGED for state, *_ in stack.ledger()):
            return math.inf
        with stack.at_checkpoints() as network:
            glances = network.task.glance(*network.embed(None), list(range(len(specs))))
        scores = torch.tensor([getattr(glance.fit, metric) for glance in glances])
        means += (scores.view(-1, len(SEEDS[regime])).mean(dim=1) + GOOD_ENOUGH[metric]).tolist()
    return statistics.geometric_mean(means)


def main(regime: str, model: str, log: Path, device: str = "auto") -> None:
    """Print the entry for engine/training/tuned.json. Trials already in the log are not rerun."""
    log.touch()
    known = dict(line.split("\t") for line in log.read_text().splitlines())
    task, draw = regime.partition("-")[0], random.Random(0)
    choices = {k: v for k, v in CHOICES[task].items() if k in settings_of(task, model)}
    tried: list[tuple[float, Settings]] = []

    def attempt(settings: Settings) -> None:
        settings = {name: settings[name] for name in choices}
        if any(settings == other for _, other in tried):
            return
        key = json.dumps([regime, model, settings])
        if key not in known:
            with cpu_tuned_for(0), log.open("a") as file:
                known[key] = str(score(regime, model, settings, choose_device(device)))
                print(key, known[key], sep="\t", file=file)
        tried.append((float(known[key]), settings))
        tried.sort(key=lambda trial: trial[0])

    for start in STARTS[task]:
        attempt(start)
    while len(tried) < min(TRIALS[task], math.prod(map(len, choices.values()))):
        changed = draw.sample(list(choices), min(draw.randint(1, 3), len(choices)))
        parent = draw.choice(tried[:1] * 2 + tried[:3])[1]
        attempt(parent | {name: draw.choice(choices[name]) for name in changed})
    at_start = next(trial for trial in tried if trial[1].items() <= STARTS[task][0].items())
    chosen = tried[0] if tried[0][0] < (1 - LEAST_GAIN) * at_start[0] else at_start
    print(json.dumps({regime: {model: chosen[1]}}))


if __name__ == "__main__":
    typer.run(main)
