"""The store's files: written whole or not at all, by one writer at a time, and checked when read.

Readers take no lock. One that finds damage looks again under the lock, since it may only have met
a run that was being replaced or deleted.
"""

import errno
import os
import re
import shutil
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Self, TypeVar

from filelock import FileLock, Timeout
from safetensors import SafetensorError

from engine.errors import InputError
from engine.folders import cache_folder

FORMAT = 1
RECORD = "run.json"
_LOCK_SECONDS = 120
_DAMAGE = (FileNotFoundError, NotADirectoryError, ValueError, KeyError, TypeError, SafetensorError)

Read = TypeVar("Read")


class MissingError(InputError):
    """The store has no such run or graph."""


class DamagedError(InputError):
    """Its files are not what was written."""


class OtherVersionError(InputError):
    """Its files are whole, but not for this Hyperlens to read or to change."""


def check_format(number: int, path: Path) -> None:
    if number > FORMAT:
        raise OtherVersionError(f"A newer Hyperlens wrote {path}. Upgrade to open it.")


@dataclass(frozen=True)
class StoreFiles:
    folder: Path

    @classmethod
    def default(cls) -> Self:
        return cls(cache_folder())

    def _run_folder(self, run_id: str) -> Path:
        if not re.fullmatch(r"[0-9a-f]{16}", run_id):
            raise MissingError(f"The store has no run {run_id!r:.60}.")
        return self.folder / "runs" / run_id

    def _graph_file(self, digest: str) -> Path:
        if not re.fullmatch(r"[0-9a-f]{24}", digest):
            raise MissingError(f"The store has no graph {digest!r:.60}.")
        return self.folder / "graphs" / f"{digest}.safetensors"

    def _read(self, path: Path, read: Callable[[Path], Read]) -> Read:
        """A run's folder or a graph's file. One that is damaged is moved to `damaged/`."""
        try:
            return _attempt(path, read)
        except DamagedError as error:
            damage = error
        aside = self.folder / "damaged" / f"{time.strftime('%F')}-{uuid.uuid4().hex[:6]}"
        try:
            with self._lock():
                try:
                    return _attempt(path, read)
                except DamagedError:
                    aside.mkdir(parents=True)
                    outcome = f"It has been set aside as {path.rename(aside / path.name)}."
        except OSError as error:
            outcome = f"It could not be set aside ({error.strerror})."
        raise DamagedError(f"{damage} {outcome}") from damage

    @contextmanager
    def _lock(self) -> Iterator[None]:
        """Across threads and processes. The system lets go of it when its holder dies."""
        self.folder.mkdir(parents=True, exist_ok=True)
        try:
            with FileLock(self.folder / ".lock", is_singleton=True).acquire(
                _LOCK_SECONDS, poll_interval=0.005
            ):
                yield
        except Timeout:
            raise OSError(errno.EBUSY, "another process keeps the store locked") from None

    @contextmanager
    def _draft(self) -> Iterator[Path]:
        """The lock, and an empty folder from which files are moved into place once whole."""
        draft = self.folder / ".draft"
        with self._lock():
            shutil.rmtree(draft, ignore_errors=True)  # What a killed writer left.
            draft.mkdir()
            try:
                yield draft
            finally:
                shutil.rmtree(draft, ignore_errors=True)

    def _write_run(self, run_id: str, record: bytes, arrays_name: str, arrays: bytes) -> None:
        """The record names its arrays and moves in last, so an old run stays whole until then."""
        folder = self._run_folder(run_id)
        with self._draft() as draft:
            written = [_write(draft / arrays_name, arrays), _write(draft / RECORD, record)]
            if not folder.exists():
                folder.parent.mkdir(exist_ok=True)
                draft.rename(folder)
                return
            for path in written:
                path.replace(folder / path.name)
            for path in folder.glob("????????.safetensors"):
                if path.name != arrays_name:
                    path.unlink()

    def _write_graph(self, digest: str, content: bytes) -> None:
        path = self._graph_file(digest)
        with self._draft() as draft:
            path.parent.mkdir(exist_ok=True)
            if not path.exists():
                _write(draft / path.name, content).rename(path)


def _attempt(path: Path, read: Callable[[Path], Read]) -> Read:
    kind = path.parent.name.removesuffix("s")
    try:
        return read(path)
    except OtherVersionError:
        raise
    except _DAMAGE as error:
        if not path.exists():
            raise MissingError(f"The store has no {kind} {path.stem!r}.") from None
        cause = " ".join(str(error).split())
        raise DamagedError(f"The {kind} in {path} is damaged ({cause:.120}).") from error
    except OSError as error:
        raise InputError(f"The {kind} in {path} cannot be read ({error.strerror}).") from error


def _write(path: Path, content: bytes) -> Path:
    with path.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    return path
