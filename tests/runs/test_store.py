import dataclasses
import json
from pathlib import Path

import numpy as np
import pytest

from engine import train
from engine.runs import store as store_module
from engine.runs.store import Store
from tests.helpers import plain


@pytest.mark.parametrize("settings", [{"curvature": "learn"}, {"task": "nr", "model": "hybonet"}])
def test_a_run_comes_back_whole(small_tree, settings):
    made, stored = (train(small_tree, plain(**settings)) for _ in range(2))
    assert stored.cached
    np.testing.assert_equal(
        dataclasses.asdict(dataclasses.replace(stored, cached=False)), dataclasses.asdict(made)
    )


def test_the_id_follows_content_and_numerics_but_not_the_name(small_tree, monkeypatch):
    def copy(**changes):
        return dataclasses.replace(small_tree, **changes)

    train(small_tree, plain())
    assert train(copy(name="other"), plain()).graph_name == "other"
    assert train(copy(name="other"), plain()).cached
    assert not train(copy(features=small_tree.features + 1), plain()).cached
    assert not train(copy(edges=small_tree.edges[:-1]), plain()).cached
    monkeypatch.setattr(store_module, "NUMERICS_REVISION", -1)
    assert not train(small_tree, plain()).cached


def test_a_stopped_run_never_replaces_a_finished_one(small_tree):
    result, store = train(small_tree, plain()), Store.default()
    store.save(small_tree, dataclasses.replace(result, status="stopped"))
    assert store.load(result.run_id).status == "done"


def test_a_failed_write_leaves_the_old_run_and_keeps_the_new_result(small_tree, cache, monkeypatch):
    first, replace = train(small_tree, plain()), Path.replace

    def full_disk(draft, path):
        if path.name == "run.json":
            raise OSError(28, "No space left on device")
        return replace(draft, path)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", full_disk)
        with pytest.warns(UserWarning, match="No space left"):
            assert train(small_tree, plain(), again=True).status == "done"
    assert Store.default().load(first.run_id).train_seconds == first.train_seconds
    assert not (cache / ".draft").exists()


def test_training_again_leaves_one_copy(small_tree, cache):
    for _ in range(2):
        result = train(small_tree, plain(), again=True)
    folder = cache / "runs" / result.run_id
    assert sorted(path.suffix for path in folder.iterdir()) == [".json", ".safetensors"]
    assert json.loads((folder / "run.json").read_text())["format"] == 1
    assert len(list((cache / "graphs").iterdir())) == 1
