"""A few runs side by side."""

from collections.abc import Sequence

from engine.analysis.metrics import METRICS
from engine.figures.wording import number
from engine.runs.store_index import StoredRun


def comparison_table(runs: Sequence[StoredRun]) -> dict[str, list[str]]:
    """A column for each run: what sets it apart from the others, then its test scores."""
    settings = [{"graph": run.graph, "status": run.status} | run.spec for run in runs]
    scores = [run.test | run.summary()["embedding"] for run in runs]
    differing = [name for name in settings[0] if len({own.get(name) for own in settings}) > 1]
    metrics = list(dict.fromkeys(name for own in scores for name in own))
    table = {"Run": differing + [METRICS[name].label for name in metrics]}
    for run, own, scored in zip(runs, settings, scores, strict=True):
        told = [f"{v:g}" if isinstance(v := own.get(n, "–"), float) else str(v) for n in differing]
        table[run.id[:6]] = told + [number(scored.get(name)) for name in metrics]
    return table
