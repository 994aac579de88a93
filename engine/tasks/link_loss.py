"""The two decoders of links, and training on them: as a task's loss, or as regularisers."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import softplus

from engine.geometry.space import Space
from engine.graphs.graph import Graph
from engine.models import MODELS
from engine.models.encoder import Encoder, Linear
from engine.spec import RunSpec
from engine.tasks.edge_split import Pairs, is_one_way
from engine.tasks.listed_pairs import ListedPairs
from engine.tasks.negatives import Negatives
from engine.tasks.task import Streams

FERMI_DIRAC_RADIUS = 2.0
"""The d² at which an edge is as likely as not. The temperature is 1."""
_SOFTENING = 1e-7


def fermi_dirac(squares: Tensor) -> Tensor:
    """The log-odds of a link, from the squared distance (Krioukov et al. 2010)."""
    return FERMI_DIRAC_RADIUS - squares


def gravity(squares: Tensor, masses: Tensor, falloff: float) -> Tensor:
    """The log-odds of an arc, from the squared distance and its head's mass (Salha et al. 2019)."""
    return masses - falloff * torch.log(squares + _SOFTENING)


def log_odds(spec: RunSpec, squares: Tensor, masses: Tensor | None, *, directed: bool) -> Tensor:
    """By the spec's decoder. `masses` has the tails' and the heads' along its first axis."""
    if spec.decoder == "fermi-dirac" or masses is None:
        return fermi_dirac(squares)
    return gravity(squares, _attracting(masses, directed), spec.gravity_falloff)


def pair_log_odds(
    spec: RunSpec,
    space: Space,
    points: Tensor,
    masses: Tensor | None,
    pairs: Pairs,
    *,
    directed: bool,
) -> Tensor:
    """For one run's points and masses, in float64."""
    ends = torch.tensor(pairs.T.copy())
    distances = space.pair_distances(space.clip(points), *ends)
    if MODELS[spec.model].lorentzian:
        distances = 2 * torch.sinh(space.scale * distances / 2) / space.scale
    return log_odds(spec, distances**2, None if masses is None else masses[ends], directed=directed)


def trains_on_links(spec: RunSpec) -> bool:
    return bool(spec.fermi_dirac_weight or spec.gravity_weight)


class LinkLoss(nn.Module):
    """Each decoder's cross-entropy on `links` and on fresh negatives. A stack has one seed.

    A `margin` takes the place of Fermi-Dirac's: it asks each link's d² to be so far below that of
    one negative. The direction loss asks a one-way arc's head to be heavier than its tail.
    """

    def __init__(self, encoder: Encoder, links: Pairs, *, margin: float | None = None) -> None:
        super().__init__()
        plan = encoder.plan
        self._plan, self._margin, self._lorentzian = plan, margin, encoder.lorentzian
        nodes, random = plan.graph.nodes, Streams.of(plan.spec.seed).training_negatives
        self.negatives = Negatives(nodes, links, random, directed=plan.graph.directed)
        self._pairs = ListedPairs(
            np.vstack([links, nodes + self.negatives.places]), nodes, plan.device
        )
        self.mass = (
            Linear(plan, plan.output_width, 1, bias=True) if plan.spec.gravity_weight else None
        )
        one_way = is_one_way(links, links, nodes)
        shares = torch.tensor(one_way / max(one_way.sum(), 1), dtype=torch.float32)
        self.one_way = nn.Buffer(shares, persistent=False)

    @staticmethod
    def memory(graph: Graph, specs: Sequence[RunSpec]) -> int:
        return ListedPairs.memory(2 * (len(graph.links) + graph.nodes), specs)

    def masses(self, points: Tensor) -> Tensor | None:
        """`(runs, 1, nodes)`, linear in the ball's log₀; None without gravity."""
        if self.mass is None:
            return None
        masses = self.mass.add_bias(self.mass.weight[..., : points.shape[1]] / 2 @ points.float())
        return torch.relu(masses) if self._plan.spec.mass == "positive" else masses

    def scorer(self, pairs: Pairs) -> Callable[[Tensor, Space], Tensor]:
        """Gives these pairs' log-odds `(runs, pairs)`, on the device."""
        plan = self._plan
        listed = ListedPairs(pairs, plan.graph.nodes, plan.device)
        decode = partial(log_odds, plan.spec, directed=plan.graph.directed)
        return lambda points, space: decode(*self._measure(listed, points, space, None))

    def forward(self, points: Tensor, space: Space) -> Tensor:
        spec, directed = self._plan.spec, self._plan.graph.directed
        squares, masses = self._measure(self._pairs, points, space, self.negatives.order)
        losses = []
        if spec.fermi_dirac_weight and self._margin:
            links, others = squares.chunk(2, dim=-1)
            hinges = torch.relu(links - others + self._margin) @ self.negatives.weights
            losses.append(spec.fermi_dirac_weight * hinges)
        elif spec.fermi_dirac_weight:
            losses.append(spec.fermi_dirac_weight * self._cross_entropy(fermi_dirac(squares)))
        if masses is not None:
            logits = gravity(squares, _attracting(masses, directed), spec.gravity_falloff)
            losses.append(spec.gravity_weight * self._cross_entropy(logits))
            if spec.direction_weight:
                tails, heads = masses[..., : len(self.one_way)]
                losses.append(spec.direction_weight * softplus(tails - heads) @ self.one_way)
        return sum(losses[1:], losses[0])

    def _measure(
        self, pairs: ListedPairs, points: Tensor, space: Space, order: Tensor | None
    ) -> tuple[Tensor, Tensor | None]:
        masses = self.masses(points)
        return (
            pairs.squares(points, space, order, lorentzian=self._lorentzian),
            None if masses is None else pairs.at_ends(masses, order),
        )

    def _cross_entropy(self, logits: Tensor) -> Tensor:
        links, others = logits.chunk(2, dim=-1)
        return softplus(-links).mean(dim=-1) + softplus(others) @ self.negatives.weights


def _attracting(masses: Tensor, directed: bool) -> Tensor:
    """An edge without a direction has two heads, and takes their mean."""
    return masses[1] if directed else masses.mean(dim=0)
