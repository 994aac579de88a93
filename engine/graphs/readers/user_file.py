"""The bytes of a user's file: unpacked within the size limit, and decoded."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
import zlib
from dataclasses import dataclass
from functools import cached_property
from math import inf
from pathlib import Path, PurePosixPath

import charset_normalizer

from engine.errors import InputError
from engine.graphs.readers.ambiguity import listed

MAX_BYTES = 200_000_000
# Names give too little to guess among more.
_ENCODINGS = {"utf_8": "UTF-8", "utf_16": "UTF-16", "utf_32": "UTF-32", "cp1252": "Windows-1252"}
_PACKERS = {rb"\x1f\x8b": gzip, rb"BZh\d1AY&SY": bz2, rb"\xfd7zXZ\0": lzma}
_ZIP, _OLD_EXCEL = b"PK\3\4", b"\xd0\xcf\x11\xe0"
_PACKING_SLIP = re.compile(r"(^|/)(__MACOSX/|\.|readme|licen[cs]e)|/$", re.IGNORECASE)
_DAMAGE = (OSError, EOFError, RuntimeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)


@dataclass(frozen=True)
class UserFile:
    """Make one with `UserFile.unpacking`. The name is for messages, and is never opened."""

    name: str
    content: bytes
    suffix: str
    """Of the file inside any packing, in lower case."""

    @classmethod
    def unpacking(cls, content: bytes, name: str) -> "UserFile":
        _check_size(len(content), name)
        inner = re.sub(r"\.(gz|bz2|xz)$", "", name.lower())
        try:
            for magic, packer in _PACKERS.items():
                if re.match(magic, content):
                    content = packer.open(io.BytesIO(content)).read(MAX_BYTES + 1)
                    _check_size(len(content), f"Unpacked, {name}")
                    break
            if content.startswith(_ZIP):
                content, inner = _unzipped(content, name)
        except _DAMAGE as error:
            raise InputError(
                f"{name} is cut short or damaged, and cannot be unpacked: {error}."
            ) from error
        if content.startswith(_OLD_EXCEL):
            raise InputError(f"{name} is an old or locked Excel file. Save it as .xlsx or CSV.")
        if not content or content.isspace():
            raise InputError(f"{name} is empty.")
        return cls(name, content, PurePosixPath(inner).suffix.lower())

    @property
    def is_workbook(self) -> bool:
        return self.content.startswith(_ZIP)

    @property
    def encoding(self) -> str:
        return _ENCODINGS[self._decoded.encoding]

    @cached_property
    def text(self) -> str:
        """With every line end as a line feed."""
        return str(self._decoded).replace("\r\n", "\n").replace("\r", "\n")

    @cached_property
    def _decoded(self) -> charset_normalizer.CharsetMatch:
        # Lists of names look nothing like prose, so the order decides and not the library's score.
        matches = charset_normalizer.from_bytes(
            self.content, cp_isolation=list(_ENCODINGS), threshold=inf, preemptive_behaviour=False
        )
        match = min(matches, key=lambda m: list(_ENCODINGS).index(m.encoding), default=None)
        if match is None or "\0" in str(match):
            raise InputError(
                f"{self.name} is not a text file in a known encoding. Save it as UTF-8 CSV."
            )
        return match


def read_bytes(path: Path) -> bytes:
    """No more than shows the file to be over the limit."""
    try:
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error


def _check_size(size: int, what: str) -> None:
    if size > MAX_BYTES:
        raise InputError(f"{what} is larger than the limit of {MAX_BYTES // 10**6} MB.")


def _unzipped(content: bytes, name: str) -> tuple[bytes, str]:
    """The one file in an archive, and its name. A workbook is left as it is."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        # zipfile gives no more of a member than the size that is stated for it.
        _check_size(sum(member.file_size for member in archive.infolist()), f"Unpacked, {name}")
        if "[Content_Types].xml" in archive.namelist():
            return content, ".xlsx"
        members = [member for member in archive.namelist() if not _PACKING_SLIP.search(member)]
        if len(members) != 1:
            raise InputError(
                f"{name} holds {len(members)} files ({listed(members)}). Unpack it, and give one."
            )
        with archive.open(members[0]) as member:
            inner = member.read(MAX_BYTES)
    if inner.startswith(_ZIP):
        raise InputError(f"{name} holds a workbook or another archive. Unpack it first.")
    return inner, members[0]
