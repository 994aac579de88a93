"""HGCN as a competent user would write it with geoopt and PyG: one run, pairs gathered by index.

It is the yardstick for speed, and the tests' oracle for values and gradients. Keep it plain.
"""

import itertools

import geoopt
import torch
from torch import Tensor, nn
from torch_geometric.nn import SimpleConv
from torch_geometric.utils import add_self_loops

from engine.graphs.graph import Graph
from engine.models.encoder import ACTIVATIONS
from engine.spec import RunSpec
from engine.tasks.distances import PairSplit
from engine.tasks.regression import NodeSplit
from engine.tasks.task import Part


class PlainHGCN(nn.Module):
    def __init__(self, graph: Graph, spec: RunSpec, dtype: torch.dtype) -> None:
        super().__init__()
        data = graph.to_pyg()
        edges = add_self_loops(data.edge_index)[0] if spec.self_weight else data.edge_index
        self.features, self.edges = nn.Buffer(data.x.to(dtype)), nn.Buffer(edges)
        self.ball = geoopt.Stereographic(k=torch.tensor(-float(spec.curvature), dtype=dtype))
        self.aggregate = SimpleConv(aggr=spec.aggregation)
        self.activate, self.last_activation = ACTIVATIONS[spec.activation], spec.last_activation
        widths = [data.num_features, *[spec.hidden] * (spec.layers - 1), spec.dim]
        self.layers = nn.ModuleList(
            nn.Linear(*pair, dtype=dtype) for pair in itertools.pairwise(widths)
        )

    def forward(self) -> Tensor:
        ball = self.ball
        x = ball.expmap0(self.features)
        for layer in self.layers:
            x = ball.mobius_add(ball.mobius_matvec(layer.weight, x), ball.expmap0(layer.bias))
            x = ball.expmap0(self.aggregate(ball.logmap0(x), self.edges))
            if layer is not self.layers[-1] or self.last_activation:
                x = ball.expmap0(self.activate(ball.logmap0(x)))
        return x


class PlainDistances(nn.Module):
    def __init__(self, graph: Graph, spec: RunSpec, dtype: torch.dtype) -> None:
        super().__init__()
        self.encoder = PlainHGCN(graph, spec, dtype)
        self.slope = nn.Parameter(torch.ones((), dtype=dtype))
        self.intercept = nn.Parameter(torch.zeros((), dtype=dtype))
        split = PairSplit(graph, spec.seed, control=False)
        self.train_pairs, self.val_pairs = (
            nn.Buffer(torch.stack([torch.tensor(v).long() for v in (p.first, p.second, p.hops)]))
            for p in (split.pairs(Part.TRAIN), split.pairs(Part.VAL))
        )

    def forward(self) -> tuple[Tensor, Tensor]:
        """Training loss and validation stress."""
        points = self.encoder()
        with torch.no_grad():
            val = self.stress(points, *self.val_pairs)
        return self.stress(points, *self.train_pairs), val

    def stress(self, points: Tensor, first: Tensor, second: Tensor, hops: Tensor) -> Tensor:
        distances = self.encoder.ball.dist(points[first], points[second])
        return ((self.slope * distances + self.intercept - hops) / hops).square().mean()


class PlainRegression(nn.Module):
    def __init__(self, graph: Graph, spec: RunSpec, dtype: torch.dtype) -> None:
        super().__init__()
        self.encoder = PlainHGCN(graph, spec, dtype)
        self.head = nn.Linear(spec.dim, 1, dtype=dtype)
        split = NodeSplit(graph, spec.seed, control=False)
        self.targets = nn.Buffer(torch.tensor(split.targets, dtype=dtype))
        self.train_nodes, self.val_nodes = (
            nn.Buffer(torch.tensor(split.parts == part).nonzero().flatten())
            for part in (Part.TRAIN, Part.VAL)
        )

    def forward(self) -> tuple[Tensor, Tensor]:
        """Training loss and validation stress."""
        errors = self.head(self.encoder.ball.logmap0(self.encoder())).squeeze(-1) - self.targets
        val = (errors.detach()[self.val_nodes] / self.targets[self.val_nodes]).square().mean()
        return errors[self.train_nodes].square().mean(), val


class PlainRun:
    """Validation reuses the training pass, as the engine's does."""

    def __init__(self, graph: Graph, spec: RunSpec, device: torch.device) -> None:
        kind = PlainDistances if spec.task == "pdp" else PlainRegression
        self.model = kind(graph, spec, torch.float32).to(device)
        self.optimiser = torch.optim.Adam(
            self.model.parameters(), spec.learning_rate, weight_decay=spec.weight_decay
        )
        self.best = float("inf")

    def step(self) -> None:
        self.optimiser.zero_grad()
        loss, val = self.model()
        self.best = min(self.best, val.item())
        loss.backward()
        self.optimiser.step()
