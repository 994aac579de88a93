"""Ended runs on disk: one folder each, of JSON and safetensors."""

import hashlib
import json
import logging
import os
import re
import uuid
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import TypeAdapter
from pydantic_core import from_json, to_json
from safetensors import SafetensorError
from safetensors import numpy as safetensors

from engine.errors import InputError
from engine.folders import cache_folder
from engine.graphs.folds import Fold
from engine.graphs.graph import Graph
from engine.results import Evaluation, RunResult, Snapshot
from engine.spec import RunSpec

FORMAT = 1
NUMERICS_REVISION = 2
"""Raise it with any change that alters what a spec trains to, so that old runs are not served."""

_FRAME_ARRAYS, _RUN_ARRAYS = ("picture", "node_errors", "masses"), ("history", "points", "branches")
_GRAPH_TEXTS = ("name", "names", "labels", "root", "remarks", "arguments")
_GRAPH_ARRAYS = ("edges", "features", "arcs", "signs", "lengths", "targets", "split")
_FIT: TypeAdapter[Evaluation] = TypeAdapter(Evaluation)
_log = logging.getLogger(__name__)


def run_id(graph: Graph, spec: RunSpec) -> str:
    """A hash of the resolved spec, the graph's content and the engine's numerics."""
    identity = json.dumps([spec.model_dump(), graph.digest, NUMERICS_REVISION], sort_keys=True)
    return hashlib.sha256(identity.encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Store:
    """`run.json` is replaced last and in one step, so a run is there whole or not at all."""

    folder: Path

    @classmethod
    def default(cls) -> "Store":
        return cls(cache_folder())

    def finished(self, run_id: str) -> RunResult | None:
        """The stored run, unless there is none, it was stopped early, or it cannot be read."""
        if not self._record(run_id).is_file():
            return None
        try:
            result = self.load(run_id)
        except InputError as error:
            _log.warning("%s It will be trained again.", error)
            return None
        return None if result.status == "stopped" else result

    def load(self, run_id: str) -> RunResult:
        path = self._record(run_id)
        try:
            record = from_json(path.read_bytes())
            if record["format"] > FORMAT:
                raise ValueError("a newer Hyperlens wrote it")
            return _from_stored(
                record["run"], safetensors.load_file(path.parent / record["arrays"])
            )
        except (OSError, ValueError, KeyError, TypeError, SafetensorError) as error:
            raise InputError(f"The run in {path.parent} cannot be read ({error}).") from error

    def save(self, graph: Graph, result: RunResult) -> None:
        """Keep the run. One that was stopped never replaces one that finished."""
        if result.status == "stopped" and self.finished(result.run_id):
            return
        self.save_graph(graph)
        path, (run, arrays) = self._record(result.run_id), _to_stored(result)
        # Named afresh, so that the run being replaced stays whole until its record changes.
        name = f"{uuid.uuid4().hex[:12]}.safetensors"
        replaced = _arrays_named_by(path)
        _write(path.with_name(name), safetensors.save(arrays))
        _write(path, to_json({"format": FORMAT, "arrays": name, "run": run}))
        if replaced:
            replaced.unlink(missing_ok=True)

    def save_graph(self, graph: Graph) -> None:
        """Once for each content, under the first name that it came with."""
        if (path := self._graph_file(graph.digest)).is_file():
            return
        about = {"format": FORMAT} | {name: getattr(graph, name) for name in _GRAPH_TEXTS}
        arrays: dict[str, Any] = {name: getattr(graph, name) for name in _GRAPH_ARRAYS}
        arrays["about"] = np.frombuffer(to_json(about), dtype=np.uint8)
        for number, fold in enumerate(graph.folds):
            arrays |= {f"folds.{number}.{part}": pairs for part, pairs in vars(fold).items()}
        _write(path, safetensors.save({k: v for k, v in arrays.items() if v is not None}))

    def load_graph(self, digest: str) -> Graph:
        if not re.fullmatch(r"[0-9a-f]{24}", digest) or not self._graph_file(digest).is_file():
            raise InputError(f"The store has no graph {digest!r:.60}.")
        try:
            arrays = safetensors.load_file(self._graph_file(digest))
            about = from_json(arrays["about"].tobytes())
            parts: dict[str, Any] = {name: arrays.get(name) for name in _GRAPH_ARRAYS}
            parts |= {n: tuple(v) if isinstance(v := about[n], list) else v for n in _GRAPH_TEXTS}
            folds: dict[int, dict[str, np.ndarray]] = {}
            for _, number, part in (key.split(".") for key in arrays if "." in key):
                folds.setdefault(int(number), {})[part] = arrays[f"folds.{number}.{part}"]
            parts["folds"] = tuple(Fold(**folds[number]) for number in sorted(folds))
            return Graph(**parts)
        except (OSError, ValueError, KeyError, TypeError, SafetensorError) as error:
            raise InputError(f"The stored graph {digest} cannot be read ({error}).") from error

    def _record(self, run_id: str) -> Path:
        return self.folder / "runs" / run_id / "run.json"

    def _graph_file(self, digest: str) -> Path:
        return self.folder / "graphs" / f"{digest}.safetensors"


def _to_stored(result: RunResult) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    def without(item: Any, *names: str) -> dict[str, Any]:
        return {f.name: getattr(item, f.name) for f in fields(item) if f.name not in names}

    run = without(result, *_RUN_ARRAYS, "weights", "cached")
    run["frames"] = [without(frame, *_FRAME_ARRAYS) for frame in result.frames]
    arrays = {name: getattr(result, name) for name in _RUN_ARRAYS}
    arrays |= {name: np.stack([getattr(f, name) for f in result.frames]) for name in _FRAME_ARRAYS}
    arrays |= {f"weights.{name}": values for name, values in result.weights.items()}
    return run, {name: np.ascontiguousarray(values) for name, values in arrays.items()}


def _from_stored(run: dict[str, Any], arrays: dict[str, np.ndarray]) -> RunResult:
    def snapshot(index: int, frame: dict[str, Any]) -> Snapshot:
        pictured = {name: arrays[name][index] for name in _FRAME_ARRAYS}
        parts: dict[str, Any] = frame | pictured | {"fit": _FIT.validate_python(frame["fit"])}
        parts["head"] = frame["head"] and tuple(frame["head"])
        return Snapshot(**parts)

    rebuilt: dict[str, Any] = {
        "spec": RunSpec(**run["spec"]),
        "frames": tuple(snapshot(*numbered) for numbered in enumerate(run["frames"])),
        "weights": {k.removeprefix("weights."): v for k, v in arrays.items() if "." in k},
    }
    rebuilt |= {name: arrays[name] for name in _RUN_ARRAYS}
    return RunResult(**run | rebuilt, cached=True)


def _arrays_named_by(record: Path) -> Path | None:
    try:
        return record.with_name(from_json(record.read_bytes())["arrays"])
    except (OSError, ValueError, KeyError, TypeError):
        return None


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
