"""Everything that a stack of runs learns."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from engine.geometry.curvature import Curvature
from engine.geometry.space import Space
from engine.graphs.features import varied
from engine.graphs.graph import Graph
from engine.models import MODELS
from engine.models.encoder import Blueprint
from engine.models.randomness import Randomness
from engine.spec import RunSpec
from engine.tasks import TASKS
from engine.tasks.link_loss import LinkLoss, trains_on_links
from engine.tasks.links import LinkPrediction
from engine.tasks.splits import Streams

_FIRST_LEARNED_CURVATURE = 1.0


def stack_kind(spec: RunSpec) -> RunSpec:
    """What a stack's runs share: all but c and, unless inputs hang on it, the seed."""
    own_inputs = TASKS[spec.task].hides_edges or spec.noise or trains_on_links(spec)
    curvature = "learn" if spec.curvature == "learn" else 0
    return spec.but(seed=spec.seed if own_inputs else 0, curvature=curvature)


class Network(nn.Module):
    """Curvature, encoder and task head, for resolved specs of one `stack_kind`."""

    def __init__(self, graph: Graph, specs: Sequence[RunSpec], device: torch.device) -> None:
        super().__init__()
        self.spec = spec = specs[0]
        if len(set(map(stack_kind, specs))) > 1:
            raise ValueError("These runs cannot share a stack.")
        seeds = [run.seed for run in specs]
        self.randomness = Randomness(seeds, device)
        self.curvature = Curvature(
            [_FIRST_LEARNED_CURVATURE if s.curvature == "learn" else s.curvature for s in specs],
            device,
            learned=spec.curvature == "learn",
        )
        task = TASKS[spec.task]
        noise = Streams.of(spec.seed).noise
        seen = task.visible(varied(graph, gamma=spec.gamma, noise=spec.noise, random=noise), spec)
        with torch.no_grad():
            plan = Blueprint(seen, spec, self.curvature(), self.randomness, device)
            self.encoder = MODELS[spec.model](plan)
            self.task = task(graph, self.encoder, seeds)
            regularised = trains_on_links(spec) and not isinstance(self.task, LinkPrediction)
            self.regulariser = LinkLoss(self.encoder, seen.links) if regularised else None
            self.to(device)
            if self.encoder.starts_laid_out:
                self.task.start_from(*self.embed(spare_width=None))

    def embed(self, spare_width: Tensor | None) -> tuple[Tensor, Space]:
        """The points and their space. Spare coordinates are scaled, or dropped where None."""
        space = self.curvature()
        points = self.encoder(space)
        if self.spec.extra_dims:
            points, spare = points.split([self.spec.dim, self.spec.extra_dims], dim=-2)
            if spare_width is not None:
                points = torch.cat([points, spare * spare_width], dim=-2)
        return (space.clip(points) if self.task.needs_clipping else points), space

    @property
    def links(self) -> LinkLoss | None:
        """What trains on the links, be it the task or its regulariser."""
        return self.task.links if isinstance(self.task, LinkPrediction) else self.regulariser

    def draw_examples(self) -> None:
        """Before each update, on the host."""
        if self.links is not None:
            self.links.negatives.draw()

    def regularised(self, loss: Tensor, points: Tensor, space: Space) -> Tensor:
        return loss if self.regulariser is None else loss + self.regulariser(points, space)

    def forward(self, spare_width: Tensor | None) -> tuple[Tensor, Tensor]:
        """Each run's loss, and its watched score on training and validation data."""
        embedded = self.embed(spare_width)
        loss, scores = self.task(*embedded)
        return self.regularised(loss, *embedded), scores
