import gc
import os
import subprocess
import sys
import threading
import weakref
from pathlib import Path

import psutil
import pytest
import torch

from engine import InputError, Job, sweep
from engine.runs import local_crew, processes, trainee
from engine.runs.job import Watching
from engine.runs.shift import Shift
from engine.runs.store import Store
from engine.training import device
from engine.training.stack import Stack
from tests.helpers import CPU, plain
from tests.runs.sweeping import assert_as_trained_here, two_stacks, under_way, wait_until

ENDLESS = 100_000


@pytest.fixture(scope="module")
def pool():
    yield (pool := processes.Pool())
    pool.retire()


@pytest.fixture
def worker(pool, monkeypatch):
    """The pool's one process, ready to train."""
    monkeypatch.setattr(device, "CORES", 2)
    monkeypatch.setattr(local_crew, "kept_pool", lambda: pool)
    ready = []
    pool.borrow(1, backlog=10, on_ready=ready.append)
    wait_until(lambda: ready)
    pool.give_back()
    return psutil.Process(ready[0].submit(os.getpid).result())


@pytest.fixture
def built_here(monkeypatch):
    """The stacks that this process builds."""
    built = []

    def build(*args):
        built.append(weakref.ref(stack := Stack(*args)))
        return stack

    monkeypatch.setattr(trainee, "Stack", build)
    return built


def test_a_process_takes_its_share_and_gives_the_same_numbers(
    small_tree, worker, built_here, monkeypatch
):
    job, follow = Job(small_tree, two_stacks(small_tree, epochs=8)), Shift.follow

    def once_the_other_has_begun(shift, order):
        wait_until(lambda: job.fraction_done)
        return follow(shift, order)

    monkeypatch.setattr(Shift, "follow", once_the_other_has_begun)
    assert_as_trained_here(small_tree, results := job.wait())
    assert len(built_here) == 1
    for result in results:
        assert [frame.epoch for frame in result.frames] == list(range(9))
        assert Store.default().finished(result.run_id)


def test_a_paused_sweep_stands_still_and_lets_another_by(small_tree, worker):
    job = Job(small_tree, two_stacks(small_tree, ENDLESS)).start()
    wait_until(lambda: under_way(job))
    job.controls.pause()
    wait_until(lambda: not job.busy)
    paused_at = job.fraction_done

    other = Job(small_tree, two_stacks(small_tree, ENDLESS - 1)).start()
    wait_until(lambda: under_way(other))
    other.discard()
    assert other.wait() == []
    assert (job.state, job.fraction_done) == ("paused", paused_at)

    job.controls.resume()
    wait_until(lambda: job.request_frames() or all(len(run.frames) > 1 for run in job.runs))
    job.controls.stop()
    assert [result.status for result in job.wait()] == ["stopped"] * 8


def test_a_sweep_outlives_a_killed_process(small_tree, worker, built_here, monkeypatch):
    follow, killed = Shift.follow, threading.Event()
    monkeypatch.setattr(Shift, "follow", lambda *args: killed.wait() and follow(*args))
    job = Job(small_tree, two_stacks(small_tree, epochs=200), watching=Watching(1)).start()
    wait_until(lambda: job.fraction_done)
    worker.kill()
    killed.set()
    assert_as_trained_here(small_tree, job.wait())
    assert (job.state, len(built_here)) == ("done", 2)


def test_a_brief_sweep_starts_no_process(small_tree, monkeypatch):
    monkeypatch.setattr(device, "CORES", 2)
    monkeypatch.setattr(local_crew, "kept_pool", processes.Pool)
    monkeypatch.setattr(processes, "_start", pytest.fail)
    job = Job(small_tree, two_stacks(small_tree, epochs=5))
    assert (len(job.wait()), job.state) == (8, "done")


SCRIPT = """
import time, engine, engine.training.device
engine.training.device.CORES = 2
specs = [engine.RunSpec(dim=dim, epochs=100_000) for dim in (2, 3, 4)]
job = engine.Job(engine.load_graph("karate"), specs).start()
while not all(run.frames for run in job.runs):
    time.sleep(0.05)
job.controls.pause()
print("under way", flush=True)
input()
"""


@pytest.mark.parametrize("killed", [True, False])
def test_a_script_needs_no_guard_and_leaves_no_process_behind(tmp_path, killed):
    (script := tmp_path / "script.py").write_text(SCRIPT)
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])}
    with psutil.Popen([sys.executable, script], env=environment, **pipes) as parent:
        assert parent.stdout.readline() == b"under way\n"
        assert parent.children()
        if killed:
            parent.kill()
        # The pipes close only when every process that inherited them has ended.
        printed, errors = parent.communicate(b"\n", timeout=120)
    assert printed == b""
    assert killed or (parent.returncode, errors) == (0, b"")


def test_stacks_are_dealt_to_every_gpu(small_tree, monkeypatch):
    used, together = [], threading.Barrier(2, timeout=60)

    def on_the_cpu(graph, assignment, gpu):
        used.append(str(gpu))
        together.wait()
        return Shift(graph, assignment, CPU)

    monkeypatch.setattr(local_crew, "Shift", on_the_cpu)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)
    monkeypatch.setattr(torch.cuda, "get_device_name", lambda gpu: "A fake")
    monkeypatch.setattr(torch.cuda, "mem_get_info", lambda gpu: (2**33, 2**33))
    assert len(Job(small_tree, two_stacks(small_tree, epochs=5)).wait()) == 8
    assert sorted(used) == ["cuda:0", "cuda:1"]


def run_out_of_memory(monkeypatch, when, error):
    step = Stack.step

    def or_fail(stack):
        if stack.epoch == 3 and when(stack):
            error()
        step(stack)

    monkeypatch.setattr(Stack, "step", or_fail)


def as_on_cuda():
    raise torch.OutOfMemoryError


@pytest.mark.parametrize("error", [as_on_cuda, lambda: torch.empty(2**60, dtype=torch.uint8)])
@pytest.mark.parametrize("cores", [1, 2])
def test_out_of_memory_splits_the_stack_and_goes_on(small_tree, monkeypatch, error, cores):
    monkeypatch.setattr(device, "CORES", cores)
    monkeypatch.setattr(local_crew, "kept_pool", processes.Pool)
    run_out_of_memory(monkeypatch, lambda stack: len(stack.specs) > 2, error)
    results = Job(small_tree, two_stacks(small_tree, epochs=5)).wait()
    assert [len(result.stack) for result in results] == [2] * 8
    assert_as_trained_here(small_tree, results)


def test_a_run_too_large_alone_is_reported_and_the_rest_are_kept(small_tree, monkeypatch):
    run_out_of_memory(monkeypatch, lambda stack: stack.specs[-1].curvature == 2, as_on_cuda)
    job = Job(small_tree, [plain(curvature=c, epochs=5) for c in (0, 1, 2)])
    with pytest.raises(InputError, match="Memory ran out for 1 run,"):
        job.wait()
    assert [bool(Store.default().finished(run.run_id)) for run in job.runs] == [True, True, False]


@pytest.mark.parametrize("task", ["pdp", "lp"])
def test_an_ended_stack_is_freed_without_a_collection(small_tree, built_here, task):
    gc.disable()
    try:
        Job(small_tree, [plain(task=task, epochs=2)]).wait()
        assert [stack() for stack in built_here] == [None]
    finally:
        gc.enable()


def test_the_number_of_workers_is_checked(small_tree):
    with pytest.raises(InputError, match="workers must be from 1 to 1,000, not 0"):
        sweep(small_tree, workers=0)
