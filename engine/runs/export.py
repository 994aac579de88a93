"""What a run has learned, for use elsewhere."""

from dataclasses import replace

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors import numpy as safetensors

from engine.errors import InputError
from engine.geometry.space import Space
from engine.graphs.graph import Graph
from engine.results import RunResult
from engine.runs.export_tables import Table, json_bytes
from engine.runs.store import Store, run_id
from engine.tasks import TASKS
from engine.training.network import Network

_NODE_COLUMNS = ("node", "source", "target")


def ball_coordinates(result: RunResult) -> NDArray[np.float64]:
    """`(nodes, dim)` in the Poincaré ball of radius 1/√c; at c = 0, Euclidean coordinates."""
    space = Space(result.curvature)
    return space.to_ball(space.clip(torch.tensor(result.points).T)).T.numpy()


def coordinates_table(graph: Graph, result: RunResult) -> Table:
    """`node`, then `x1` to `xD` as `ball_coordinates` has them."""
    axes = {f"x{axis}": values for axis, values in enumerate(ball_coordinates(result).T, 1)}
    return {"node": list(graph.names), **axes}


def history_table(graph: Graph, result: RunResult) -> Table:
    watched, (train, val) = TASKS[result.spec.task].watched_on(graph), result.history.T
    return {"epoch": np.arange(len(train)), f"train_{watched}": train, f"val_{watched}": val}


def graph_of(result: RunResult, graph: Graph | None = None) -> Graph:
    """The graph that a run was trained on: the one given, or else the store's."""
    if graph is None:
        return replace(Store.default().load_graph(result.graph_digest), name=result.graph_name)
    if graph.digest != result.graph_digest:
        raise InputError(f"The run {result.run_id} was not trained on {graph.name}.")
    return graph


def is_current(graph: Graph, result: RunResult) -> bool:
    """Whether this engine would train the run as it was trained, on the same split."""
    return run_id(graph, result.spec) == result.run_id


def restored_network(graph: Graph, result: RunResult) -> Network:
    """A stack of this one run on the CPU, with the weights of its kept epoch."""
    if not is_current(graph, result):
        raise InputError(
            f"The run {result.run_id} comes from another version of the engine or another graph, "
            "so its split cannot be rebuilt. Train it again for its predictions."
        )
    network = Network(graph, [result.spec], torch.device("cpu")).eval()
    for name, values in network.state_dict().items():
        if values.dim():
            values[0] = torch.tensor(result.weights[name])
    return network


def predictions_table(graph: Graph, result: RunResult) -> Table:
    """`part`, `true` and `predicted` for each node or held-out pair, at the kept epoch."""
    network = restored_network(graph, result)
    with torch.no_grad():
        points = torch.tensor(result.points.T).contiguous().unsqueeze(0)
        columns = network.task.predictions(points, network.curvature(), 0)
    names = np.array(graph.names, dtype=object)
    return {
        key: names[column] if key in _NODE_COLUMNS else column for key, column in columns.items()
    }


def weights_file(result: RunResult) -> bytes:
    """In the safetensors format, with the spec as JSON in its metadata."""
    about = {"run_id": result.run_id, "spec": json_bytes(result.spec).decode().strip()}
    weights = {name: np.asarray(values, order="C") for name, values in result.weights.items()}
    return safetensors.save(weights, about)
