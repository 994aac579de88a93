"""Data files that are fetched on first use, and never parsed before their hash is checked."""

import hashlib
import os
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory

from engine.errors import InputError
from engine.folders import cache_folder, data_folder

OnProgress = Callable[[str, float], None]
"""Takes a line that says what is being downloaded, and the share done, from 0 to 1."""

_TIMEOUTS = 4, 20
"""Seconds to connect, and of silence after that."""
_CHUNK_BYTES = 2**15

_failures: dict[Path, tuple[float, str]] = {}
"""When and why each file last failed to download."""


class Unavailable(InputError):
    """A file is not at hand and could not be downloaded."""


@dataclass(frozen=True)
class DataFile:
    folder: str
    url: str
    sha256: str | None
    git_blob: str | None = None
    """Git's id of the content, where the SHA-256 is not known."""

    @property
    def name(self) -> str:
        return self.url.rpartition("/")[2]

    @property
    def source(self) -> str:
        """The published address, unless `HYPERLENS_MIRROR` names another server."""
        mirror = os.environ.get("HYPERLENS_MIRROR")
        return f"{mirror.rstrip('/')}/{self.folder}/{self.name}" if mirror else self.url

    @property
    def kept(self) -> Path:
        return cache_folder() / "data" / self.folder / self.name

    def find(self) -> Path | None:
        """The checked file, from `HYPERLENS_DATA` or else the cache."""
        by_hand = data_folder()
        for place in [by_hand / self.folder / self.name, self.kept] if by_hand else [self.kept]:
            try:
                if self._is_at(place):
                    return place
            except (FileNotFoundError, NotADirectoryError):
                continue
            except OSError as error:
                raise InputError(f"{place} cannot be read: {error.strerror}.") from error
            raise InputError(
                f"{place} is not the published file: its hash differs. "
                f"Remove it, or replace it with {self.source}"
            )
        return None

    def download(self, on_share: Callable[[float], None]) -> str | None:
        """Put the checked file at `kept`, or give the reason why not."""
        import pooch

        meter = _Meter(on_share)
        get = pooch.HTTPDownloader(meter, _CHUNK_BYTES, timeout=_TIMEOUTS)
        on_share(0)
        try:
            self.kept.parent.mkdir(parents=True, exist_ok=True)
            with TemporaryDirectory(dir=self.kept.parent) as scratch:
                draft = Path(scratch, self.name)
                get(self.source, draft, None)
                if not self._is_at(draft):
                    return "it was cut short or is another file, and was not kept"
                draft.replace(self.kept)
        except OSError as error:
            if meter.total is not None and not error.strerror:
                return "it was cut short, and was not kept"
            if (response := getattr(error, "response", None)) is not None:
                return f"the server answered {response.status_code}"
            return error.strerror or "no connection"
        return None

    def _is_at(self, path: Path) -> bool:
        with path.open("rb") as file:
            if self.sha256:
                return hashlib.file_digest(file, "sha256").hexdigest() == self.sha256
            blob = hashlib.sha1(b"blob %d\0" % path.stat().st_size)
            return hashlib.file_digest(file, lambda: blob).hexdigest() == self.git_blob


def fetch(
    files: Mapping[str, DataFile], on_progress: OnProgress, *, retry_after: float = 0
) -> dict[str, Path]:
    """The checked files by their keys, after downloading those that are not at hand.

    A download that failed under `retry_after` seconds ago is not tried again.
    """
    found = {key: file.find() for key, file in files.items()}
    missing = [files[key] for key, path in found.items() if path is None]
    for index, file in enumerate(missing):

        def report(share: float, index: int = index) -> None:
            text = f"Downloading {missing[index].name} ({index + 1} of {len(missing)})"
            on_progress(text, (index + share) / len(missing))

        reason = _reason_not_to_try(file, retry_after)
        if not reason and (reason := file.download(report)):
            _failures[file.kept] = time.monotonic(), reason
        if reason:
            raise Unavailable(_how_to_get(missing[index:], reason))
    return {key: path or files[key].kept for key, path in found.items()}


def _reason_not_to_try(file: DataFile, retry_after: float) -> str | None:
    if os.environ.get("HYPERLENS_OFFLINE", "") not in ("", "0"):
        return "HYPERLENS_OFFLINE is set"
    when, reason = _failures.get(file.kept, (0, None))
    return reason if time.monotonic() - when < retry_after else None


def _how_to_get(files: list[DataFile], reason: str) -> str:
    first, *others = files
    lines = [
        f"Could not download {first.name}: {reason}. "
        f"Get it from {first.source} and save it as {first.kept}, then load the graph again."
    ]
    for folder, group in groupby(others, lambda file: file.kept.parent):
        if folder == first.kept.parent:
            lines += ["The same folder also needs:", *(file.source for file in group)]
        else:
            wanted = list(group)
            names, source = ", ".join(f.name for f in wanted), wanted[0].source.rpartition("/")[0]
            lines.append(f"{folder} needs {names} from {source}/")
    return "\n".join(lines)


@dataclass
class _Meter:
    """What pooch expects of a progress bar."""

    on_share: Callable[[float], None]
    total: int | None = None
    """Set once the server has answered; 0 if it gives no length."""
    received: int = 0

    def update(self, count: int) -> None:
        self.received += count
        # A compressed answer unpacks to more than its stated length.
        self.on_share(min(self.received / self.total, 1) if self.total else 0)

    def reset(self) -> None:
        self.received = 0

    def close(self) -> None:
        self.on_share(1)
