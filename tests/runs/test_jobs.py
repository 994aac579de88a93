import subprocess
import sys

import numpy as np
import pytest

from engine import Graph, Job, RunSpec, sweep, train
from engine.runs import planning
from engine.runs.curves import Curve, CurvePoint, SeedScore
from engine.runs.job import Watching
from engine.runs.progress import RunProgress
from engine.training.resolve import resolve
from tests.helpers import plain, trained
from tests.runs.sweeping import wait_until

ENDLESS = plain(epochs=100_000)


def epoch_at_rest(job):
    wait_until(lambda: not job.busy)
    return job.runs[0].frames[-1].epoch


def test_pause_step_resume_and_stop(small_tree):
    job = Job(small_tree, [ENDLESS]).start()
    job.controls.pause()
    paused_at = epoch_at_rest(job)
    assert job.state == "paused"
    job.controls.step()
    job.controls.step()
    assert epoch_at_rest(job) == paused_at + 2
    job.controls.resume()
    wait_until(lambda: job.request_frames() or job.runs[0].frames[-1].epoch > paused_at + 10)
    job.controls.stop()
    (result,) = job.wait()
    assert (job.state, result.status) == ("stopped", "stopped")
    assert len(result.history) == result.epochs + 1
    assert not Job(small_tree, [ENDLESS]).replay


def test_a_run_stopped_before_its_first_epoch_has_a_result(small_tree):
    job = Job(small_tree, [plain(extra_dims=2)])
    job.controls.pause()
    assert epoch_at_rest(job.start()) == 0
    job.controls.stop()
    (result,) = job.wait()
    assert (result.status, result.epochs, result.points.shape) == ("stopped", 0, (40, 2))


@pytest.mark.parametrize(
    "settings", [{"dropout": 0.2}, {"curvature": "learn"}, {"task": "nr", "model": "hybonet"}]
)
def test_watching_and_pausing_change_nothing(small_tree, settings):
    spec = plain(extra_dims=2, epochs=120, **settings)
    job = Job(small_tree, [spec], watching=Watching(frames=120)).start()
    job.controls.pause()
    epoch_at_rest(job)
    job.controls.resume()
    assert np.array_equal(job.wait()[0].history, trained(small_tree, [spec]).history()[0])


def test_frames_are_projections_until_the_spare_dimensions_are_gone_and_are_capped(small_tree):
    job = Job(small_tree, [plain(extra_dims=3, epochs=300)], watching=Watching(frames=300))
    frames = job.wait()[0].frames
    assert len(frames) == 120
    assert (frames[0].epoch, frames[-1].epoch) == (0, 300)
    assert all((frame.projection_error is None) == (frame.epoch >= 180) for frame in frames)


@pytest.mark.parametrize("model", ["hgcn", "hybonet", "points", "gcn"])
@pytest.mark.parametrize("task", ["pdp", "nr"])
def test_a_huge_learning_rate_diverges_and_keeps_a_good_state(small_tree, model, task):
    model = "mlp" if (model, task) == ("points", "nr") else model
    spec = plain(model=model, task=task, learning_rate=1000, schedule="constant", epochs=200)
    result = train(small_tree, spec)
    assert result.status == "diverged"
    assert "learning rate of 0.01" in result.advice
    assert result.val["stress"] <= result.history[0, 1] * 1.001
    assert np.isfinite(result.final.picture).all()


def test_a_run_that_overflows_at_once_is_diverged_and_stored(small_tree):
    graph = Graph.from_edges("loud", small_tree.edges, features=small_tree.features * 1e37)
    spec = plain(model="gcn", activation="relu", aggregation="sum", layers=6)
    assert train(graph, spec).status == "diverged"
    assert train(graph, spec).cached


def test_a_sweep_is_one_stack_and_trains_only_what_is_missing(small_tree):
    first = sweep(small_tree, plain(), curvatures=[0, 1], seeds=2).runs
    assert all(run.stack == [member.run_id for member in first] for run in first)
    assert {run.spec.scale for run in first} == {"fixed"}
    second = sweep(small_tree, plain(), curvatures=[0, 1, 2], seeds=2).runs
    assert [run.cached for run in second] == [True] * 4 + [False] * 2


def test_a_sweep_too_large_for_one_stack_is_cut(small_tree, monkeypatch):
    monkeypatch.setattr(planning, "_STACK_BYTES", 1)
    runs = sweep(small_tree, plain(), curvatures=[0, 1], seeds=1).runs
    assert [(run.status, len(run.stack)) for run in runs] == [("done", 1)] * 2


def test_the_best_point_is_chosen_on_validation_and_never_by_diverging():
    def point(c, *seeds):
        return CurvePoint(
            "hgcn", 2, c, 0, 0, "mae", tuple(SeedScore(0, *seed, 0) for seed in seeds), False
        )

    points = (
        point(0, ("done", 0.5, 0.1)),
        point(1, ("done", 0.4, 0.9)),
        point(2, ("diverged", 0.0, 0.0), ("diverged", None, None), ("done", 0.1, 0.1)),
    )
    assert Curve("mae", points, 1).best.curvature == 1
    assert points[2].test is None


def test_a_curve_exists_before_training_starts(small_tree):
    curve = Curve.of([RunProgress("id", resolve(small_tree, plain()))])
    assert (curve.best, curve.finished, curve.constant) == (None, False, None)


def test_the_engine_loads_lazily_never_imports_streamlit_and_exits_cleanly_mid_run():
    program = """
import sys, time, engine, engine.cli.main
assert "torch" not in sys.modules
import engine.figures.viewer.feed, engine.runs.board
job = engine.Job(engine.load_graph("karate"), [engine.RunSpec(epochs=100_000)]).start()
while not job.fraction_done:
    time.sleep(0.01)
assert "streamlit" not in sys.modules
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, b"")


def test_replays_are_labelled(small_tree):
    assert [train(small_tree, RunSpec(epochs=5)).cached for _ in range(2)] == [False, True]
