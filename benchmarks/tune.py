"""Choose one model's `tuned` settings: the same search, and as many trials, for every model.

It sees validation data only, on seeds that no reported figure uses. A model that is its own flat
twin is scored at c = 0 as well, so that the settings favour neither geometry.
"""

import itertools
import json
import math
import random
import statistics
from pathlib import Path

import torch
import typer

from benchmarks.searches import SEARCHES, Settings
from engine.analysis.metrics import METRICS
from engine.graphs.catalogue import load_named
from engine.models import MODELS
from engine.runs.planning import plan_waves
from engine.spec import RunSpec
from engine.training.device import choose_device, cpu_tuned_for
from engine.training.resolve import resolve, settings_of
from engine.training.stack import Stack, State

FIRST_SEED = 100
SCORED_BY = {"pdp": "stress", "nr": "mae", "lp": "auc", "nc": "macro_f1", "sp": "macro_f1"}
GOOD_ENOUGH = {"stress": 0.001, "mae": 0.02, "auc": 0.01, "macro_f1": 0.01}
"""Added to each error, so that polishing an easy case cannot outweigh failing a hard one."""


def score(regime: str, model: str, settings: Settings, device: torch.device) -> float:
    """The geometric mean over cases and curvatures of the mean error over seeds."""
    task, search, kind, means = regime.partition("-")[0], SEARCHES[regime], MODELS[model], []
    metric, seeds = SCORED_BY[task], range(FIRST_SEED, FIRST_SEED + search.seeds)
    for name, dim, curvature in search.cases:
        graph, spec = load_named(name), RunSpec(task=task, model=model, dim=dim, **settings)
        with_twin = kind.curved and not kind.flat_twin and curvature != "learn"
        specs = [
            resolve(graph, spec.but(curvature=c, seed=seed))
            for c in [curvature, 0][: 1 + with_twin]
            for seed in seeds
        ]
        errors = {}
        for together in itertools.chain(*plan_waves(graph, specs, device)):
            stack = Stack(graph, together, device)
            while not stack.exhausted:
                stack.step()
            if any(state == State.DIVERGED for state, *_ in stack.ledger()):
                return math.inf
            with stack.at_checkpoints() as network:
                glances = network.task.glance(*network.embed(None), list(range(len(together))))
            for run, glance in zip(together, glances, strict=True):
                value = getattr(glance.fit, metric)
                errors[run] = value if METRICS[metric].better == "↓" else 1 - value
        by_curvature = torch.tensor([errors[run] for run in specs]).view(-1, len(seeds))
        means += (by_curvature.mean(dim=1) + GOOD_ENOUGH[metric]).tolist()
    return statistics.geometric_mean(means)


def main(regime: str, model: str, log: Path, device: str = "auto") -> None:
    """Print the entry for engine/training/tuned.json. Trials already in the log are not rerun."""
    log.touch()
    known = dict(line.split("\t") for line in log.read_text().splitlines())
    task, search, draw = regime.partition("-")[0], SEARCHES[regime], random.Random(0)
    choices = {k: v for k, v in search.choices.items() if k in settings_of(task, model)}
    free = [name for name, values in choices.items() if len(values) > 1]
    tried: list[tuple[float, Settings]] = []

    def attempt(settings: Settings) -> None:
        settings = {name: settings[name] for name in choices}
        if settings.get("loss") == "cross-entropy":
            settings["margin"] = search.starts[0]["margin"]
        if any(settings == other for _, other in tried):
            return
        key = json.dumps([regime, model, settings])
        if key not in known:
            with cpu_tuned_for(0), log.open("a") as file:
                known[key] = str(score(regime, model, settings, choose_device(device)))
                print(key, known[key], sep="\t", file=file)
        tried.append((float(known[key]), settings))
        tried.sort(key=lambda trial: trial[0])

    for start in search.starts:
        attempt(start)
    for _ in range(100 * search.trials):  # Repeats do not count, and the choices may run out.
        if len(tried) == search.trials:
            break
        changed = draw.sample(free, min(draw.randint(1, 3), len(free)))
        parent = draw.choice(tried[:1] * 2 + tried[:3])[1]
        attempt(parent | {name: draw.choice(choices[name]) for name in changed})
    at_start = next(trial for trial in tried if trial[1].items() <= search.starts[0].items())
    chosen = tried[0] if tried[0][0] < (1 - search.least_gain) * at_start[0] else at_start
    print(json.dumps({regime: {model: chosen[1]}}))


if __name__ == "__main__":
    typer.run(main)
