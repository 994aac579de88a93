"""How well a numeric target follows graph distance: the microscope paper's three conditions.

The paper bounds |yᵢ − yⱼ|/d(i, j) from both sides over all pairs, which one tie or one outlier
decides. Each condition is tested here by a robust statistic, against shuffled targets.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from engine.graphs.distances import distances_from
from engine.graphs.graph import Graph

SHUFFLES, SIGNIFICANT = 199, 0.01
_SOURCES, _PAIRS, _STEEP = 64, 4000, 0.95


@dataclass(frozen=True)
class Condition:
    name: str
    meaning: str
    value: float
    shuffled: float
    """The median over shuffles."""
    p: float
    """The chance that a shuffle follows the graph as well."""

    @property
    def holds(self) -> bool:
        return self.p <= SIGNIFICANT


def alignment(graph: Graph, targets: np.ndarray, known: NDArray[np.bool_]) -> list[Condition]:
    """Among the `known` nodes. A condition with no pairs to be tested on is left out."""
    random, values = np.random.default_rng(0), targets[known].astype(np.float64)
    ranks = stats.rankdata(values) / (len(values) + 1)
    scales = np.stack([values, ranks, stats.norm.ppf(ranks)])
    (pairs, apart), (edges, lengths) = _pairs(graph, known, random), _edges(graph, known, random)
    involved, places = np.unique(np.hstack([pairs, edges]), return_inverse=True)
    pairs, edges = np.split(places.reshape(2, -1), [len(apart)], axis=1)
    # The first row is the truth, and the others are shuffles.
    shuffles = (random.choice(len(values), len(involved), replace=False) for _ in range(SHUFFLES))
    dealt = scales[:, np.stack([involved, *shuffles])]

    conditions = []
    if len(np.unique(apart)) > 1:
        correlations = np.stack([_rank_correlation(_gaps(y, pairs), apart) for y in dealt])
        meaning = "Rank correlation of the gap between two targets with their nodes' distance."
        conditions.append(_tested("Global", meaning, correlations[0]))
        meaning = "The same, at the best of the targets, their ranks and their normal scores."
        conditions.append(_tested("Monotone", meaning, correlations.max(axis=0)))
    if len(lengths):
        steep = np.quantile(_gaps(dealt[0], edges) / lengths, _STEEP, axis=-1)
        meaning = (
            f"The change of the target that {_STEEP:.0%} of edges stay within; less is closer."
        )
        conditions.append(_tested("Local", meaning, steep, sign=-1))
    return conditions


def _pairs(
    graph: Graph, known: NDArray[np.bool_], random: np.random.Generator
) -> tuple[NDArray[np.intp], np.ndarray]:
    """`(2, pairs)` places among the known nodes, and their distances."""
    nodes = np.flatnonzero(known)
    sources = random.permutation(len(nodes))[:_SOURCES]
    table = distances_from(graph, nodes[sources])[:, nodes]
    rows, columns = np.divmod(_some(np.flatnonzero(table), random), len(nodes))
    return np.stack([sources[rows], columns]), table[rows, columns]


def _edges(
    graph: Graph, known: NDArray[np.bool_], random: np.random.Generator
) -> tuple[NDArray[np.intp], np.ndarray]:
    chosen = _some(np.flatnonzero(known[graph.edges].all(axis=1)), random)
    lengths = np.ones(len(chosen)) if graph.lengths is None else graph.lengths[chosen]
    return (np.cumsum(known) - 1)[graph.edges[chosen].T], lengths


def _some(places: NDArray[np.intp], random: np.random.Generator) -> NDArray[np.intp]:
    return random.choice(places, min(_PAIRS, len(places)), replace=False)


def _gaps(values: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    return np.abs(values[:, pairs[0]] - values[:, pairs[1]])


def _rank_correlation(rows: np.ndarray, other: np.ndarray) -> np.ndarray:
    x, y = (stats.rankdata(v, axis=-1) - (len(other) + 1) / 2 for v in (rows, other))
    return x @ y / np.maximum(np.linalg.norm(x, axis=-1) * np.linalg.norm(y), 1e-12)


def _tested(name: str, meaning: str, statistic: np.ndarray, sign: int = 1) -> Condition:
    p = np.mean(sign * statistic >= sign * statistic[0])
    return Condition(name, meaning, float(statistic[0]), float(np.median(statistic[1:])), float(p))
