"""What the store holds, and deleting from it. It reads no arrays, and does not import torch."""

import shutil
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, Generic, Literal, TypeVar

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, field_validator
from pydantic_core import from_json, to_json
from safetensors import safe_open

from engine.errors import InputError
from engine.runs.store_files import RECORD, MissingError, StoreFiles, check_format
from engine.spec import RunSpec

_REMEMBERED_RECORDS = 20_000
_DEFAULT_SETTINGS = RunSpec().model_dump()
_OF_THE_STORE = {"format", "arrays", "numerics", "graph_digest", "graph_arguments"}

Item = TypeVar("Item")
Place = tuple[float | str, int]
"""The curvature and the seed: all in which the runs of a stack differ."""


class StoredRun(BaseModel):
    """A run's `run.json`: its `RunResult.summary`, and how it was stored."""

    model_config = ConfigDict(frozen=True, extra="allow", ser_json_inf_nan="constants")

    format: int
    arrays: str = Field(pattern=r"^[0-9a-f]{8}\.safetensors$")
    """The file with all else, named by its CRC-32."""
    size: int
    """Of that file, in bytes."""
    saved: AwareDatetime
    numerics: int
    graph_digest: str
    graph_arguments: tuple[str, ...]
    """The graph is stored once, and may have come to other runs under other names."""
    run_id: str
    status: str
    graph: str
    spec: dict[str, Any]
    stack: tuple[Annotated[str, Field(pattern=r"^[0-9a-f]{16}$")], ...]
    val: dict[str, float | None]
    test: dict[str, float | None] = Field(min_length=1)

    @field_validator("spec")
    @classmethod
    def _with_newer_settings(cls, spec: dict[str, Any]) -> dict[str, Any]:
        """A run from before a setting existed was trained at its default."""
        return _DEFAULT_SETTINGS | spec

    @property
    def id(self) -> str:
        return self.run_id

    @property
    def place(self) -> Place:
        return self.spec["curvature"], self.spec["seed"]

    @property
    def headline(self) -> tuple[str, float | None]:
        """The first metric that it has a test score in, and that score."""
        return min(self.test.items(), key=lambda item: item[1] is None)

    def summary(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude=_OF_THE_STORE)

    def compares_with(self, other: "StoredRun") -> bool:
        return (self.graph_digest, self.spec["task"]) == (other.graph_digest, other.spec["task"])

    def matches(self, **wanted: Any) -> bool:
        """By `graph`, `status` or any setting. None asks for nothing."""
        own = self.spec | {"graph": self.graph, "status": self.status}
        return all(value is None or own.get(name) == value for name, value in wanted.items())


@dataclass(frozen=True)
class StoredGraph:
    digest: str
    name: str
    nodes: int
    size: int
    saved: datetime

    @property
    def id(self) -> str:
        return self.digest

    def summary(self) -> dict[str, Any]:
        return vars(self) | {"saved": self.saved.isoformat()}

    def matches(self, graph: str | None) -> bool:
        return graph in (None, self.name)


@dataclass(frozen=True)
class Listing(Generic[Item]):
    items: list[Item]
    """Newest first."""
    problems: list[str]
    """One for each that could not be read."""


