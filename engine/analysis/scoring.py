"""An embedding from anywhere, scored against a graph as a run's own is."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray
from torch import Tensor

from engine.analysis.embedding import ALL_PAIRS_UP_TO, faithfulness
from engine.analysis.graph_stress import EXACT_STRESS_UP_TO, GraphStress
from engine.errors import InputError
from engine.geometry import MAX_CURVATURE, MIN_CURVATURE
from engine.geometry.functions import asinh, haversine, norm
from engine.geometry.projection import Camera
from engine.geometry.space import RADIUS_LIMIT, Space
from engine.graphs.embedding_file import Vectors, read_vectors
from engine.graphs.graph import Graph
from engine.graphs.loading import as_graph
from engine.graphs.readers.user_file import read_bytes

_OFF_THE_HYPERBOLOID = 1e-3
"""Relative. Files are often written with few digits."""
_LARGEST = 1e30


@dataclass(frozen=True)
class ScoredEmbedding:
    name: str
    graph: Graph
    curvature: float
    geometry: str
    """How its coordinates were read: `ball`, `lorentz` or `flat`."""
    points: NDArray[np.float64]
    """`(nodes, dim)` normal coordinates."""
    scores: dict[str, float | None]
    picture: NDArray[np.float64]
    projection_error: float | None
    notes: tuple[str, ...]

    @property
    def dim(self) -> int:
        return self.points.shape[1]

    @property
    def description(self) -> str:
        space = {"ball": "the Poincaré ball", "lorentz": "the hyperboloid", "flat": "flat space"}
        curved = f" at c = {self.curvature:g}" * bool(self.curvature)
        points = f"{self.graph.nodes:,} points of dim {self.dim}"
        return f"{self.name}: {points} in {space[self.geometry]}{curved}"

    def summary(self) -> dict[str, Any]:
        about = {name: getattr(self, name) for name in ("geometry", "curvature", "dim", "notes")}
        return {"graph": self.graph.name, "nodes": self.graph.nodes} | about | self.scores


def score(
    graph: Graph | str | os.PathLike[str],
    embedding: str | os.PathLike[str] | Vectors | Mapping[Any, ArrayLike] | ArrayLike,
    curvature: float,
) -> ScoredEmbedding:
    """Stress, distortion and reconstruction of a file, vectors by name, or a row for each node.

    At c > 0 the points lie in the ball of radius 1/√c, or on the hyperboloid ⟨x, x⟩ = −1/c with
    time first or last. No point can do both, so the coordinates say which.
    """
    if not (curvature == 0 or MIN_CURVATURE <= curvature <= MAX_CURVATURE):
        raise InputError(f"curvature must be 0, or from 1e-8 to 100, not {curvature}.")
    graph = as_graph(graph)
    vectors = _as_vectors(embedding, graph).for_nodes(graph)
    for row in np.flatnonzero(~(np.abs(vectors.values) < _LARGEST).all(axis=1))[:1]:
        raise InputError(
            f"The node {graph.names[row]!r:.60} has a coordinate that is missing, infinite or "
            f"past {_LARGEST:g} in {vectors.source}."
        )
    geometry, points = _normal_coordinates(vectors, graph, curvature)
    space = Space(curvature)
    beyond = space.flat or space.scale * norm(points).max() > RADIUS_LIMIT * (1 + 1e-6)
    measured = _UnboundedSpace(curvature) if beyond else space
    scores = GraphStress(graph, graph.features).scores(measured, points)
    scores |= faithfulness(graph, measured, points)
    # About the graph's centre, unless that lies to one side of the points.
    central, mean = (Camera(at, graph.nodes).picture(space, points) for at in (graph.centre, None))
    picture, error = central if norm(central[0]).mean() < 1.2 * norm(mean[0]).mean() else mean
    notes = (*vectors.notes, *_on_estimates(graph))
    return ScoredEmbedding(
        vectors.source, graph, curvature, geometry, points.T.numpy(), scores, picture.T.numpy(),
        error, notes,
    )  # fmt: skip


class _UnboundedSpace(Space):
    """Distances from differences: slower than from one product, but true at any radius."""

    def cross_distances(self, x: Tensor, y: Tensor) -> Tensor:
        if self.flat:
            return _apart(x, y)
        radii = torch.stack(torch.broadcast_tensors(norm(x).T, norm(y))) * self.scale
        chords = _apart(x / norm(x), y / norm(y))
        return 2 * asinh(haversine(radii, radii.sinh(), chords.square()).sqrt()) / self.scale


def _apart(x: Tensor, y: Tensor) -> Tensor:
    return torch.cdist(x.T, y.T, compute_mode="donot_use_mm_for_euclid_dist")


def _as_vectors(embedding: Any, graph: Graph) -> Vectors:
    if isinstance(embedding, Vectors):
        return embedding
    if isinstance(embedding, str | os.PathLike):
        return read_vectors(read_bytes(Path(embedding)), Path(embedding).name, graph)
    by_name = isinstance(embedding, Mapping)
    names = list(map(str, embedding)) if by_name else graph.names
    rows = list(embedding.values()) if by_name else embedding
    try:
        values = np.asarray(rows.detach().cpu() if isinstance(rows, Tensor) else rows, np.float64)
    except (ValueError, TypeError) as error:
        raise InputError(f"An embedding is rows of numbers, all as long: {error}") from error
    if values.ndim != 2 or len(values) != len(names):
        raise InputError(f"An embedding needs a row for each node, not the shape {values.shape}.")
    return Vectors("The embedding", values, names)


def _normal_coordinates(vectors: Vectors, graph: Graph, curvature: float) -> tuple[str, Tensor]:
    given, space = torch.tensor(vectors.values.T).contiguous(), Space(curvature)
    if not len(given):
        raise InputError(f"{vectors.source} has no coordinates.")
    if space.flat:
        return "flat", given
    unit = given * space.scale
    if ((radii := norm(unit)) < 1).all():
        return "ball", given * (2 * radii.atanh() / radii)
    hint = ""
    for time, rest in ((unit[:1], unit[1:]), (unit[-1:], unit[:-1])):
        if len(rest) and (time > norm(rest) * (1 - _OFF_THE_HYPERBOLOID)).all():
            if ((norm(rest).square() + 1).sqrt() / time - 1).abs().max() < _OFF_THE_HYPERBOLOID:
                return "lorentz", space.lower(rest)
            if (squares := (time.square() - norm(rest).square()))[0, time.argmin()] > 0:
                implied = curvature / float(squares[0, time.argmin()])
                hint = f" If they are Lorentz coordinates, c is about {implied:.3g}."
    raise InputError(
        f"At c = {curvature:g} the points of {vectors.source} lie neither on the hyperboloid nor "
        f"inside the ball of radius {curvature**-0.5:.6g}: {int((radii >= 1).sum()):,} are on or "
        f"past its rim, and {graph.names[radii.argmax()]!r:.60} has the length "
        f"{float(radii.max() / space.scale):.6g}.{hint} For flat coordinates, give c = 0."
    )


def _on_estimates(graph: Graph) -> list[str]:
    if graph.nodes <= EXACT_STRESS_UP_TO:
        return []
    which = "the scores are estimates" if graph.nodes > ALL_PAIRS_UP_TO else "stress is an estimate"
    return [f"On a graph of this size, {which} from a sample of pairs."]
