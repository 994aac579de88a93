"""What the viewer asks about the nodes that a user picks. A file takes its answers along."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import torch
from scipy import sparse

from engine.figures.viewer.scene import packed
from engine.geometry.space import Space
from engine.graphs.graph import Graph
from engine.graphs.proximity import KINDS, estimate_entries, neighbourhood, proximity
from engine.results import RunResult
from engine.runs.progress import RunProgress
from engine.spec import RunSpec
from engine.tasks import TASKS
from engine.tasks.link_loss import pair_log_odds, trains_on_links

_MOST_COORDINATES, _MOST_NEIGHBOURS = 40_000, 400_000
"""That a file carries: of each run, and of all kinds together."""


def about_pair(graph: Graph, run: RunProgress, pair: Sequence[int]) -> dict[str, Any]:
    """As the run is now: the distance in the full space, and a link's chance in each direction."""
    if run.points is None:
        return {}
    frame, spec, both_ways = run.frames[-1], run.spec, np.array([[0, 1], [1, 0]])
    space, ends = Space(frame.curvature), torch.tensor(run.points[list(pair)].T)
    distance = space.pair_distances(space.clip(ends), *torch.tensor(both_ways[:, :1]))
    answer: dict[str, Any] = {"distance": float(distance)}
    # A margin sets no scale, so its scores are no probabilities.
    if trains_on_links(spec) and (spec.gravity_weight or spec.loss != "margin"):
        masses = torch.tensor(frame.masses[:, list(pair)]) if spec.gravity_weight else None
        decoding = spec.but(decoder="fermi-dirac" if masses is None else "gravity")
        odds = pair_log_odds(decoding, space, ends, masses, both_ways, directed=graph.directed)
        answer["chances"] = odds.sigmoid().tolist()
    return answer


@lru_cache(maxsize=4)
def about_node(graph: Graph, spec: RunSpec, node: int) -> dict[str, Any]:
    """Its four neighbourhoods at k = 1, along the arcs that the model sees."""
    seen = TASKS[spec.task].visible(graph, spec)
    return {"node": node, "kinds": {k: neighbourhood(seen, k, 1, node).tolist() for k in KINDS}}


def full_points(result: RunResult) -> dict[str, str] | None:
    """The last frame's normal coordinates, node by node, where its picture is a projection."""
    if result.final.projection_error is None or result.points.size > _MOST_COORDINATES:
        return None
    return packed(Space(result.curvature).clip(torch.tensor(result.points.T)).T.numpy())


def every_neighbourhood(graph: Graph, spec: RunSpec) -> dict[str, Any] | None:
    """`about_node` for all the nodes of a directed graph, as compressed rows by kind."""
    if not graph.directed:
        return None
    seen = TASKS[spec.task].visible(graph, spec)
    if sum(estimate_entries(seen, kind, 1) for kind in KINDS) > _MOST_NEIGHBOURS:
        return None
    rows = {kind: sparse.csr_array(proximity(seen, kind, 1)) for kind in KINDS}
    return {k: {"starts": packed(m.indptr), "nodes": packed(m.indices)} for k, m in rows.items()}
