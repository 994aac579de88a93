"""A run's embedding, for use elsewhere."""

import csv
import re
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from engine.geometry.space import Space
from engine.graphs.graph import Graph
from engine.results import RunResult

_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def ball_coordinates(result: RunResult) -> NDArray[np.float64]:
    """`(nodes, dim)` in the Poincaré ball of radius 1/√c; at c = 0, Euclidean coordinates."""
    space = Space(result.curvature)
    return space.to_ball(space.clip(torch.tensor(result.points).T)).T.numpy()


def write_embedding(graph: Graph, result: RunResult, path: Path) -> None:
    """A CSV file with the columns `node,x1,...,xD`, at full precision."""
    coordinates = ball_coordinates(result)
    with path.open("w", newline="", encoding="utf-8") as file:
        table = csv.writer(file)
        table.writerow(["node", *(f"x{axis + 1}" for axis in range(coordinates.shape[1]))])
        for name, point in zip(graph.names, coordinates.tolist(), strict=True):
            table.writerow([_as_text(name), *point])


def _as_text(name: str) -> str:
    """An apostrophe keeps a spreadsheet from running a name as a formula."""
    return f"'{name}" if _FORMULA.match(name) and not re.fullmatch(r"-\d+(\.\d+)?", name) else name
