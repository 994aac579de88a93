"""Ended runs on disk: one folder each, of JSON and safetensors."""

import errno
import hashlib
import json
import logging
import zlib
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from engine.errors import InputError
from engine.graphs.graph import Graph
from engine.results import RunResult
from engine.runs.store_files import FORMAT, DamagedError, MissingError, OtherVersionError
from engine.runs.store_format import pack_graph, pack_run, read_graph, unpack_run
from engine.runs.store_index import StoredRun, StoreIndex, read_record
from engine.spec import RunSpec

NUMERICS_REVISION = 2
"""Raise it with any change that alters what a spec trains to, so that old runs are not served."""

_log = logging.getLogger(__name__)


def run_id(graph: Graph, spec: RunSpec) -> str:
    """A hash of the resolved spec, the graph's content and the engine's numerics.

    Defaults are left out, so that a new setting does not disown the stored runs.
    """
    settings = spec.model_dump(exclude_defaults=True)
    identity = json.dumps([settings, graph.digest, NUMERICS_REVISION], sort_keys=True)
    return hashlib.sha256(identity.encode()).hexdigest()[:16]


class Store(StoreIndex):
    """Reading raises `InputError`, and writing `OSError`. Processes may share one."""

    def finished(self, run_id: str) -> RunResult | None:
        """The stored run, unless there is none, it was stopped early, or it cannot be read."""
        try:
            result = self.load(run_id)
        except MissingError:
            return None
        except InputError as error:
            _log.warning("%s It will be trained again.", error)
            return None
        return None if result.status == "stopped" else result

    def load(self, run_id: str) -> RunResult:
        return self._read(self._run_folder(run_id), _read_run)

    def load_graph(self, digest: str) -> Graph:
        return self._read(self._graph_file(digest), read_graph)

    def graph_of(self, run_id: str) -> Graph:
        """A run's graph, under the name that it had for that run."""
        run = self.record(run_id)
        try:
            graph = self.load_graph(run.graph_digest)
        except (MissingError, DamagedError) as error:
            raise InputError(
                f"{error} The run {run_id} needs it: train any new run on {run.graph} to store it."
            ) from error
        return replace(graph, name=run.graph, arguments=run.graph_arguments)

    def save(self, graph: Graph, result: RunResult) -> None:
        """Keep the run. One that was stopped never replaces one that finished."""
        arrays = pack_run(result)
        record = StoredRun(
            format=FORMAT,
            arrays=_named_by_content(arrays),
            size=len(arrays),
            saved=datetime.now(UTC),
            numerics=NUMERICS_REVISION,
            graph_digest=graph.digest,
            graph_arguments=graph.arguments,
            **replace(result, cached=True).summary(),
        )
        with self._lock():
            if self._may_be_replaced_by(result):
                self.save_graph(graph)
                written = record.model_dump_json().encode()
                self._write_run(result.run_id, written, record.arrays, arrays)

    def save_graph(self, graph: Graph) -> None:
        """Once for each content, under the first name that it came with."""
        if not self._graph_file(graph.digest).exists():
            self._write_graph(graph.digest, pack_graph(graph))

    def _may_be_replaced_by(self, result: RunResult) -> bool:
        try:
            return self.load(result.run_id).status == "stopped" or result.status != "stopped"
        except MissingError:
            return True
        except InputError as error:
            if self._run_folder(result.run_id).exists():  # It is not ours to overwrite.
                raise OSError(errno.EEXIST, str(error).removesuffix(".")) from error
            _log.warning("%s", error)
            return True


def _read_run(folder: Path) -> RunResult:
    name = read_record(folder).arrays
    if _named_by_content(arrays := (folder / name).read_bytes()) != name:
        raise ValueError(f"{name} has changed")
    try:
        return unpack_run(arrays)
    except (ValueError, KeyError, TypeError) as error:
        raise OtherVersionError(f"Another Hyperlens wrote {folder} ({error!s:.120}).") from error


def _named_by_content(arrays: bytes) -> str:
    return f"{zlib.crc32(arrays):08x}.safetensors"
