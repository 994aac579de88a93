"""The addresses and hashes in `files.toml`."""

import tomllib
from functools import cache
from importlib import resources
from typing import Any

from engine.graphs.downloads import DataFile


def files_of(folder: str | None) -> tuple[dict[str, DataFile], dict[str, DataFile]]:
    """The files that a data set needs, and those it can do without, by their keys."""
    needed: dict[str, DataFile] = {}
    optional: dict[str, DataFile] = {}
    for name in [folder, *_tables()[folder].get("also", [])] if folder else []:
        table = _tables()[name]
        for key, row in table["files"].items():
            url = table["address"] + row["file"]
            file = DataFile(name, url, row.get("sha256"), row.get("git_blob"))
            (optional if row.get("optional") else needed)[key] = file
    return needed, optional


@cache
def _tables() -> dict[str, Any]:
    listing = resources.files("engine.graphs.datasets").joinpath("files.toml")
    return tomllib.loads(listing.read_text("utf-8"))
