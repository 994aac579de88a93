"""What several formats have in common."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray


def whole_numbers(
    path: Path, *, separator: str | None = None, header: bool = False
) -> NDArray[np.int64]:
    return np.loadtxt(path, np.int64, comments="%", delimiter=separator, skiprows=int(header))


def numbered_classes(numbers: Iterable[float]) -> list[str]:
    return [f"class {number:.0f}" for number in numbers]


def neighbour_pairs(neighbours: Mapping[int, Iterable[int]]) -> NDArray[np.int64]:
    return np.array([(node, other) for node, others in neighbours.items() for other in others])


def positions(
    ids: Sequence[int] | NDArray[np.int64], wanted: NDArray[np.int64]
) -> NDArray[np.intp]:
    """Where each of `wanted` stands among the distinct `ids`."""
    order = np.argsort(ids)
    return order[np.searchsorted(ids, wanted, sorter=order)]


def bag_of_words(words: Sequence[Sequence[int]]) -> NDArray[np.float32]:
    """A row for each list of word numbers, with a 1 in the column of each."""
    columns = np.concatenate([np.array(row, dtype=np.int64) for row in words])
    table = np.zeros((len(words), columns.max() + 1), dtype=np.float32)
    table[np.repeat(np.arange(len(words)), [len(row) for row in words]), columns] = 1
    return table
