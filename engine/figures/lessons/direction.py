"""Direction: D-HYPR's four neighbourhoods, and the gravity decoder."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import torch
from scipy.special import expit

from engine.figures import palette
from engine.figures.lessons.explanation import Explanation
from engine.figures.morph.disks import Disk, disk_of
from engine.geometry.space import Space
from engine.graphs.graph import Graph
from engine.graphs.proximity import KINDS, neighbourhood
from engine.runs.progress import RunProgress
from engine.tasks.edge_split import EdgeSplit, Pairs, is_one_way
from engine.tasks.link_loss import pair_log_odds

Runs = Mapping[str, RunProgress]
"""By their decoders."""
_MEANINGS = {
    "diffusion-in": "Those that point to it",
    "diffusion-out": "Those that it points to",
    "common-in": "Those that share a source with it",
    "common-out": "Those that share a target with it",
}
_BETTER_THAN_A_COIN = 0.6


class Arcs(NamedTuple):
    seen: Graph
    """What the model is trained on."""
    hidden: Pairs
    """The one-way test arcs, on which direction is scored."""


@lru_cache(maxsize=1)
def arcs_of(graph: Graph, seed: int) -> Arcs:
    split = EdgeSplit(graph, seed)
    hidden = split.held_out[1].edges
    return Arcs(split.visible, hidden[is_one_way(hidden, graph.links, graph.nodes)])


def neighbourhood_disk(run: RunProgress, seen: Graph, kind: str, node: int) -> Disk:
    """The node's neighbours of one kind, with the arcs that make them so."""
    members, colour = neighbourhood(seen, kind, 1, node), palette.NEIGHBOURHOODS[KINDS.index(kind)]
    # A common neighbour is reached by way of a source or a target of the node's own.
    near, far = seen.links.T[::-1] if kind.endswith("in") else seen.links.T
    own = near == node
    onward = np.isin(far, far[own]) & ~own if kind.startswith("common") else np.zeros_like(own)
    pens = [(onward, colour, 1.2), (own, None if onward.any() else colour, 2.2)]
    return disk_of(run, seen.nodes) | {
        "title": f"{kind.capitalize()} neighbours",
        "colour": colour,
        "part": f"Node {node}",
        "scores": f"hears {len(members)} other{'s' * (len(members) != 1)}",
        "remarks": [_MEANINGS[kind]],
        "masses": [],
        "marked": [node],
        "groups": [{"nodes": members.tolist(), "colour": colour}],
        "arrows": [
            {"from": tail, "to": head, "colour": pen, "width": width}
            for chosen, pen, width in pens
            for tail, head in seen.links[chosen].tolist()
        ],
    }


def arc_disk(run: RunProgress, nodes: int, arc: np.ndarray) -> Disk:
    """A hidden arc, with the chance that the decoder gives it and its reverse."""
    (tail, head), gravity = arc.tolist(), run.spec.decoder == "gravity"
    disk = disk_of(run, nodes) | {
        "title": "Scored by gravity" if gravity else "Scored by distance alone",
        "marked": [tail, head],
        "faintLinks": True,
        "arrows": [{"from": tail, "to": head, "colour": palette.ACCENT, "width": 3}],
    }
    if run.points is None:
        return disk
    there, back = expit(both_ways(run, arc))
    ruling = "a tie" if there == back else "right" if there > back else "wrong"
    remark = "Size shows mass" if gravity else "Nothing here tells head from tail"
    return disk | {
        "part": f"{tail} → {head}",
        "scores": f"p = {there:.2f}, reversed {back:.2f}: {ruling}",
        "remarks": [remark if run.result else f"Epoch {run.frames[-1].epoch}"],
    }


def both_ways(run: RunProgress, arc: np.ndarray) -> np.ndarray:
    """The log-odds of an arc and of its reverse."""
    frame, pairs = run.frames[-1], np.stack([arc, arc[::-1]])
    masses = torch.tensor(frame.masses) if len(frame.masses) else None
    state = Space(frame.curvature), torch.tensor(np.asarray(run.points).T), masses
    return pair_log_odds(run.spec, *state, pairs, directed=True).numpy()


def explanation(runs: Runs, arcs: Arcs, at: int) -> Explanation:
    plain, pulled, by_degree = (
        runs[decoder].frames[-1].fit.scores[metric] or 0
        for decoder, metric in [
            ("fermi-dirac", "direction"),
            ("gravity", "direction"),
            ("gravity", "direction_by_degree"),
        ]
    )
    better = plain > _BETTER_THAN_A_COIN
    answer = "more" if better else "less" if plain < 1 - _BETTER_THAN_A_COIN else "half"
    learns = "It gets" if pulled > _BETTER_THAN_A_COIN else "Here that fails: it gets only"
    text = (
        f"A distance is the same both ways, so each arc ties with its reverse: **{plain:.0%}**, "
        "with a tie as half. Gravity adds the mass m of the arc's head, and learns to make heads "
        "heavier than tails. "
        f"{learns} **{pulled:.0%}** of the {len(arcs.hidden)} hidden arcs right, where counting "
        f"each node's arcs in and out gets {by_degree:.0%}."
    )
    run, arc = runs["gravity"], arcs.hidden[at]
    rows = [r"\text{log-odds} &= m_{\text{head}} - \ln d^2"]
    for (tail, head), odds in zip((arc, arc[::-1]), both_ways(run, arc), strict=True):
        mass = float(run.frames[-1].masses[0, head])
        mass, nearness = round(mass, 2), round(odds - mass, 2)
        rows.append(rf"{tail} \to {head} &: {mass:z.2f} {nearness:+.2f} = {mass + nearness:z.2f}")
    return Explanation(answer, text, r"\begin{aligned}" + r"\\".join(rows) + r"\end{aligned}")
