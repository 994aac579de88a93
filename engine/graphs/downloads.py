"""Data files that are fetched on first use, and never parsed before their hash is checked."""

import logging
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from engine.errors import InputError
from engine.folders import cache_folder, data_folder

_TIMEOUT_SECONDS = 20


@dataclass(frozen=True)
class DataFile:
    path: str
    """Below the data folder: `<data set>/<upstream file name>`."""
    url: str
    sha256: str

    def fetch(self) -> Path:
        """The checked file: from `HYPERLENS_DATA`, else from the cache, else downloaded."""
        import pooch

        kept = cache_folder() / "data" / self.path
        by_hand = data_folder()
        for place in [by_hand / self.path, kept] if by_hand else [kept]:
            if place.is_file():
                if pooch.file_hash(str(place)) != self.sha256:
                    raise InputError(
                        f"{place} is not the published file: its SHA-256 differs. "
                        f"Remove it, or replace it with {self.url}"
                    )
                return place

        name = PurePosixPath(self.path).name
        pooch.get_logger().setLevel(logging.WARNING)
        try:
            downloader = pooch.HTTPDownloader(timeout=_TIMEOUT_SECONDS)
            pooch.retrieve(self.url, self.sha256, name, kept.parent, downloader=downloader)
        except OSError as error:
            raise InputError(
                f"Could not download {name} ({type(error).__name__}). "
                f"Get it from {self.url} and save it as {kept}"
            ) from error
        except ValueError as error:
            raise InputError(
                f"The download of {name} was cut short or is another file (its SHA-256 differs), "
                f"and was not kept. Try again, or get it from {self.url} and save it as {kept}"
            ) from error
        return kept
