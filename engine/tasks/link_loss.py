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
from engine.models.encoder import Encoder
from engine.spec import RunSpec
from engine.tasks.edge_split import Pairs, is_one_way
from engine.tasks.listed_pairs import ListedPairs
from engine.tasks.masses import DegreeMass, PointMass, attraction
from engine.tasks.negatives import Negatives
from engine.tasks.splits import Streams

FERMI_DIRAC_RADIUS = 2.0
"""The d² at which an edge is as likely as not. The temperature is 1."""
_SOFTENING = 1e-7


def fermi_dirac(squares: Tensor) -> Tensor:
    """The log-odds of a link, from the squared distance (Krioukov et al. 2010)."""
    return FERMI_DIRAC_RADIUS - squares


def gravity(spec: RunSpec, squares: Tensor, masses: Tensor, *, directed: bool) -> Tensor:
    """The log-odds of an arc, from d² and the masses at its ends (Salha et al. 2019)."""
    pull = attraction(masses, directed=directed)
    return pull - spec.gravity_falloff * torch.log(squares + _SOFTENING)


def log_odds(spec: RunSpec, squares: Tensor, masses: Tensor | None, *, directed: bool) -> Tensor:
    if spec.decoder == "fermi-dirac" or masses is None:
        return fermi_dirac(squares)
    return gravity(spec, squares, masses, directed=directed)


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
    at_ends = None if masses is None else masses[:, ends].transpose(0, 1).double()
    return log_odds(spec, distances**2, at_ends, directed=directed)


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
        self.mass: PointMass | DegreeMass | None = None
        if plan.spec.gravity_weight:
            self.mass = DegreeMass(plan, links) if plan.spec.mass == "degree" else PointMass(plan)
        one_way = is_one_way(links, links, nodes)
        shares = torch.tensor(one_way / max(one_way.sum(), 1), dtype=torch.float32)
        self.one_way = nn.Buffer(shares, persistent=False)

    @staticmethod
    def memory(graph: Graph, specs: Sequence[RunSpec]) -> int:
        return ListedPairs.memory(2 * (len(graph.links) + graph.nodes), specs)

    def masses(self, points: Tensor) -> Tensor | None:
        return None if self.mass is None else self.mass(points)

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
        if self.mass is not None and masses is not None:
            masses = self.mass.as_if_held_out(masses)
            logits = gravity(spec, squares, masses, directed=directed)
            losses.append(spec.gravity_weight * self._cross_entropy(logits))
            if spec.direction_weight:
                tails, heads = masses[..., 0, : len(self.one_way)]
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
