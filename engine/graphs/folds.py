"""A published split of a graph's arcs, for link prediction."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Fold:
    """Each part is `(pairs, 2)`: node numbers (from, to), in the published order."""

    train: NDArray[np.int64]
    val: NDArray[np.int64]
    val_negatives: NDArray[np.int64]
    test: NDArray[np.int64]
    test_negatives: NDArray[np.int64]
