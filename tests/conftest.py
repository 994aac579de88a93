import os
import sys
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


@pytest.fixture(scope="session", autouse=True)
def offline():
    """For the whole session, so that fixtures of any scope and the servers they start have it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HYPERLENS_OFFLINE", "1")
        patch.delenv("HYPERLENS_DATA", raising=False)
        yield


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("HYPERLENS_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture(autouse=True)
def own_main_module(monkeypatch):
    """Streamlit's AppTest leaves its script as `__main__`, which a later child would run."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])


@pytest.fixture
def small_tree():
    return load_named("tree:3,3")
