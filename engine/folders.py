"""Where Hyperlens keeps its files."""

import os
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    """`HYPERLENS_CACHE`, else `cache/` in a checkout, else the user's data folder."""
    if named := os.environ.get("HYPERLENS_CACHE"):
        return Path(named).expanduser()
    in_checkout = Path(__file__).parent.parent / "cache"
    if (in_checkout.parent / "pyproject.toml").is_file() and in_checkout.is_dir():
        return in_checkout
    return platformdirs.user_data_path("hyperlens", appauthor=False)


def data_folder() -> Path | None:
    """`HYPERLENS_DATA`: data sets placed by hand, used before any download."""
    named = os.environ.get("HYPERLENS_DATA")
    return Path(named).expanduser() if named else None
