"""Whose graphs and runs are whose, when one store serves a class."""

import hashlib
import ipaddress
import shutil
import threading
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from pydantic import TypeAdapter, ValidationError

from engine.errors import InputError
from engine.graphs.graph import Graph
from engine.results import RunResult
from engine.runs.store import Store

_claiming = threading.Lock()
"""So that of two viewers who store the same thing at once, only one is its maker."""


def is_private(address: str | None, host_names: Sequence[str]) -> bool:
    """Whether a server that listens there, and answers to those names, serves one machine only.

    No address means every interface, and no names mean any name.
    """
    return bool(address and host_names) and all(map(_is_loopback, [str(address), *host_names]))


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host == "localhost"


class Label(NamedTuple):
    """What a graph tells of the file that it came from. The store keeps only the first it gets."""

    name: str
    remarks: tuple[str, ...] = ()
    arguments: tuple[str, ...] = ()

    @classmethod
    def of(cls, graph: Graph) -> "Label":
        return cls(graph.name, graph.remarks, graph.arguments)


_LABELS = TypeAdapter(Label)


@dataclass(frozen=True)
class Rights:
    """What one viewer may see and delete.

    The record is an empty file for each viewer of each item, under `owners/` in the store; an
    upload has its `Label` beside it. An item with no record, such as one from the command line, is
    nobody's to delete.
    """

    store: Store
    secret: str | None = None
    """A class member's cookie. None is the one owner of a private server, who may do anything."""

    @property
    def in_class(self) -> bool:
        return self.secret is not None

    def keep_upload(self, graph: Graph) -> None:
        """Store the graph, as this viewer's. Raises OSError if the store cannot be written."""
        with _claiming:
            made = self.in_class and all(
                g.digest != graph.digest for g in self.store.graphs().items
            )
            if made:
                self.forget_graph(graph.digest)  # It may have been deleted on the command line.
            self.store.save_graph(graph)
            self._record("graphs", graph.digest, made=made)
            if self.in_class:
                self._label_file(graph.digest).write_bytes(_LABELS.dump_json(Label.of(graph)))

    def label_of(self, digest: str) -> Label:
        """A class member's upload as they gave it, whoever else has uploaded the same content."""
        try:
            return _LABELS.validate_json(self._label_file(digest).read_bytes())
        except (OSError, ValidationError):
            return Label("upload")

    def record_run(self, run_id: str, *, made: bool = True) -> None:
        """Without `made`, the viewer asked for a run that was stored, and may only see it."""
        with suppress(OSError):  # Then the run was not stored either, and its job says so.
            self._record("runs", run_id, made=made)

    def own_store(self) -> Store:
        """The store as this viewer's jobs use it: what they train is theirs, and spares others'."""
        return ClassStore(self.store.folder, makers={self}) if self.in_class else self.store

    def join(self, store: Store, digest: str, replayed: Iterable[str]) -> None:
        """Watch a job, and so share in what it trains. Of an upload, its replays are listed too."""
        if isinstance(store, ClassStore):
            store.makers.add(self)
            for run_id in replayed if self.may_see_graph(digest) else ():
                self.record_run(run_id, made=False)

    def leave(self, store: Store) -> None:
        if isinstance(store, ClassStore):
            store.makers.discard(self)

    def may_see_graph(self, digest: str) -> bool:
        return self._knows("graphs", digest)

    def may_see_run(self, run_id: str, digest: str) -> bool:
        """Of an upload. Everyone sees the runs on the catalogue's graphs."""
        return self._knows("graphs", digest) and self._knows("runs", run_id)

    def may_delete_graph(self, digest: str) -> bool:
        """Only if nobody else has uploaded the same content."""
        return self._made_alone("graphs", digest, among=("made", "saw"))

    def may_delete_run(self, run_id: str) -> bool:
        """Or replace it. A run that several viewers trained together is kept for them all."""
        return self._made_alone("runs", run_id, among=("made",))

    def forget_graph(self, digest: str) -> None:
        """After deleting it, so that whoever stores it next is its owner."""
        shutil.rmtree(self._folder("graphs", digest), ignore_errors=True)

    def forget_run(self, run_id: str) -> None:
        """After deleting it, so that whoever trains it next is its owner."""
        shutil.rmtree(self._folder("runs", run_id), ignore_errors=True)

    @property
    def _name(self) -> str:
        """A hash, so that a copy of the store holds nobody's cookie."""
        return hashlib.sha256(str(self.secret).encode()).hexdigest()[:32]

    def _folder(self, kind: str, item: str) -> Path:
        # An item's name may come from a URL.
        plain = item.isascii() and item.isalnum() and len(item) <= 64
        return self.store.folder / "owners" / kind / (item if plain else "-")

    def _label_file(self, digest: str) -> Path:
        return self._folder("graphs", digest) / f"{self._name}.json"

    def _made_alone(self, kind: str, item: str, *, among: Sequence[str]) -> bool:
        """Whether this viewer made it, and nobody else has a mark of one of those roles."""
        folder = self._folder(kind, item)
        marks = (path.name for role in among for path in folder.glob(f"*.{role}"))
        return not self.in_class or set(marks) == {f"{self._name}.made"}

    def _knows(self, kind: str, item: str) -> bool:
        marks = (self._folder(kind, item) / f"{self._name}.{role}" for role in ("made", "saw"))
        return not self.in_class or any(mark.exists() for mark in marks)

    def _record(self, kind: str, item: str, *, made: bool) -> None:
        if self.in_class and (made or not self._knows(kind, item)):
            self._folder(kind, item).mkdir(parents=True, exist_ok=True)
            (self._folder(kind, item) / f"{self._name}.{'made' if made else 'saw'}").touch()


@dataclass(frozen=True)
class ClassStore(Store):
    """Saves runs for `makers`. Another's run stays, unless it was stopped and this one is whole."""

    makers: set[Rights] = field(default_factory=set, compare=False, kw_only=True)

    def save(self, graph: Graph, result: RunResult) -> None:
        makers, run_id = list(self.makers), result.run_id
        with _claiming:
            try:
                stored = self.record(run_id).status
            except InputError:
                stored = None
                Rights(self).forget_run(run_id)  # It may have been deleted on the command line.
            made = stored is None or (stored == "stopped" and result.status != "stopped")
            if made or any(rights.may_delete_run(run_id) for rights in makers):
                super().save(graph, result)
            for rights in makers:
                rights.record_run(run_id, made=made)
