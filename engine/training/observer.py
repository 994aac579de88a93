"""Looking at a stack from outside: snapshots on the way, and results at the end."""

import math
from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from torch import Tensor

from engine.analysis.graph_stress import GraphStress
from engine.geometry.projection import Camera
from engine.geometry.space import Space
from engine.graphs.graph import Graph
from engine.results import Snapshot
from engine.spec import RunSpec
from engine.tasks.task import Glance
from engine.training.stack import Stack


class Observer:
    """Changes nothing in training, so a watched run ends exactly as an unwatched one."""

    def __init__(self, graph: Graph, stack: Stack) -> None:
        self._graph, self._stack = graph, stack
        centre = graph.centre if stack.network.task.keeps_centre else None
        self._cameras = [Camera(centre, graph.nodes) for _ in stack.specs]

    def snapshots(self, runs: list[int]) -> dict[int, tuple[Snapshot, NDArray[np.float64]]]:
        """The runs as they are now, each with its full points; none for one that is not finite."""
        points, space = self._stack.present_points()
        with self._stack.evaluating() as network:
            finite = points.flatten(1).isfinite().all(dim=1).tolist()
            runs = [run for run in runs if finite[run]]
            glances, on_host = network.task.glance(points, space, runs), points.cpu()
            masses = self._masses(points)
            return {
                run: (
                    self._snapshot(run, self._stack.epoch, on_host[run], space, glance, masses),
                    on_host[run].T.numpy(),
                )
                for run, glance in zip(runs, glances, strict=True)
                if _finite(glance.fit.scores)[network.task.watched] is not None
            }

    def outcomes(self, runs: list[int]) -> dict[int, dict[str, Any]]:
        """What each run's checkpoint gives a `RunResult`, with its last frame as `final`."""
        ledger, history, outcomes = self._stack.ledger(), self._stack.history(), {}
        with self._stack.at_checkpoints() as network:
            points, space = network.embed(spare_width=None)
            # Only a run that overflowed before its first update has no finite state to keep.
            points = points.nan_to_num(0, 0, 0)
            reports, on_host = network.task.report(points, space, runs), points.cpu()
            masses, branches = self._masses(points), network.encoder.branch_points(space)
            for run, report in zip(runs, reports, strict=True):
                _, last_epoch, kept_epoch = ledger[run]
                own = space.of_run(run)
                stress = self._graph_stress.scores(own, own.clip(on_host[run]))
                outcomes[run] = {
                    "epochs": last_epoch,
                    "kept_epoch": kept_epoch,
                    "val": _finite(report.val.scores),
                    "test": _finite(report.test.fit.scores),
                    "constant": {"val": report.val.constant, "test": report.test.fit.constant},
                    "embedding": _finite(stress | report.embedding),
                    "final": self._snapshot(
                        run, last_epoch, on_host[run], space, report.test, masses
                    ),
                    "history": history[run, : last_epoch + 1].copy(),
                    "points": on_host[run].T.numpy().copy(),
                    "branches": self._pictures(own, [] if branches is None else branches[run]),
                    "weights": {
                        name: values[run].cpu().numpy().copy()
                        for name, values in network.state_dict().items()
                        if values.dim()
                    },
                }
        return outcomes

    @cached_property
    def _graph_stress(self) -> GraphStress:
        return GraphStress(self._graph, self._stack.network.encoder.plan.graph.features)

    def _masses(self, points: Tensor) -> Tensor:
        links = self._stack.network.links
        masses = None if links is None else links.masses(points)
        return points[:, :0].float().cpu() if masses is None else masses.cpu()

    def _pictures(self, space: Space, embeddings: Iterable[Tensor]) -> NDArray[np.float64]:
        nodes, dim = self._graph.nodes, self._stack.spec.dim
        tidy = (space.clip(points[:dim].cpu().nan_to_num(0, 0, 0)) for points in embeddings)
        pictures = [Camera(None, nodes).picture(space, points)[0].T.numpy() for points in tidy]
        return np.reshape(pictures, (-1, nodes, 2))

    def _snapshot(
        self, run: int, epoch: int, points: Tensor, spaces: Space, glance: Glance, masses: Tensor
    ) -> Snapshot:
        space = spaces.of_run(run)
        picture, error = self._cameras[run].picture(space, space.clip(points))
        return Snapshot(
            epoch=epoch,
            curvature=float(space.curvature),
            head=self._stack.network.task.distance_head(run),
            share_at_limit=float(space.at_limit(points).double().mean()),
            dims=len(points),
            projection_error=error,
            fit=glance.fit,
            picture=picture.T.numpy().copy(),
            node_errors=glance.node_errors,
            masses=masses[run].numpy().copy(),
        )


def advice_after_divergence(spec: RunSpec, epoch: int) -> str:
    remedies = [f"a learning rate of {min(spec.learning_rate / 10, 0.01):.2g}"]
    if not spec.gradient_clip:
        remedies.append("a gradient clip of 1")
    if spec.aggregation == "sum":
        remedies.append("mean aggregation")
    if epoch == 0:
        remedies = ["smaller features", "fewer layers", *remedies[1:]]
    return (
        f"The loss blew up by epoch {epoch}; the last good state is kept. "
        f"Try {', or '.join(remedies)}."
    )


def _finite(scores: dict[str, float | None]) -> dict[str, float | None]:
    return {name: v if v is not None and math.isfinite(v) else None for name, v in scores.items()}