class StoreIndex(StoreFiles):
    def runs(self) -> Listing[StoredRun]:
        return self._list(self.folder.glob(f"runs/{'[0-9a-f]' * 16}"), _remembered_record)

    def graphs(self) -> Listing[StoredGraph]:
        return self._list(self.folder.glob(f"graphs/{'[0-9a-f]' * 24}.safetensors"), _graph_header)

    def record(self, run_id: str) -> StoredRun:
        return self._read(self._run_folder(run_id), read_record)

    def place_in_stack(self, run_id: str) -> Place | None:
        """Also of a deleted run, which the command that repeats its stack still needs."""
        with suppress(InputError):
            return self.record(run_id).place
        with suppress(OSError, ValueError):
            curvature, seed = from_json((self.folder / "stacks" / run_id).read_bytes())
            return curvature, seed
        return None

    def find(self, start: str, kind: Literal["runs", "graphs"] = "runs") -> str:
        """The one id that starts so."""
        found = [path.stem for path in self.folder.glob(f"{kind}/*") if path.stem.startswith(start)]
        if not (found and start):
            raise MissingError(f"The store in {self.folder} has no {kind[:-1]} {start!r:.60}.")
        if len(found) > 1:
            raise InputError(f"{len(found):,} {kind} start with {start!r}. Give more of the id.")
        return found[0]

    def disk_use(self) -> dict[str, int]:
        """Bytes by kind."""
        kinds = {"runs": "runs", "graphs": "graphs", "downloads": "data", "set aside": "damaged"}
        return {kind: _size(self.folder / name) for kind, name in kinds.items()}

    def set_aside(self) -> list[Path]:
        """The damaged runs and graphs. Only their owner removes them."""
        return sorted(self.folder.glob("damaged/*/*"))

    def delete_run(self, run_id: str) -> None:
        """Its graph stays, since a page or a link may be using it."""
        folder = self._run_folder(run_id)
        with self._lock():
            run = self.record(run_id)
            shutil.rmtree(gone := self.folder / ".draft", ignore_errors=True)
            shutil.rmtree(folder.rename(gone))  # Moved first, so that it is never half there.
            with suppress(OSError):  # A full disk must not keep a run from being deleted.
                self._note_place(run)

    def delete_graph(self, *digests: str) -> None:
        """All or none: refused while a stored run needs one of them."""
        with self._lock():
            needed = Counter(run.graph_digest for run in self.runs().items)
            for digest in digests:
                name = self._read(self._graph_file(digest), _graph_header).name
                if count := needed[digest]:
                    raise InputError(f"{name} has stored runs ({count:,}). Delete them first.")
            for digest in digests:
                self._graph_file(digest).unlink()

    def _note_place(self, run: StoredRun) -> None:
        """Keep a deleted run's c and seed for as long as a run of its stack is stored."""
        notes = self.folder / "stacks"
        if any(self._run_folder(other).exists() for other in run.stack):
            notes.mkdir(exist_ok=True)
            (notes / run.id).write_bytes(to_json(run.place))
        else:
            for other in run.stack:
                (notes / other).unlink(missing_ok=True)

    def _list(self, paths: Iterable[Path], read: Callable[[Path], Any]) -> Listing[Any]:
        items, problems = [], []
        for path in paths:
            try:
                items.append(self._read(path, read))
            except MissingError:
                continue
            except InputError as error:
                problems.append(str(error))
        return Listing(sorted(items, key=lambda item: item.saved, reverse=True), problems)


def read_record(folder: Path) -> StoredRun:
    written = from_json((folder / RECORD).read_bytes())
    check_format(written["format"], folder)
    record = StoredRun.model_validate(written)
    if record.run_id != folder.name:
        raise ValueError(f"it holds the run {record.run_id}")
    return record


def _remembered_record(folder: Path) -> StoredRun:
    """A page lists the store at every click."""
    stat = (folder / RECORD).stat()
    return _record_as_of(folder, stat.st_ino, stat.st_mtime_ns, stat.st_size)


@lru_cache(maxsize=_REMEMBERED_RECORDS)
def _record_as_of(folder: Path, *_version: int) -> StoredRun:
    return read_record(folder)


def _graph_header(path: Path) -> StoredGraph:
    with safe_open(path, "numpy") as file:
        header, stat = file.metadata(), path.stat()
    check_format(int(header["format"]), path)
    saved = datetime.fromtimestamp(stat.st_mtime).astimezone()
    return StoredGraph(path.stem, header["name"], int(header["nodes"]), stat.st_size, saved)


def _size(folder: Path) -> int:
    total = 0
    for path in folder.rglob("*"):
        with suppress(OSError):  # Another process may be deleting it.
            total += path.stat().st_size * path.is_file()
    return total
