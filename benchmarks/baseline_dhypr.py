"""D-HYPR in plain geoopt and PyG, as its authors' code computes it.

Like theirs, it maps dense identity features into the ball. Unlike theirs, it takes the last mean
directly, without a matrix of side n(4K + 1).
"""

import functools
import itertools

import geoopt
import numpy as np
import torch
from scipy import sparse
from sklearn.metrics import roc_auc_score
from torch import Tensor, nn
from torch.nn.functional import logsigmoid
from torch_geometric.utils import negative_sampling

from engine.graphs.graph import Graph
from engine.graphs.proximity import proximity
from engine.models.branches import branches_of
from engine.spec import RunSpec
from engine.tasks.edge_split import EdgeSplit


class PlainBranch(nn.Module):
    def __init__(self, matrix: sparse.csr_array, spec: RunSpec, dtype: torch.dtype) -> None:
        super().__init__()
        looped = matrix + sparse.eye_array(matrix.shape[0])
        mean = (looped / looped.sum(axis=1)[:, None]).tocoo()
        places, values = torch.tensor(np.stack(mean.coords)), torch.tensor(mean.data, dtype=dtype)
        self.mean = nn.Buffer(
            torch.sparse_coo_tensor(places, values, mean.shape, check_invariants=True).coalesce()
        )
        self.dropout = nn.Dropout(spec.dropout)
        widths = itertools.pairwise([matrix.shape[0], spec.hidden, spec.dim])
        self.layers = nn.ModuleList(nn.Linear(*pair, dtype=dtype) for pair in widths)

    def forward(self, x: Tensor, ball: geoopt.Stereographic) -> Tensor:
        for layer in self.layers:
            x = ball.mobius_matvec(self.dropout(layer.weight), x)
            x = ball.mobius_add(x, ball.expmap0(layer.bias))
            x = ball.expmap0(torch.sparse.mm(self.mean, ball.logmap0(x)))
            x = ball.expmap0(torch.relu(ball.logmap0(x)))
        return x


class PlainDHYPR(nn.Module):
    """For link prediction, with both decoders."""

    def __init__(self, graph: Graph, spec: RunSpec, dtype: torch.dtype) -> None:
        super().__init__()
        split, self.spec, learned = EdgeSplit(graph, spec.seed), spec, spec.curvature == "learn"
        curvature = torch.tensor(1.0 if learned else spec.curvature, dtype=dtype)
        self.ball = geoopt.Stereographic(k=-curvature, learnable=learned)
        self.features = nn.Buffer(torch.eye(graph.nodes, dtype=dtype))
        self.branches = nn.ModuleList(
            PlainBranch(sparse.csr_array(proximity(split.visible, *branch)), spec, dtype)
            for branch in branches_of(spec)
        )
        self.mass, val = nn.Linear(spec.dim, 1, dtype=dtype), split.held_out[0]
        self.arcs = nn.Buffer(torch.tensor(split.train.T))
        self.val_pairs = nn.Buffer(torch.tensor(np.vstack([val.edges, val.non_edges]).T))

    def embed(self) -> Tensor:
        ball, inputs = self.ball, self.ball.expmap0(self.features)
        points = [branch(inputs, ball) for branch in self.branches]
        eighths = [ball.mobius_scalar_mul(inputs.new_tensor(1 / 8), z) for z in points]
        fused = functools.reduce(ball.mobius_add, eighths)
        return ball.expmap0(ball.logmap0(torch.stack([*points, fused])).mean(dim=0))

    def forward(self, negatives: Tensor | None = None) -> tuple[Tensor, float]:
        """Training loss and validation AUC."""
        points, spec = self.embed(), self.spec
        if negatives is None:
            negatives = negative_sampling(self.arcs, len(points))
        losses = -logsigmoid(self.logits(points, *self.arcs)).mean(dim=1)
        losses = losses - logsigmoid(-self.logits(points, *negatives)).mean(dim=1)
        with torch.no_grad():
            scores = self.logits(self.eval().embed() if spec.dropout else points, *self.val_pairs)[
                1
            ]
            self.train()
        auc = roc_auc_score(np.arange(len(scores)) < len(scores) / 2, scores.cpu())
        return spec.fermi_dirac_weight * losses[0] + spec.gravity_weight * losses[1], auc

    def logits(self, points: Tensor, tails: Tensor, heads: Tensor) -> Tensor:
        """By Fermi-Dirac, and by gravity."""
        squares = self.ball.dist(points[tails], points[heads]).square()
        masses = torch.relu(self.mass(self.ball.logmap0(points))).squeeze(-1)
        pull = masses[heads] - self.spec.gravity_falloff * torch.log(squares + 1e-7)
        return torch.stack([2 - squares, pull])
