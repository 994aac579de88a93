"""Graphs that are known by name. A generated one takes sizes after a colon, as in `tree:3,5`."""

from functools import lru_cache
from pathlib import Path

from engine.errors import InputError
from engine.graphs.datasets.entries import CATALOGUE
from engine.graphs.datasets.files import files_of
from engine.graphs.download_bar import bar_on_stderr
from engine.graphs.downloads import DataFile, OnProgress, Unavailable, fetch
from engine.graphs.graph import Graph

_RETRY_SECONDS = 600
"""A page loads its graph at every click, and must not wait each time for an optional file."""


def key_of(name: str) -> str:
    """`tree` for `tree:3,5`. It need not be in the catalogue."""
    return name.partition(":")[0]


def parse_name(name: str) -> tuple[str, tuple[int, ...]]:
    """Split `tree:3,5` into the entry's key and its checked sizes."""
    key, _, written = name.partition(":")
    if key not in CATALOGUE:
        raise InputError(f"There is no graph named {name!r}. Choose from {', '.join(CATALOGUE)}.")
    sizes = CATALOGUE[key].sizes
    if not written:
        return key, tuple(size.default for size in sizes)
    if not sizes:
        raise InputError(f"{key} has a fixed size, so {name!r} cannot be made.")
    values = written.split(",")
    if len(values) != len(sizes) or not all(v.strip().isdecimal() and len(v) < 10 for v in values):
        form = ",".join(size.name.upper() for size in sizes)
        raise InputError(f"Write the sizes as {key}:{form}, in whole numbers, not {name!r}.")
    for size, value in zip(sizes, map(int, values), strict=True):
        if not size.least <= value <= size.most:
            raise InputError(
                f"The {size.name} of {key} must be from {size.least} to {size.most}, not {value}."
            )
    return key, tuple(map(int, values))


def format_name(key: str, sizes: tuple[int, ...]) -> str:
    """Undo `parse_name`; default sizes are left out."""
    return key if parse_name(key)[1] == sizes else f"{key}:{','.join(map(str, sizes))}"


def load_named(name: str, on_progress: OnProgress | None = None) -> Graph:
    """A graph from the catalogue. Never reads `name` as a path.

    Downloads report to `on_progress`, or else to a bar on standard error.
    """
    key, sizes = parse_name(name)
    needed, optional = files_of(CATALOGUE[key].folder)
    remark = None
    with bar_on_stderr() as bar:
        paths = fetch(needed, on_progress or bar)
        try:
            paths |= fetch(optional, on_progress or bar, retry_after=_RETRY_SECONDS)
        except Unavailable as error:
            remark = f"The graph was loaded without its features. {error}"
    return _build(key, sizes, tuple(paths.items()), remark)


def missing_files(name: str, *, with_features: bool) -> list[DataFile]:
    """What loading the graph would have to download."""
    needed, optional = files_of(CATALOGUE[parse_name(name)[0]].folder)
    wanted = needed | optional if with_features else needed
    return [file for file in wanted.values() if file.find() is None]


@lru_cache(maxsize=8)
def _build(
    key: str, sizes: tuple[int, ...], paths: tuple[tuple[str, Path], ...], remark: str | None
) -> Graph:
    """Cached by the files that were found, so that one placed later is read at the next load."""
    graph = CATALOGUE[key].build(format_name(key, sizes), *sizes, **dict(paths))
    return graph.remarking(remark) if remark else graph
