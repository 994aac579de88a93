"""An epoch of the engine against one of the plain baseline, side by side."""

import statistics
import time
from collections.abc import Callable

import torch
import typer

from benchmarks.baseline import PlainRun
from engine.graphs.catalogue import load_named
from engine.spec import RunSpec
from engine.training.device import choose_device, device_name
from engine.training.resolve import resolve
from engine.training.stack import Stack

ROUNDS, ROUND_SECONDS, WARM_UP_EPOCHS = 5, 0.5, 5

# The authors' dim-3 regression network. The rate is low so that no timed run turns into NaNs.
REGRESSION = RunSpec(
    task="nr", dim=3, hidden=3, layers=7, activation="tanh", last_activation=True,
    aggregation="sum", self_weight=0, weight_decay=0.01, learning_rate=0.001, epochs=100_000,
)  # fmt: skip
# The authors' network. geoopt clips its points as a matter of course, and so does ours here.
DHYPR = RunSpec(task="lp", model="dhypr", preset="paper", curvature="learn", epochs=100_000)
CURVATURES = (0, 0.001, 0.01, 0.1, 0.3, 1, 10, 100)


def distance_run(dim: int) -> list[RunSpec]:
    return [RunSpec(dim=dim, hidden=dim, layers=2, learning_rate=0.001, epochs=100_000)]


def cora_run(task: str, dropout: float) -> list[RunSpec]:
    """The network of HGCN's README, whose dropout is 0.5."""
    return [
        RunSpec(
            task=task, dim=16, hidden=16, layers=2, dropout=dropout, weight_decay=0.001,
            labels_per_class=20, epochs=100_000, schedule="constant",
            fermi_dirac_weight=float(task == "lp"),
        )
    ]  # fmt: skip


CASES = {
    "pdp, tree, dim 2": ("tree", distance_run(2)),
    "pdp, tree, dim 16": ("tree", distance_run(16)),
    "pdp, tree, dim 128": ("tree", distance_run(128)),
    "nr, wide tree, 8 curvatures × 5 seeds": (
        "wide-tree",
        [REGRESSION.but(curvature=c, seed=seed) for c in CURVATURES for seed in range(5)],
    ),
    "pdp, 121-node tree, dim 2": ("tree:3,4", distance_run(2)),
    "pdp, 3,280-node tree, dim 2": ("tree:3,7", distance_run(2)),
    **{
        f"{task}, Cora, dim 16, dropout {dropout}": ("cora", cora_run(task, dropout))
        for task in ("lp", "nc")
        for dropout in (0.5, 0)
    },
    "lp, Airport, dim 16": ("airport", cora_run("lp", 0)),
    **{
        f"lp, directed Cora, D-HYPR, dim {dim}": ("cora-directed", [DHYPR.but(dim=dim)])
        for dim in (32, 4)
    },
}


def seconds_an_epoch(steps: list[Callable[[], None]], device: torch.device) -> float:
    start, epochs = time.perf_counter(), 0
    while time.perf_counter() - start < ROUND_SECONDS:
        for step in steps:
            step()
        epochs += 1
    if device.type == "cuda":
        torch.cuda.synchronize()
    return (time.perf_counter() - start) / epochs


def main(device: str = "auto", threads: int = 1, only: str = "") -> None:
    """Print a Markdown table of median milliseconds for one run and one epoch.

    `only` keeps the rows whose title holds that text.
    """
    torch.set_num_threads(threads)
    torch.set_flush_denormal(True)
    chosen = choose_device(device)
    print(f"{device_name(chosen)}, {threads} threads, torch {torch.__version__}\n")
    print("| Work | Baseline (ms) | Hyperlens (ms) | Ratio |\n|---|---|---|---|")
    for title, (name, specs) in CASES.items():
        if only not in title:
            continue
        graph = load_named(name)
        specs = [resolve(graph, spec) if spec.preset == "paper" else spec for spec in specs]
        plain = [PlainRun(graph, spec, chosen).step for spec in specs]
        ours = [Stack(graph, specs, chosen).step]
        for step in (plain + ours) * WARM_UP_EPOCHS:
            step()
        # Alternating rounds expose both to the same drift in the machine's speed.
        rounds = [[seconds_an_epoch(side, chosen) for side in (plain, ours)] for _ in range(ROUNDS)]
        slow, fast = (
            1000 * statistics.median(side) / len(specs) for side in zip(*rounds, strict=True)
        )
        print(f"| {title} | {slow:.1f} | {fast:.3g} | {slow / fast:.0f}× |", flush=True)


if __name__ == "__main__":
    typer.run(main)
