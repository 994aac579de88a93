"""What every task is."""

from dataclasses import dataclass
from enum import IntEnum
from typing import ClassVar

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from engine.analysis.fit import Fit
from engine.errors import InputError
from engine.geometry.space import Space
from engine.graphs.graph import Graph
from engine.models.encoder import Encoder

MIN_EXAMPLES = 7
"""The fewest of which 15% is a whole example."""


class Part(IntEnum):
    TRAIN = 0
    VAL = 1
    TEST = 2


@dataclass(frozen=True)
class Glance:
    """A quick look at one run, on validation data."""

    fit: Fit
    node_errors: NDArray[np.float32]
    """Each node's absolute error in hops; NaN where it has none."""


@dataclass(frozen=True)
class Report:
    """The full evaluation of one run."""

    val: Fit
    embedding: dict[str, float | None]
    test: Glance


class Task(nn.Module):
    """A task for a whole stack. Its parameters are the heads, with the run axis first."""

    title: ClassVar[str]
    description: ClassVar[str]
    examples: ClassVar[str]
    """What is split: "pairs" or "nodes"."""
    target: ClassVar[str]
    """What is predicted, for axis titles."""
    settings: ClassVar[frozenset[str]] = frozenset()
    """The settings that only this task has."""
    embeds_at_limit: ClassVar[bool] = False
    """Whether the loss sees points through the radius limit."""

    def __init__(self, encoder: Encoder, seeds: list[int]) -> None:
        super().__init__()
        self.graph = encoder.plan.graph

    @classmethod
    def count_examples(cls, graph: Graph) -> int:
        raise NotImplementedError

    @classmethod
    def memory(cls, graph: Graph, runs: int, seeds: int, device: torch.device) -> int:
        """An upper estimate, in bytes."""
        raise NotImplementedError

    @classmethod
    def check(cls, graph: Graph) -> None:
        """Refuse a graph on which the task makes no sense."""
        if (count := cls.count_examples(graph)) < MIN_EXAMPLES:
            raise InputError(
                f"{cls.title} needs {MIN_EXAMPLES} connected {cls.examples} or more, to split them "
                f"into training, validation and test; {graph.name} has {count}."
            )

    def forward(self, points: Tensor, space: Space) -> tuple[Tensor, Tensor]:
        """The training loss `(runs,)`, and the stress on training and validation `(2, runs)`."""
        raise NotImplementedError

    def start_from(self, points: Tensor, space: Space) -> None:
        """Fit the heads to points that were laid out before training."""

    def distance_head(self, run: int) -> tuple[float, float] | None:
        """The a and b of a·d + b, for a task that predicts from distances."""
        return None

    def glance(self, points: Tensor, space: Space, runs: list[int]) -> list[Glance]:
        raise NotImplementedError

    def report(self, points: Tensor, space: Space, runs: list[int]) -> list[Report]:
        raise NotImplementedError


def random_streams(seed: int) -> list[np.random.Generator]:
    """Independent generators for the split and the control, so that neither moves the other."""
    return np.random.default_rng(seed).spawn(2)


def random_split(count: int, random: np.random.Generator) -> NDArray[np.uint8]:
    """Each example's `Part`, 70/15/15."""
    held_out = count * 15 // 100
    sizes = [count - 2 * held_out, held_out, held_out]
    return random.permutation(np.repeat(np.array(list(Part), dtype=np.uint8), sizes))
