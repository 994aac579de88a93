"""Checks on what a graph's edges and nodes may carry."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.errors import InputError

SHORTEST_LENGTH = 0.01
"""Of the median. Stress is a relative error, so a pair at distance zero would be all of it."""
PART_NAMES = ("train", "val", "test", "")
"""A node's part in a split of the user's own; the last leaves it out."""


def checked_signs(signs: ArrayLike, pairs: int) -> NDArray[np.int8]:
    values = np.asarray(signs)
    if values.shape != (pairs,) or not np.isin(values, (-1, 1)).all():
        raise InputError(f"Signs must be +1 or −1, one for each of the {pairs:,} pairs.")
    return values.astype(np.int8)


def checked_lengths(
    lengths: ArrayLike, pairs: NDArray[np.int64], names: Sequence[str]
) -> NDArray[np.float64]:
    values = np.asarray(lengths, dtype=np.float64)
    if values.shape != (len(pairs),):
        raise InputError(f"There are {values.size:,} lengths for {len(pairs):,} pairs.")
    for row in np.flatnonzero(~(np.isfinite(values) & (values >= 0)))[:1]:
        first, second = (names[end] for end in pairs[row])
        raise InputError(
            f"A length must be finite and not negative, but the edge from {first!r:.60} to "
            f"{second!r:.60} has {values[row]:g}."
        )
    return values


def scaled_lengths(lengths: NDArray[np.float64]) -> tuple[NDArray[np.float64], list[str]]:
    """With the median of the positive ones as the unit, and remarks that say so."""
    if not lengths.any():
        raise InputError("Every edge has length 0.")
    unit = np.median(lengths[lengths > 0])
    remarks = [f"Distances follow the edges' lengths, in units of their median, {unit:g}."]
    if short := np.count_nonzero(lengths < SHORTEST_LENGTH * unit):
        remarks.append(f"Lengths under {SHORTEST_LENGTH:g} of that were raised to it: {short:,}.")
    return np.maximum(lengths / unit, SHORTEST_LENGTH), remarks


def checked_features(features: ArrayLike, names: Sequence[str]) -> NDArray[np.float32]:
    with np.errstate(over="ignore"):
        table = np.array(features, dtype=np.float32, order="C")
    if table.ndim != 2 or len(table) != len(names) or not table.size:
        raise InputError(
            f"Features need one row for each of {len(names)} nodes, not {table.shape}."
        )
    for row in np.flatnonzero(~np.isfinite(table).all(axis=1))[:1]:
        raise InputError(f"The features of node {names[row]!r:.60} are not finite.")
    return table


def checked_targets(targets: ArrayLike, names: Sequence[str]) -> NDArray[np.float64]:
    values = np.array(targets, dtype=np.float64)
    if values.shape != (len(names),):
        raise InputError(f"There are {values.size:,} targets for {len(names):,} nodes.")
    for row in np.flatnonzero(np.isinf(values))[:1]:
        raise InputError(f"The target of node {names[row]!r:.60} is not finite.")
    return values


def checked_split(split: Sequence[str], names: Sequence[str]) -> NDArray[np.uint8]:
    if len(split) != len(names):
        raise InputError(f"The split names {len(split):,} parts for {len(names):,} nodes.")
    for name, part in zip(names, split, strict=True):
        if part not in PART_NAMES:
            raise InputError(
                f"A split has the parts train, val and test, but node {name!r:.60} is in "
                f"{part!r:.60}."
            )
    return np.array([PART_NAMES.index(part) for part in split], dtype=np.uint8)
