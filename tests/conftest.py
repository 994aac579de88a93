import os
from pathlib import Path

import pytest
import torch

from engine.graphs.catalogue import load_named

torch.set_num_threads(1)


def skip_or_fail(reason):
    """What a developer may lack, CI must have."""
    if os.environ.get("CI") == "true":
        pytest.fail(reason)
    pytest.skip(reason)


@pytest.fixture(scope="session")
def shared_data():
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        skip_or_fail("../shared/data is missing")
    return folder


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("HYPERLENS_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("HYPERLENS_DATA", raising=False)
    load_named.cache_clear()
    return tmp_path / "cache"


@pytest.fixture
def small_tree():
    return load_named("tree:3,3")
