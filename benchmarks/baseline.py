"""HGCN as a competent user would write it with geoopt and PyG: one run, pairs gathered by index.

It is the yardstick for speed, and the tests' oracle for values and gradients. Keep it plain.
"""

import itertools

import geoopt
import numpy as np
import torch
from sklearn.metrics import f1_score, roc_auc_score
from torch import Tensor, nn
from torch.nn import functional
from torch_geometric.nn import SimpleConv
from torch_geometric.utils import add_self_loops, negative_sampling

from benchmarks.baseline_dhypr import PlainDHYPR
from engine.graphs.graph import Graph
from engine.models.encoder import ACTIVATIONS
from engine.spec import RunSpec
from engine.tasks.classification import ClassSplit
from engine.tasks.edge_split import EdgeSplit
from engine.tasks.node_classes import classes_of
from engine.tasks.node_split import NodeSplit
from engine.tasks.pair_split import PairSplit
from engine.tasks.splits import Part


class PlainHGCN(nn.Module):
    def __init__(self, graph: Graph, spec: RunSpec, dtype: torch.dtype) -> None:
        super().__init__()
        data = graph.to_pyg()
        edges = add_self_loops(data.edge_index)[0] if spec.self_weight else data.edge_index
        self.features, self.edges = nn.Buffer(data.x.to(dtype)), nn.Buffer(edges)
        self.ball = geoopt.Stereographic(k=torch.tensor(-float(spec.curvature), dtype=dtype))
        self.aggregate = SimpleConv(aggr=spec.aggregation)
        self.activate, self.last_activation = ACTIVATIONS[spec.activation], spec.last_activation
        self.dropout = nn.Dropout(spec.dropout)
        widths = [data.num_features, *[spec.hidden] * (spec.layers - 1), spec.dim]
        self.layers = nn.ModuleList(
            nn.Linear(*pair, dtype=dtype) for pair in itertools.pairwise(widths)
        )

    def forward(self) -> Tensor:
        ball = self.ball
        x = ball.expmap0(self.features)
        for layer in self.layers:
            x = ball.mobius_add(
                ball.mobius_matvec(self.dropout(layer.weight), x), ball.expmap0(layer.bias)
            )
            x = ball.expmap0(self.aggregate(ball.logmap0(x), self.edges))
            if layer is not self.layers[-1] or self.last_activation:
                x = ball.expmap0(self.activate(ball.logmap0(x)))
        return x

    @torch.no_grad()
    def without_dropout(self, points: Tensor) -> Tensor:
        """For validation, given the points of the training pass."""
        if not self.dropout.p:
            return points.detach()
        points = self.eval()()
        self.train()
        return points


class PlainDistances(nn.Module):
    def __init__(self, graph: Graph, spec: RunSpec, dtype: torch.dtype) -> None:
        super().__init__()
        self.encoder = PlainHGCN(graph, spec, dtype)
        self.slope = nn.Parameter(torch.ones((), dtype=dtype))
        self.intercept = nn.Parameter(torch.zeros((), dtype=dtype))
        split = PairSplit(graph, spec.seed, control=False)
        self.train_pairs, self.val_pairs = (
            nn.Buffer(torch.stack([torch.tensor(v).long() for v in (p.first, p.second, p.true)]))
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


class PlainLinks(nn.Module):
    def __init__(self, graph: Graph, spec: RunSpec, dtype: torch.dtype) -> None:
        super().__init__()
        split = EdgeSplit(graph, spec.seed)
        self.encoder, val = PlainHGCN(split.visible, spec, dtype), split.held_out[0]
        self.edges = nn.Buffer(torch.tensor(split.train.T))
        self.val_pairs = nn.Buffer(torch.tensor(np.vstack([val.edges, val.non_edges]).T))

    def forward(self, negatives: Tensor | None = None) -> tuple[Tensor, float]:
        """Training loss and validation AUC."""
        points = self.encoder()
        if negatives is None:
            negatives = negative_sampling(self.encoder.edges, len(points), self.edges.shape[1])
        loss = -functional.logsigmoid(self.logits(points, *self.edges)).mean()
        loss = loss - functional.logsigmoid(-self.logits(points, *negatives)).mean()
        logits = self.logits(self.encoder.without_dropout(points), *self.val_pairs)
        return loss, roc_auc_score(np.arange(len(logits)) < len(logits) / 2, logits.detach().cpu())

    def logits(self, points: Tensor, first: Tensor, second: Tensor) -> Tensor:
        return 2 - self.encoder.ball.dist(points[first], points[second]).square()


class PlainClasses(nn.Module):
    def __init__(self, graph: Graph, spec: RunSpec, dtype: torch.dtype) -> None:
        super().__init__()
        classes = classes_of(graph, spec.classes)
        self.encoder = PlainHGCN(graph, spec, dtype)
        self.head = nn.Linear(spec.dim, len(classes.names), dtype=dtype)
        split = ClassSplit(classes, spec, spec.seed)
        self.targets = nn.Buffer(torch.tensor(split.targets))
        self.train_nodes, self.val_nodes = (
            nn.Buffer(torch.tensor(split.parts == part).nonzero().flatten())
            for part in (Part.TRAIN, Part.VAL)
        )

    def forward(self) -> tuple[Tensor, float]:
        """Training loss and validation macro-F1."""
        points, train, val = self.encoder(), self.train_nodes, self.val_nodes
        loss = functional.cross_entropy(self.logits(points[train]), self.targets[train])
        predicted = self.logits(self.encoder.without_dropout(points)[val]).argmax(dim=1)
        return loss, f1_score(self.targets[val].cpu(), predicted.cpu(), average="macro")

    def logits(self, points: Tensor) -> Tensor:
        return self.head(self.encoder.ball.logmap0(points))


PLAIN_TASKS = {"pdp": PlainDistances, "nr": PlainRegression, "lp": PlainLinks, "nc": PlainClasses}


class PlainRun:
    """Without dropout, validation reuses the training pass, as the engine's does."""

    def __init__(self, graph: Graph, spec: RunSpec, device: torch.device) -> None:
        kind = PlainDHYPR if spec.model == "dhypr" else PLAIN_TASKS[spec.task]
        self.model = kind(graph, spec, torch.float32).to(device)
        self.optimiser = torch.optim.Adam(
            self.model.parameters(), spec.learning_rate, weight_decay=spec.weight_decay
        )
        self.history: list[float] = []

    def step(self) -> None:
        self.optimiser.zero_grad()
        loss, val = self.model()
        self.history.append(float(val))
        loss.backward()
        self.optimiser.step()
