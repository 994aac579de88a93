"""Hyperlens: train graph neural networks in flat and hyperbolic space.

Names load on first use, so that `hyperlens --help` and a page's first paint do not wait for torch.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from engine.analysis.scoring import score
    from engine.errors import InputError
    from engine.figures.disk import disk_figure
    from engine.figures.sweep_views import sweep_figure
    from engine.figures.viewer.replay import replay_html
    from engine.graphs.graph import Graph
    from engine.graphs.loading import load_graph
    from engine.graphs.shape.budget import Budget
    from engine.graphs.shape.delta import gromov_delta
    from engine.graphs.shape.profile import inspect_graph
    from engine.results import RunResult, Snapshot
    from engine.runs.api import sweep, train
    from engine.runs.export import ball_coordinates
    from engine.runs.job import Job
    from engine.runs.theory import theory_scores
    from engine.spec import RunSpec
    from engine.studies.findings.reproduce import reproduce
    from engine.studies.verdict import verdict

__all__ = [
    "Budget",
    "Graph",
    "InputError",
    "Job",
    "RunResult",
    "RunSpec",
    "Snapshot",
    "ball_coordinates",
    "disk_figure",
    "gromov_delta",
    "inspect_graph",
    "load_graph",
    "replay_html",
    "reproduce",
    "score",
    "sweep",
    "sweep_figure",
    "theory_scores",
    "train",
    "verdict",
]

_HOMES = {
    "Budget": "graphs.shape.budget",
    "Graph": "graphs.graph",
    "InputError": "errors",
    "Job": "runs.job",
    "RunResult": "results",
    "RunSpec": "spec",
    "Snapshot": "results",
    "ball_coordinates": "runs.export",
    "disk_figure": "figures.disk",
    "gromov_delta": "graphs.shape.delta",
    "inspect_graph": "graphs.shape.profile",
    "load_graph": "graphs.loading",
    "replay_html": "figures.viewer.replay",
    "reproduce": "studies.findings.reproduce",
    "score": "analysis.scoring",
    "sweep": "runs.api",
    "sweep_figure": "figures.sweep_views",
    "theory_scores": "runs.theory",
    "train": "runs.api",
    "verdict": "studies.verdict",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'engine' has no attribute {name!r}")
    return getattr(import_module(f"engine.{_HOMES[name]}"), name)
