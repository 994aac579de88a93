"""What the tests of workers and of clusters share."""

import time

import numpy as np

from engine.runs.sweeps import sweep_specs
from tests.helpers import plain, trained


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.002)


def two_stacks(graph, epochs):
    return sweep_specs(graph, plain(epochs=epochs), curvatures=[0, 1], seeds=2, dims=[2, 3])


def under_way(job):
    """Whether every run has a frame, and so every stack a worker."""
    assert not job.ended, job.error
    return all(run.frames for run in job.runs)


def assert_as_trained_here(graph, results):
    """Bit for bit, in the stacks that the results name."""
    by_id = {result.run_id: result for result in results}
    for stack in {tuple(result.stack) for result in results}:
        histories = trained(graph, [by_id[name].spec for name in stack]).history()
        for name, history in zip(stack, histories, strict=True):
            assert by_id[name].status == "done"
            assert np.array_equal(by_id[name].history, history)
