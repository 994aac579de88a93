"""Link prediction (`lp`): tell held-out links from pairs that are not linked."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import torch
from torch import Tensor

from engine.analysis.ranking import ranking_of, share_outscored, share_won
from engine.errors import InputError
from engine.geometry.space import Space
from engine.graphs.graph import Graph
from engine.models.encoder import Encoder
from engine.results import Scores
from engine.spec import RunSpec
from engine.tasks.edge_split import (
    MIN_EDGES,
    EdgeSplit,
    Examples,
    Pairs,
    draw_non_edges,
    held_out_sizes,
    is_one_way,
)
from engine.tasks.link_loss import LinkLoss, pair_log_odds
from engine.tasks.splits import Part, Streams, part_names
from engine.tasks.task import Columns, Glance, Report, Task, mean_by_node, stacked

_CUT_APART = 0.5
"""The share of test edges with no training path between their ends that earns a remark."""


class LinkPrediction(Task):
    """On a directed graph the links are arcs, and their direction is scored too."""

    title = "Link prediction"
    description = "Hide some of the edges, and tell them from pairs that have none."
    target = "link"
    metrics = ("auc", "ap")
    watched = "auc"
    settings = frozenset({"decoder", "loss", "margin", "extra_dims"})
    embeds_at_limit = hides_edges = True
    keeps_centre = False

    def __init__(self, graph: Graph, encoder: Encoder, seeds: list[int]) -> None:
        super().__init__(graph, encoder, seeds)
        self._spec = spec = encoder.plan.spec
        split = EdgeSplit(graph, spec.seed, spec.control)
        self.val, self.test = split.held_out
        train, margin = split.train, spec.margin if spec.loss == "margin" else None
        self.links = LinkLoss(encoder, train, margin=margin)
        arrivals, departures = (np.bincount(ends, minlength=graph.nodes) for ends in train.T[::-1])
        self._degrees, self._net_degrees = arrivals + departures, arrivals - departures

        # The training curve is taken on a sample as large as the validation set.
        random, count = Streams.of(spec.seed).training_sample, len(self.val.edges)
        others = np.resize(draw_non_edges(graph.nodes, train, count, random), (count, 2))
        sample = [random.choice(train, count), self.val.edges, others, self.val.non_edges]
        self._score_watched = self.links.scorer(np.vstack(sample))

    @classmethod
    def visible(cls, graph: Graph, spec: RunSpec) -> Graph:
        return EdgeSplit(graph, spec.seed).visible

    @classmethod
    def memory(cls, graph: Graph, specs: Sequence[RunSpec], device: torch.device) -> int:
        return 200 * len(graph.edges)

    @classmethod
    def check(cls, graph: Graph, spec: RunSpec) -> None:
        edges = len(graph.edges)
        cls.need(graph, "edges", edges, MIN_EDGES)
        non_edges = graph.nodes * (graph.nodes - 1) // 2 - edges
        if non_edges < (needed := sum(held_out_sizes(edges)) * (1 + graph.directed)):
            raise InputError(
                f"{cls.title} sets up to {needed:,} held-out links against as many pairs that are "
                f"not linked, and {graph.name} has only {non_edges:,} such pairs."
            )
        weight = f"{spec.decoder.replace('-', '_')}_weight"
        if not getattr(spec, weight):
            raise InputError(
                f"The {spec.decoder} decoder scores this run, so {weight} cannot be 0."
            )

    @classmethod
    def remarks(cls, graph: Graph, spec: RunSpec) -> list[str]:
        remarks, split = [], EdgeSplit(graph, spec.seed)
        if spec.gamma:
            remarks.append("With γ above 0, a node's features tell of its parent by design.")
        if split.fold:
            remarks.append(
                f"The split is published fold {spec.seed % len(graph.folds)}, which leaves the "
                "reverse of a few held-out arcs in training."
            )
        if graph.directed and spec.decoder == "fermi-dirac":
            remarks.append("The Fermi-Dirac decoder is symmetric, so it cannot tell direction.")
        pieces = split.visible.components[split.held_out[1].edges]
        if (cut := np.mean(pieces[:, 0] != pieces[:, 1])) >= _CUT_APART:
            left = "Features carry the score, with what degrees give away"
            if spec.model == "points" or spec.features in ("structural", "identity"):
                left = "Without features of the graph's own, degrees carry the score"
            remarks.append(
                f"Holding out edges cuts this graph apart: for {cut:.0%} of the test edges, no "
                f"training path joins the two ends. {left}, so it says little about geometry; "
                "distance prediction says more."
            )
        return remarks

    def forward(self, points: Tensor, space: Space) -> tuple[Tensor, Tensor]:
        return self.loss(points, space), self.scores(points, space)

    def loss(self, points: Tensor, space: Space) -> Tensor:
        return self.links(points, space)

    @torch.no_grad()
    def scores(self, points: Tensor, space: Space) -> Tensor:
        links, others = self._score_watched(points, space).view(len(points), 2, 2, -1).unbind(1)
        return share_outscored(links, others.contiguous()).mean(dim=-1).T

    def glance(self, points: Tensor, space: Space, runs: list[int]) -> list[Glance]:
        return [self._glance_at(self.val, points, space, run) for run in runs]

    def report(self, points: Tensor, space: Space, runs: list[int]) -> list[Report]:
        return [
            Report(val.fit, {}, self._glance_at(self.test, points, space, run))
            for run, val in zip(runs, self.glance(points, space, runs), strict=True)
        ]

    def predictions(self, points: Tensor, space: Space, run: int) -> Columns:
        """`true` is 1 for a link, and `predicted` is the log-odds of one."""
        return stacked(
            *(
                {
                    "source": pairs[:, 0],
                    "target": pairs[:, 1],
                    "part": part_names(np.full(len(pairs), part)),
                    "true": np.full(len(pairs), linked),
                    "predicted": self._log_odds(points, space, run, pairs).numpy(),
                }
                for part, examples in [(Part.VAL, self.val), (Part.TEST, self.test)]
                for linked, pairs in [(1, examples.edges), (0, examples.non_edges)]
            )
        )

    def _log_odds(self, points: Tensor, space: Space, run: int, pairs: Pairs) -> Tensor:
        masses = self.links.masses(points)
        state = space.of_run(run), points[run].cpu(), None if masses is None else masses[run].cpu()
        return pair_log_odds(self._spec, *state, pairs, directed=self.graph.directed).nan_to_num()

    def _glance_at(self, examples: Examples, points: Tensor, space: Space, run: int) -> Glance:
        """Ranked by log-odds: probabilities would round to ties."""
        graph, links = self.graph, examples.edges
        score = partial(self._log_odds, points, space, run)
        scores, others = score(links), score(examples.non_edges)
        ranking = ranking_of(scores.numpy(), others.numpy())
        by_degree = (self._degrees[pairs].sum(axis=1) for pairs in (links, examples.non_edges))
        further: Scores = {"auc_by_degree": ranking_of(*by_degree).auc}
        if graph.arcs is not None:
            arcs = links[is_one_way(links, graph.arcs, graph.nodes)]
            further["direction"] = share_won(score(arcs).numpy(), score(arcs[:, ::-1]).numpy())
            further["direction_by_degree"] = share_won(*self._net_degrees[arcs.T[::-1]])
        ranking = replace(ranking, further=further)
        errors = 1 - share_outscored(scores, others).numpy()
        return Glance(ranking, mean_by_node(links[:, 0], links[:, 1], errors, graph.nodes))
