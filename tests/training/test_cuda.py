import numpy as np
import pytest
import torch

from engine import Job, RunSpec, train
from engine.graphs.catalogue import load_named
from engine.runs.job import Watching
from engine.training.memory import estimate_memory
from engine.training.resolve import resolve
from tests.helpers import assert_alike, gentle, outcome, plain, signed, trained
from tests.training.test_stack import CELLS

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")
CUDA = torch.device("cuda")


@pytest.mark.parametrize(("task", "model"), CELLS)
@pytest.mark.parametrize("curvatures", [(0.1, 4), ("learn", "learn")])
def test_cuda_follows_the_cpu(small_tree, task, model, curvatures):
    small_tree = signed(small_tree) if task == "sp" else small_tree
    extras = {"attention": True, "local_aggregation": True, "clip": True, "gradient_clip": 1}
    specs = [
        plain(
            task=task, model=model, curvature=c, seed=seed, extra_dims=2, **gentle(model), **extras
        )
        for seed, c in zip([0, 0 if task == "lp" else 1], curvatures, strict=True)
    ]
    on_cpu, on_cuda = trained(small_tree, specs), trained(small_tree, specs, CUDA)
    assert_alike(outcome(on_cuda), outcome(on_cpu), 5e-3)


@pytest.mark.parametrize("model", ["hgcn", "gat", "hybonet"])
def test_cuda_repeats_exactly_and_stacks_with_dropout(model):
    tree = load_named("tree")
    specs = [
        plain(model=model, dropout=0.2, attention=True, seed=seed, **gentle(model))
        for seed in (0, 1)
    ]
    first, second = (trained(tree, specs, CUDA).history() for _ in range(2))
    assert np.array_equal(first, second)
    np.testing.assert_allclose(trained(tree, specs[1:], CUDA).history()[0], first[1], rtol=5e-3)


def test_watched_jobs_share_the_device_and_end_as_unwatched_ones(small_tree):
    specs = [
        RunSpec(model=m, task=t, epochs=200) for t in ("pdp", "nr") for m in ("hgcn", "hybonet")
    ]
    jobs = [Job(small_tree, [spec], watching=Watching(frames=200)).start() for spec in specs]
    for spec, job in zip(specs, jobs, strict=True):
        (result,) = job.wait()
        assert (result.status, result.device) == ("done", torch.cuda.get_device_name())
        assert np.array_equal(result.points, train(small_tree, spec, again=True).points)


@pytest.mark.parametrize(
    "settings",
    [{}, {"model": "gat", "dim": 64}, {"task": "nr", "model": "hybonet", "attention": True}],
)
def test_the_memory_estimate_covers_what_is_taken(settings):
    graph = load_named("tree:3,7")
    specs = [resolve(graph, RunSpec(epochs=8, seed=seed, **settings)) for seed in range(4)]
    trained(graph, specs[:1], CUDA)  # Start CUDA's libraries first.
    before = torch.cuda.memory_allocated()
    torch.cuda.reset_peak_memory_stats()
    trained(graph, specs, CUDA)
    assert torch.cuda.max_memory_allocated() - before <= estimate_memory(graph, specs, CUDA)
