import dataclasses
import itertools
import os
import random
import signal
from pathlib import Path

from benchmarks.kills import forks, kill_sweeps
from engine import train
from engine.runs.store import Store
from engine.runs.store_files import MissingError
from tests.helpers import plain


def marked(result, mark):
    """A version of the run whose record and arrays each say which it is."""
    return dataclasses.replace(result, kept_epoch=mark, points=result.points * 0 + mark)


def mark_of(store, run_id):
    try:
        result = store.load(run_id)
    except MissingError:
        return None
    assert (result.points == result.kept_epoch).all()
    return result.kept_epoch


def test_kills_lose_no_run_and_the_rerun_trains_only_what_is_missing(tmp_path):
    counts = kill_sweeps(tmp_path, 3)
    assert counts["kills"] == 3
    assert counts["sweeps finished"] >= 1
    assert [count for name, count in counts.items() if name.startswith("runs")] == [0] * 4


def save_and_die(store, graph, result, step):
    """Killed just before the `step`th change to the disk."""
    steps = itertools.count()

    def fatal(action):
        def act(*arguments, **options):
            if next(steps) == step:
                os.kill(os.getpid(), signal.SIGKILL)
            return action(*arguments, **options)

        return act

    os.fsync = fatal(os.fsync)
    for name in ("rename", "replace", "unlink"):
        setattr(Path, name, fatal(getattr(Path, name)))
    store.save(graph, result)


def test_a_kill_at_any_step_of_a_save_leaves_the_old_run_or_the_new(small_tree, tmp_path):
    result = train(small_tree, plain(epochs=2))
    for old in (None, 1):
        outcomes = []
        for step in itertools.count():
            store = Store(tmp_path / f"{old}-{step}")
            if old:
                store.save(small_tree, marked(result, old))
            work = (store, small_tree, marked(result, 2), step)
            (process := forks.Process(target=save_and_die, args=work)).start()
            process.join()
            assert process.exitcode in (0, -signal.SIGKILL)
            outcomes.append(mark_of(store, result.run_id))
            store.save(small_tree, marked(result, 3))
            assert store.graph_of(result.run_id).digest == small_tree.digest
            assert len(list(store.folder.glob("runs/*/*"))) == 2
            if process.exitcode == 0:
                break
        assert len(outcomes) > 4
        assert [mark for mark, _ in itertools.groupby(outcomes)] == [old, 2]


def churn(store, graph, result, seed, barrier):
    chance = random.Random(seed)
    barrier.wait()
    for turn in range(120):
        if (draw := chance.random()) < 0.4:
            store.save(graph, marked(result, 1000 * seed + turn))
        elif draw < 0.5:
            try:
                store.delete_run(result.run_id)
            except MissingError:
                continue
        mark_of(store, result.run_id)
        assert store.runs().problems == []


def test_processes_save_replace_delete_and_read_one_run_at_once(small_tree, cache):
    result, store, barrier = train(small_tree, plain(epochs=2)), Store(cache), forks.Barrier(3)
    store.save(small_tree, marked(result, 0))
    work = [(store, small_tree, result, seed, barrier) for seed in range(3)]
    processes = [forks.Process(target=churn, args=arguments) for arguments in work]
    for process in processes:
        process.start()
    for process in processes:
        process.join()
    assert [process.exitcode for process in processes] == [0, 0, 0]
    assert store.set_aside() == []
    assert len(list(cache.glob("runs/*/*"))) in (0, 2)
