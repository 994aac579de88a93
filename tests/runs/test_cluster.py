"""On a real scheduler and two worker processes, started by the manual's own commands."""

import json
import os
import re
import socket
import sys
from contextlib import closing, suppress
from pathlib import Path

import dask
import psutil
import pytest
from distributed import Client, LocalCluster
from typer.testing import CliRunner

from engine import InputError, Job, RunSpec, sweep
from engine.cli.main import app
from engine.runs import job_plan, store
from engine.runs.job import Watching
from tests.runs.sweeping import assert_as_trained_here, two_stacks, under_way, wait_until

ROOT = Path(__file__).parents[2]
SCHEDULER, WORKER = re.findall(r"^dask .*", (ROOT / "docs" / "scale.md").read_text("utf-8"), re.M)


class Cluster:
    def __init__(self, folder):
        self.folder, self._started = folder, []
        self._start(f"{re.sub('878[67]', '0', SCHEDULER)} --scheduler-file scheduler.json")
        self.client = Client(scheduler_file=folder / "scheduler.json", set_as_default=False)
        self.address = self.client.scheduler.address
        self._start(WORKER.replace("tcp://127.0.0.1:8786", self.address))

    def processes(self):
        return [p for parent in self._started for p in (parent, *parent.children(recursive=True))]

    def close(self):
        self.client.close()
        for process in self.processes():
            with suppress(psutil.NoSuchProcess):
                process.kill()
        for parent in self._started:
            parent.wait()

    def _start(self, command):
        own = {"HYPERLENS_CACHE": "store", "DASK_TEMPORARY_DIRECTORY": str(self.folder)}
        environment = os.environ | own | {"PYTHONPATH": str(ROOT)}
        with (self.folder / "log").open("a") as log:
            words = [sys.executable, "-m", *command.split()]
            self._started.append(psutil.Popen(words, cwd=self.folder, env=environment, stderr=log))


@pytest.fixture(scope="module")
def kept_cluster(tmp_path_factory):
    with closing(Cluster(tmp_path_factory.mktemp("cluster"))) as cluster:
        yield cluster


@pytest.fixture
def cluster(kept_cluster):
    kept_cluster.client.wait_for_workers(2, timeout=120)
    return kept_cluster


@pytest.fixture
def own_cluster(tmp_path):
    """In this process, for a test to take apart."""
    loopback = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(
        n_workers=1, threads_per_worker=1, processes=False, local_directory=tmp_path, **loopback
    ) as cluster:
        yield cluster


def test_every_port_is_on_loopback(cluster):
    sockets = [s for process in cluster.processes() for s in process.net_connections()]
    hosts = [s.laddr.ip for s in sockets if s.status == psutil.CONN_LISTEN]
    assert len(hosts) >= 8  # Two for the scheduler, and three for each worker with its nanny.
    assert set(hosts) == {"127.0.0.1"}


def test_the_command_gives_the_local_results_with_no_shared_disk(cluster):
    def runs(*options):
        command = "sweep tree:3,3 --dim 2,3 --curvature 0,1 --seeds 3 --epochs 20 --json --again"
        done = CliRunner().invoke(app, [*command.split(), "--workers", "2", *options])
        return [run | {"train_seconds": 0} for run in json.loads(done.stdout)["runs"]]

    remote = runs("--scheduler", cluster.address)
    assert all(store.Store.default().finished(run["run_id"]) for run in remote)
    assert not (cluster.folder / "store").exists()
    assert remote == runs()


def test_a_paused_sweep_lets_another_by_and_can_be_stopped(cluster, small_tree, monkeypatch):
    monkeypatch.setenv("HYPERLENS_SCHEDULER", cluster.address)
    assert Job(small_tree, [RunSpec(), RunSpec(curvature=0)], device="cpu").device_name == "CPU"
    job, other = (Job(small_tree, two_stacks(small_tree, n)) for n in (100_000, 99_999))
    assert job.start().device_name == "Dask"
    wait_until(lambda: under_way(job))
    job.controls.pause()
    other.start()
    wait_until(lambda: under_way(other))
    other.discard()
    assert other.wait() == []
    job.controls.stop()
    assert [result.status for result in job.wait()] == ["stopped"] * 8
    wait_until(lambda: not cluster.client.who_has())


def test_other_numerics_are_refused(cluster, small_tree, monkeypatch):
    monkeypatch.setattr(store, "NUMERICS_REVISION", 0)
    with pytest.raises(InputError, match=r"numerics revision \d+ and this machine 0"):
        sweep(small_tree, scheduler=cluster.address)


def test_a_sweep_ends_with_the_same_results_when_a_worker_is_killed(cluster, small_tree):
    pids = cluster.client.run(os.getpid)
    specs = two_stacks(small_tree, epochs=400)
    job = Job(small_tree, specs, scheduler=cluster.address, watching=Watching(1)).start()
    wait_until(lambda: under_way(job))
    job.controls.pause()
    busy = next(worker for worker, tasks in cluster.client.processing().items() if tasks)
    psutil.Process(pids[busy]).kill()
    job.controls.resume()
    assert_as_trained_here(small_tree, results := job.wait())
    assert (job.state, len(results)) == ("done", 8)


def test_a_cluster_without_workers_is_named(own_cluster, small_tree, monkeypatch):
    monkeypatch.setattr("engine.runs.cluster._DESERTED_SECONDS", 0.1)
    job = Job(small_tree, two_stacks(small_tree, 5), scheduler=own_cluster.scheduler_address)
    own_cluster.scale(0)
    wait_until(lambda: not own_cluster.scheduler.workers)
    with pytest.raises(InputError, match="has lost all its workers"):
        job.wait()
    with pytest.raises(InputError, match="has no workers"):
        sweep(small_tree, scheduler=own_cluster.scheduler_address)


def test_a_scheduler_that_is_gone_is_named(own_cluster, small_tree, monkeypatch):
    gone = own_cluster.scheduler_address
    job = Job(small_tree, two_stacks(small_tree, 100_000), scheduler=gone).start()
    wait_until(lambda: job.fraction_done)
    # Or the worker would look for it for half a minute.
    monkeypatch.setitem(dask.config.get("distributed.comm.timeouts"), "connect", "0.2s")
    for worker in own_cluster.workers.values():
        worker.rpc.timeout = 0.2
    own_cluster.sync(own_cluster.scheduler.close)
    with pytest.raises(InputError, match="has stopped answering"):
        job.wait()


@pytest.mark.parametrize("listening", [False, True])
@pytest.mark.parametrize("scheme", ["", "tls://", "http://"])
def test_an_address_where_no_scheduler_answers_is_named(small_tree, monkeypatch, scheme, listening):
    monkeypatch.setattr("engine.runs.cluster._CONNECT_SECONDS", 0.2)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        if listening:
            silent.listen()
        address = f"{scheme}127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(InputError, match=f"No Dask scheduler answers at '{address}'"):
            sweep(small_tree, scheduler=address)


def test_without_dask_the_package_is_named(small_tree, monkeypatch):
    monkeypatch.setattr(job_plan, "find_spec", lambda name: None)
    with pytest.raises(InputError, match=r"pip install .dask\[distributed\]"):
        sweep(small_tree, scheduler="tcp://127.0.0.1:1")
