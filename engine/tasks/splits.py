"""Training, validation and test parts, and the random numbers that deal examples into them."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.graphs.attributes import PART_NAMES

MIN_EXAMPLES = 7
"""The fewest of which 15% is a whole example."""
VAL_NODES = 500


class Part(IntEnum):
    TRAIN = 0
    VAL = 1
    TEST = 2


NO_PART = len(Part)
"""In place of a `Part`, for an example that is left out."""


class Streams(NamedTuple):
    """A seed's independent generators, so that no use of one moves another."""

    split: np.random.Generator
    control: np.random.Generator
    noise: np.random.Generator
    held_out_negatives: np.random.Generator
    training_negatives: np.random.Generator
    training_sample: np.random.Generator

    @classmethod
    def of(cls, seed: int) -> "Streams":
        return cls(*np.random.default_rng(seed).spawn(len(cls._fields)))


def random_split(count: int, random: np.random.Generator) -> NDArray[np.uint8]:
    """Each example's `Part`, 70/15/15."""
    held_out = count * 15 // 100
    sizes = [count - 2 * held_out, held_out, held_out]
    return random.permutation(np.repeat(np.array(list(Part), dtype=np.uint8), sizes))


def split_by_class(
    classes: NDArray[np.int64], each: ArrayLike, random: np.random.Generator
) -> NDArray[np.uint8]:
    """Each example's `Part`: `each` of every class train, 500 validate and the rest test."""
    parts = np.full(len(classes), Part.TEST, dtype=np.uint8)
    for label, count in np.broadcast(np.unique(classes), each):
        parts[random.choice(np.flatnonzero(classes == label), count, replace=False)] = Part.TRAIN
    rest = np.flatnonzero(parts == Part.TEST)
    parts[random.choice(rest, min(VAL_NODES, len(rest) // 2), replace=False)] = Part.VAL
    return parts


def part_names(parts: np.ndarray) -> NDArray[np.object_]:
    return np.array(PART_NAMES, dtype=object)[parts]
