"""Runs and graphs as safetensors files. What is not an array goes in one of them, as JSON."""

from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import TypeAdapter
from pydantic_core import from_json, to_json
from safetensors import numpy as safetensors
from safetensors import safe_open

from engine.graphs.folds import Fold
from engine.graphs.graph import Graph
from engine.results import Evaluation, RunResult, Snapshot
from engine.runs.store_files import FORMAT, check_format
from engine.spec import RunSpec

_FIT: TypeAdapter[Evaluation] = TypeAdapter(Evaluation)

Arrays = dict[str, np.ndarray]


def pack_run(result: RunResult) -> bytes:
    about, arrays = _split(result, without=("frames", "weights", "cached"))
    frames = [_split(frame) for frame in result.frames]
    about["frames"] = [figures for figures, _ in frames]
    arrays |= {f"frames.{k}": np.stack([own[k] for _, own in frames]) for k in frames[0][1]}
    arrays |= {f"weights.{name}": values for name, values in result.weights.items()}
    return _pack(about, arrays)


def unpack_run(content: bytes) -> RunResult:
    arrays = safetensors.load(content)
    about = from_json(arrays.pop("about").tobytes())
    pictured, weights = _take("frames.", arrays), _take("weights.", arrays)

    def snapshot(index: int, frame: dict[str, Any]) -> Snapshot:
        parts = _with_tuples(frame) | {name: values[index] for name, values in pictured.items()}
        parts["fit"] = _FIT.validate_python(frame["fit"])
        return Snapshot(**parts)

    about["frames"] = tuple(snapshot(*numbered) for numbered in enumerate(about["frames"]))
    about["spec"] = RunSpec(**about["spec"])
    return RunResult(**about | arrays, weights=weights, cached=True)


def pack_graph(graph: Graph) -> bytes:
    about, arrays = _split(graph, without=("folds",))
    for number, fold in enumerate(graph.folds):
        arrays |= {f"folds.{number}.{part}": pairs for part, pairs in vars(fold).items()}
    return _pack(about, arrays, format=str(FORMAT), name=graph.name, nodes=str(graph.nodes))


def read_graph(path: Path) -> Graph:
    with safe_open(path, "numpy") as file:
        check_format(int(file.metadata()["format"]), path)
        arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
    about = _with_tuples(from_json(arrays.pop("about").tobytes()))
    folds: list[Fold] = []
    while parts := _take(f"folds.{len(folds)}.", arrays):
        folds.append(Fold(**parts))
    graph = Graph(**about | arrays, folds=tuple(folds))
    if graph.digest != path.stem:
        raise ValueError("its content has changed")
    return graph


def _split(item: Any, without: tuple[str, ...] = ()) -> tuple[dict[str, Any], Arrays]:
    """A dataclass's fields: those for JSON, and the arrays."""
    values = {f.name: getattr(item, f.name) for f in fields(item) if f.name not in without}
    arrays = {name: value for name, value in values.items() if isinstance(value, np.ndarray)}
    return {name: value for name, value in values.items() if name not in arrays}, arrays


def _pack(about: dict[str, Any], arrays: Arrays, **header: str) -> bytes:
    arrays = arrays | {"about": np.frombuffer(to_json(about), dtype=np.uint8)}
    laid_out = {name: np.asarray(values, order="C") for name, values in arrays.items()}
    return safetensors.save(laid_out, header or None)


def _take(prefix: str, arrays: Arrays) -> Arrays:
    return {k.removeprefix(prefix): arrays.pop(k) for k in list(arrays) if k.startswith(prefix)}


def _with_tuples(values: dict[str, Any]) -> dict[str, Any]:
    return {name: tuple(v) if isinstance(v, list) else v for name, v in values.items()}
