"""Link prediction (`lp`): tell held-out edges from non-edges by their length."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import softplus

from engine.analysis.ranking import ranking_of, share_outscored
from engine.errors import InputError
from engine.geometry.space import Space
from engine.graphs.graph import Graph
from engine.models.encoder import Encoder
from engine.spec import RunSpec
from engine.tasks.edge_split import MIN_EDGES, EdgeSplit, Examples, draw_non_edges, held_out_sizes
from engine.tasks.listed_pairs import ListedPairs
from engine.tasks.negatives import Negatives
from engine.tasks.task import Glance, Report, Streams, Task, mean_by_node

FERMI_DIRAC_RADIUS = 2.0
"""The d² at which an edge is as likely as not. The temperature is 1."""
_CUT_APART = 0.5


class LinkPrediction(Task):
    """An edge has the Fermi-Dirac probability 1/(exp(d² − 2) + 1). A stack has one seed.

    The margin loss asks each edge's d² to be a margin below that of one non-edge.
    """

    title = "Link prediction"
    description = "Hide 15% of the edges, and tell them from non-edges by their length."
    target = "link"
    metrics = ("auc", "ap")
    watched = "auc"
    settings = frozenset({"loss", "margin", "extra_dims"})
    embeds_at_limit = True
    keeps_centre = False
    hides_edges = True

    def __init__(self, graph: Graph, encoder: Encoder, seeds: list[int]) -> None:
        super().__init__(graph, encoder, seeds)
        self._spec, device = encoder.plan.spec, encoder.plan.device
        split = EdgeSplit(graph, self._spec.seed, self._spec.control)
        self.val, self.test = split.held_out
        random, train = Streams.of(self._spec.seed).training_negatives, split.train
        self.negatives = Negatives(graph.nodes, train, random)

        def squares(*pairs: np.ndarray) -> Callable[..., Tensor]:
            listed = ListedPairs(np.concatenate(pairs), graph.nodes, device)
            return partial(listed.squares, lorentzian=encoder.lorentzian)

        self._trained = squares(train, graph.nodes + self.negatives.places)
        # The training curve is taken on a sample as large as the validation set.
        sample = len(self.val.edges)
        non_edges = draw_non_edges(graph.nodes, train, sample, random)
        self._watched = squares(train[:sample], self.val.edges, non_edges, self.val.non_edges)

    @classmethod
    def visible(cls, graph: Graph, spec: RunSpec) -> Graph:
        return EdgeSplit(graph, spec.seed).visible

    @classmethod
    def memory(cls, graph: Graph, specs: Sequence[RunSpec], device: torch.device) -> int:
        return ListedPairs.memory(2 * (len(graph.edges) + graph.nodes), specs)

    @classmethod
    def check(cls, graph: Graph, spec: RunSpec) -> None:
        edges = len(graph.edges)
        cls.need(graph, "edges", edges, MIN_EDGES)
        non_edges, needed = graph.nodes * (graph.nodes - 1) // 2 - edges, sum(held_out_sizes(edges))
        if non_edges < needed:
            raise InputError(
                f"{cls.title} sets the {needed:,} held-out edges against as many pairs that are "
                f"not linked, and {graph.name} has only {non_edges:,} such pairs."
            )

    @classmethod
    def remarks(cls, graph: Graph, spec: RunSpec) -> list[str]:
        remarks = []
        if spec.gamma:
            remarks.append("With γ above 0, a node's features tell of its parent by design.")
        split = EdgeSplit(graph, spec.seed)
        pieces = split.visible.components[split.held_out[1].edges]
        if (cut := np.mean(pieces[:, 0] != pieces[:, 1])) >= _CUT_APART:
            left = "Features carry the score"
            if spec.model == "points" or spec.features == "structural":
                left = "Without features of the graph's own there is little left to go by"
            remarks.append(
                f"Holding out edges cuts this graph apart: for {cut:.0%} of the test edges, no "
                f"training path joins the two ends. {left}, so it says little about geometry; "
                "distance prediction says more."
            )
        return remarks

    def draw_examples(self) -> None:
        self.negatives.draw()

    def forward(self, points: Tensor, space: Space) -> tuple[Tensor, Tensor]:
        return self.loss(points, space), self.scores(points, space)

    def loss(self, points: Tensor, space: Space) -> Tensor:
        edges, others = self._trained(points, space, self.negatives.order).chunk(2, dim=-1)
        if self._spec.loss == "margin":
            return torch.relu(edges - others + self._spec.margin) @ self.negatives.weights
        on_others = softplus(FERMI_DIRAC_RADIUS - others) @ self.negatives.weights
        return softplus(edges - FERMI_DIRAC_RADIUS).mean(dim=-1) + on_others

    @torch.no_grad()
    def scores(self, points: Tensor, space: Space) -> Tensor:
        edges, others = self._watched(points, space).neg().view(len(points), 2, 2, -1).unbind(1)
        return share_outscored(edges, others.contiguous()).mean(dim=-1).T

    def glance(self, points: Tensor, space: Space, runs: list[int]) -> list[Glance]:
        return [self._glance_at(self.val, points[run].cpu(), space.of_run(run)) for run in runs]

    def report(self, points: Tensor, space: Space, runs: list[int]) -> list[Report]:
        return [
            Report(val.fit, {}, self._glance_at(self.test, points[run].cpu(), space.of_run(run)))
            for run, val in zip(runs, self.glance(points, space, runs), strict=True)
        ]

    def _glance_at(self, examples: Examples, points: Tensor, space: Space) -> Glance:
        """Ranked by distance itself: probabilities would round to ties at 0."""
        pairs = torch.from_numpy(np.concatenate([examples.edges, examples.non_edges]))
        distances = space.pair_distances(space.clip(points), *pairs.T)
        edges, others = distances.nan_to_num().neg().chunk(2)
        errors = 1 - share_outscored(edges, others).numpy()
        return Glance(
            ranking_of(edges.numpy(), others.numpy()),
            mean_by_node(examples.edges[:, 0], examples.edges[:, 1], errors, self.graph.nodes),
        )
