import dataclasses
import errno
import json
import os
import shutil
from pathlib import Path

import pytest

from engine import InputError, Job, train
from engine.runs import store_files
from engine.runs.store import Store
from tests.helpers import plain

SPEC = plain(epochs=2)


@pytest.fixture
def stored(small_tree, cache):
    result = train(small_tree, SPEC)
    return Store(cache), result, cache / "runs" / result.run_id


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def flip_a_bit(path):
    content = bytearray(path.read_bytes())
    content[len(content) * 2 // 3] ^= 1
    path.write_bytes(content)


def edit_record(folder, **changes):
    path = folder / "run.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def arrays_in(folder):
    return next(folder.glob("*.safetensors"))


DAMAGE = {
    "cut record": lambda folder: (folder / "run.json").write_text('{"cut'),
    "other JSON": lambda folder: (folder / "run.json").write_text("[1]"),
    "no record": lambda folder: (folder / "run.json").unlink(),
    "another's record": lambda folder: edit_record(folder, run_id="0" * 16),
    "arrays elsewhere": lambda folder: edit_record(folder, arrays="../x.safetensors"),
    "empty arrays": lambda folder: arrays_in(folder).write_bytes(b""),
    "no arrays": lambda folder: arrays_in(folder).unlink(),
    "one bit": lambda folder: flip_a_bit(arrays_in(folder)),
}


@pytest.mark.parametrize(("harm", "again"), [*((h, False) for h in DAMAGE), ("one bit", True)])
def test_a_damaged_run_is_named_set_aside_and_trained_again(
    stored, small_tree, caplog, harm, again
):
    store, _, folder = stored
    DAMAGE[harm](folder)
    before = contents(folder)
    assert not train(small_tree, SPEC, again=again).cached
    [aside] = store.set_aside()
    assert contents(aside) == before
    assert str(folder) in caplog.text
    assert str(aside) in caplog.text
    assert train(small_tree, SPEC).cached


@pytest.mark.parametrize("harm", [flip_a_bit, lambda path: path.write_bytes(b"cut")])
def test_a_damaged_graph_is_set_aside_and_stored_again(stored, small_tree, cache, harm):
    store, result, _ = stored
    harm(path := cache / "graphs" / f"{small_tree.digest}.safetensors")
    before = path.read_bytes()
    with pytest.raises(InputError, match=r"is damaged .* set aside"):
        store.graph_of(result.run_id)
    assert [aside.read_bytes() for aside in store.set_aside()] == [before]
    train(small_tree, SPEC, again=True)
    assert store.graph_of(result.run_id).digest == small_tree.digest


def test_what_a_newer_hyperlens_wrote_is_left_alone(stored, small_tree):
    store, result, folder = stored
    (folder / "run.json").write_text('{"format": 2}')
    before = contents(folder)
    with pytest.warns(UserWarning, match="A newer Hyperlens wrote"):
        assert train(small_tree, SPEC).status == "done"
    with pytest.raises(InputError, match="newer"):
        store.delete_run(result.run_id)
    assert store.runs().items == []
    assert "newer" in store.runs().problems[0]
    assert (contents(folder), store.set_aside()) == (before, [])


def test_a_run_that_cannot_be_read_now_is_not_taken_for_damaged(stored, monkeypatch):
    store, result, _ = stored

    def refuse(path):
        raise OSError(errno.EIO, os.strerror(errno.EIO))

    with monkeypatch.context() as patch:
        patch.setattr(Path, "read_bytes", refuse)
        assert store.finished(result.run_id) is None
    assert store.finished(result.run_id).test == result.test


def test_a_full_disk_is_named_and_leaves_no_part_of_the_run(stored, small_tree, monkeypatch):
    store, first, _ = stored

    def full(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(store_files.os, "fsync", full)
    job = Job(small_tree, [SPEC.but(seed=1)])
    assert job.wait()[0].status == "done"
    assert "No space left" in job.store_problem
    assert [run.run_id for run in store.runs().items] == [first.run_id]
    assert store.runs().problems == []
    store.delete_run(first.run_id)


def test_a_read_only_store_is_read_and_says_why_it_keeps_nothing(stored, small_tree, monkeypatch):
    store, _, folder = stored

    def read_only(*arguments, **options):
        raise OSError(errno.EROFS, os.strerror(errno.EROFS))

    monkeypatch.setattr(store_files.FileLock, "acquire", read_only)
    assert train(small_tree, SPEC).cached
    with pytest.warns(UserWarning, match="Read-only file system"):
        assert train(small_tree, SPEC.but(seed=1)).status == "done"
    DAMAGE["cut record"](folder)
    assert "could not be set aside (Read-only" in store.runs().problems[0]


def test_listing_reads_no_arrays_and_follows_changes(stored, small_tree):
    store, result, folder = stored
    assert store.runs().items[0].summary().items() >= store.load(result.run_id).summary().items()
    store.save(small_tree, dataclasses.replace(result, status="diverged"))
    arrays_in(folder).unlink()
    assert [run.status for run in store.runs().items] == ["diverged"]
    shutil.rmtree(folder)
    assert store.runs().items == []


def test_a_graph_outlives_its_runs_and_not_the_reverse(stored, small_tree):
    store, result, _ = stored
    with pytest.raises(InputError, match="has stored runs"):
        store.delete_graph(small_tree.digest)
    store.delete_run(result.run_id)
    assert store.load_graph(small_tree.digest).names == small_tree.names
    store.delete_graph(small_tree.digest)
    assert set(store.disk_use().values()) == {0}


@pytest.mark.parametrize("name", ["..", "", "../graphs", "*"])
def test_an_id_is_never_a_path(stored, name):
    store, result, _ = stored
    for action in (store.load, store.delete_run, store.find, store.load_graph):
        with pytest.raises(InputError, match="has no"):
            action(name)
    assert store.finished(result.run_id)


def test_a_run_keeps_the_name_and_arguments_that_its_graph_came_with(stored, small_tree):
    store, first, _ = stored
    renamed = dataclasses.replace(small_tree, name="b.csv", arguments=("in/b.csv", "--directed"))
    graph = store.graph_of(train(renamed, SPEC.but(seed=1)).run_id)
    assert (graph.name, graph.arguments) == (renamed.name, renamed.arguments)
    assert store.graph_of(first.run_id).name == small_tree.name
