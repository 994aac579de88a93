"""What every task is."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from engine.errors import InputError
from engine.geometry.space import Space
from engine.graphs.graph import Graph
from engine.models.encoder import Encoder
from engine.results import Evaluation
from engine.spec import RunSpec
from engine.tasks.splits import MIN_EXAMPLES

Columns = dict[str, np.ndarray]
"""A table. The columns `node`, `source` and `target` hold node numbers."""


@dataclass(frozen=True)
class Glance:
    """A quick look at one run, on validation data."""

    fit: Evaluation
    node_errors: NDArray[np.float32]
    """Each node's absolute error, or for links and classes from 0 to 1; NaN where it has none."""


@dataclass(frozen=True)
class Report:
    """The full evaluation of one run."""

    val: Evaluation
    embedding: dict[str, float | None]
    test: Glance


class Task(nn.Module):
    """A task for a whole stack. Its parameters are the heads, with the run axis first."""

    title: ClassVar[str]
    description: ClassVar[str]
    target: ClassVar[str]
    """What is predicted, for axis titles."""
    metrics: ClassVar[tuple[str, ...]] = ("mae", "stress")
    """The scores to compare runs by, the usual one first."""
    watched: str = "stress"
    """The score that is taken at every epoch, and picks the best one."""
    settings: ClassVar[frozenset[str]] = frozenset()
    """The settings that only some tasks have."""
    embeds_at_limit: ClassVar[bool] = False
    """Whether the loss sees points through the radius limit."""
    needs_clipping: ClassVar[bool] = False
    """Whether points must come within that limit already."""
    keeps_centre: ClassVar[bool] = True
    """Whether the graph's central node can be expected in the middle of the points."""
    hides_edges: ClassVar[bool] = False
    """Whether `visible` depends on the seed."""

    def __init__(self, graph: Graph, encoder: Encoder, seeds: list[int]) -> None:
        super().__init__()
        self.graph, self.watched = graph, self.watched_on(graph)

    @classmethod
    def target_of(cls, graph: Graph) -> str:
        return cls.target

    @classmethod
    def unit(cls, graph: Graph) -> str:
        """Of the target and its MAE; empty where there is none to name."""
        return ""

    @classmethod
    def watched_on(cls, graph: Graph) -> str:
        return cls.watched

    @classmethod
    def visible(cls, graph: Graph, spec: RunSpec) -> Graph:
        """All that the model is built from."""
        return graph

    @classmethod
    def memory(cls, graph: Graph, specs: Sequence[RunSpec], device: torch.device) -> int:
        """An upper estimate for a stack, in bytes."""
        raise NotImplementedError

    @classmethod
    def check(cls, graph: Graph, spec: RunSpec) -> None:
        """Refuse a graph on which the task, with these resolved settings, makes no sense."""
        raise NotImplementedError

    @classmethod
    def need(cls, graph: Graph, examples: str, count: int, least: int = MIN_EXAMPLES) -> None:
        if count < least:
            raise InputError(
                f"{cls.title} needs {least} {examples} or more, to split them into training, "
                f"validation and test; {graph.name} has {count}."
            )

    @classmethod
    def remarks(cls, graph: Graph, spec: RunSpec) -> list[str]:
        """What a reader should know of this task on this graph, before trusting a score."""
        return []

    def forward(self, points: Tensor, space: Space) -> tuple[Tensor, Tensor]:
        """The loss `(runs,)`, and the `watched` score on training and validation `(2, runs)`."""
        raise NotImplementedError

    def loss(self, points: Tensor, space: Space) -> Tensor:
        """For when the scores come from another pass; worth overriding where that saves work."""
        return self(points, space)[0]

    def scores(self, points: Tensor, space: Space) -> Tensor:
        return self(points, space)[1]

    def start_from(self, points: Tensor, space: Space) -> None:
        """Fit the heads to points that were laid out before training."""

    def distance_head(self, run: int) -> tuple[float, float] | None:
        """The a and b of a·d + b, for a task that predicts from distances."""
        return None

    def glance(self, points: Tensor, space: Space, runs: list[int]) -> list[Glance]:
        raise NotImplementedError

    def report(self, points: Tensor, space: Space, runs: list[int]) -> list[Report]:
        raise NotImplementedError

    def predictions(self, points: Tensor, space: Space, run: int) -> Columns:
        """A row for each node or arc; of pairs, only for those held out."""
        raise NotImplementedError


def stacked(*tables: Columns) -> Columns:
    return {name: np.concatenate([table[name] for table in tables]) for name in tables[0]}


def mean_by_node(
    first: NDArray[np.int64], second: NDArray[np.int64], errors: np.ndarray, nodes: int
) -> NDArray[np.float32]:
    """The mean error of the pairs that each node is an end of; NaN where there are none."""
    ends = np.concatenate([first, second])
    with np.errstate(invalid="ignore"):
        means = np.bincount(ends, np.tile(errors, 2), nodes) / np.bincount(ends, minlength=nodes)
    return means.astype(np.float32)
