"""Fresh non-edges for each epoch of link prediction."""

import numpy as np
import torch
from torch import nn

from engine.tasks.edge_split import Pairs


class Negatives(nn.Module):
    """The nodes stand in a ring, shuffled anew each epoch, and each is paired with the next few.

    Every pair is as likely as any other, while the pattern of places never changes: so its sparse
    matrices are built once, and gradients need no atomic adds. A pair that is a training edge gets
    no weight. Held-out edges are unknown here, and are drawn like any other pair.
    """

    def __init__(
        self, nodes: int, edges: Pairs, random: np.random.Generator, *, directed: bool
    ) -> None:
        super().__init__()
        self._ends = (edges if directed else np.vstack([edges, edges[:, ::-1]])).T.copy()
        self._random = random
        self._reach = -(-len(edges) // nodes)
        steps, places = np.divmod(np.arange(len(edges)), nodes)
        self.places = np.column_stack([places, (places + steps + 1) % nodes])
        """As many pairs of places as there are edges."""
        self.order = nn.Buffer(torch.arange(nodes).repeat(2, 1), persistent=False)
        """The node at each place, and under that each node's place."""
        self.weights = nn.Buffer(torch.zeros(len(edges), dtype=torch.float32), persistent=False)
        """Of each pair in a mean over the true non-edges."""

    def draw(self) -> None:
        nodes = self.order.shape[1]
        order = np.empty((2, nodes), dtype=np.int64)
        order[0] = self._random.permutation(nodes)
        order[1, order[0]] = np.arange(nodes)
        starts, stops = order[1].take(self._ends)
        steps = stops - starts
        steps += nodes * (steps < 0)
        near = steps <= self._reach
        weights = np.ones(self._reach * nodes, dtype=np.float32)
        weights[(steps[near] - 1) * nodes + starts[near]] = 0
        weights = weights[: len(self.weights)]
        self.order.copy_(torch.from_numpy(order), non_blocking=True)
        self.weights.copy_(torch.from_numpy(weights / max(weights.sum(), 1)), non_blocking=True)
