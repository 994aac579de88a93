import re
import shlex
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from typer.testing import CliRunner

from engine import InputError, Job, RunSpec, load_graph, sweep
from engine.cli.main import app
from engine.figures.sweep_wording import describe_cost, describe_time_left, duration
from engine.runs import estimate as estimates
from engine.runs.estimate import Countdown, estimate
from engine.runs.exploring import pick_run, refined_curvatures
from engine.runs.progress import RunProgress
from engine.runs.sweeps import STARTING_POINTS, sweep_command, sweep_specs
from engine.training.resolve import resolve
from tests.helpers import plain
from tests.sweep_samples import DIVERGED, WAITING, curve_of, point


def line(scores, **place):
    return [point(c, score, **place) for c, score in scores.items()]


@pytest.mark.parametrize(
    ("scores", "added"),
    [
        ({0: 3, 0.01: 2, 1: 1, 4: 2}, [0.1, 2]),
        ({0: 3, 0.3: 1, 1.2: 2}, [0.1, 0.6]),
        ({0: 1, 0.3: 2, 1: 2}, [0.1]),
        ({1: 2, 64: 1}, [8, 100]),
        ({1: 2, 100: 1}, [10]),
        ({1e-8: 1}, [3e-8]),
        ({0.98: 2, 1: 1, 1.02: 2}, []),
        ({0: 1}, []),
        ({1: 2, 4: 3, "learn": 1}, [0.33, 2]),
        ({1: 2, 4: DIVERGED}, [0.33, 2]),
        ({1: DIVERGED}, []),
    ],
)
def test_refining_adds_points_round_the_best(scores, added):
    finer = refined_curvatures(curve_of(*line(scores)))
    assert [c for c in finer if c not in scores] == added
    assert set(scores) <= set(finer)


def test_refining_follows_validation_and_each_line():
    by_test_otherwise = [point(1, (1, 9)), point(4, (2, 0)), point(16, (3, 0))]
    other = line({1: 9, 4: 8, 16: 7}, dim=3)
    curve = curve_of(*by_test_otherwise, *other)
    assert refined_curvatures(curve.where(dim=2)) == [0.33, 1, 2, 4, 16]
    assert refined_curvatures(curve) == [0.33, 1, 2, 4, 8, 16, 48]


def test_a_refined_sweep_trains_only_the_new_points(small_tree):
    first = sweep(small_tree, plain(epochs=5), curvatures=[0.01, 1], seeds=1).curve()
    runs = sweep(small_tree, plain(epochs=5), curvatures=refined_curvatures(first), seeds=1).runs
    assert len(runs) == 4
    assert [run.spec.curvature for run in runs if run.cached] == [0.01, 1]


def test_the_pick_is_the_best_points_median_seed_unless_wished_otherwise():
    best = point(1, 0.3, DIVERGED, 0.1, 0.2, 0.4, dim=3)
    curve = curve_of(point(0, 5), point(1, 4), point(0, 2, dim=3), best)
    assert pick_run(curve, {}) == (best, 0)
    assert pick_run(curve, {"seed": 1}) == (best, 1)
    assert pick_run(curve, {"dim": 2}).point is curve.points[1]
    assert pick_run(curve, {"curvature": 0, "dim": 7, "seed": 9}) == (curve.points[2], 0)


def test_noises_do_not_compete_for_the_pick():
    curve = curve_of(point(1, 5), point(1, 1, noise=1))
    assert pick_run(curve, {}).point.noise == 0


def test_a_rough_curve_does_not_wait_for_every_seed():
    early = point(1, 0.5, WAITING, WAITING)
    assert (early.val, early.test, point(1, WAITING).val) == (0.5, None, None)


def test_a_flat_twin_belongs_to_its_model_and_a_missing_value_is_named():
    curve = curve_of(point(0, 1, model="hybonet-flat"), point(1, 1, model="hybonet"), point(1, 1))
    assert curve.values("model") == ["hybonet", "hgcn"]
    assert curve.where(model="hybonet").values("curvature") == [0, 1]
    with pytest.raises(InputError, match="has dim = 2, not 3"):
        curve.where(dim=3)


def test_the_command_repeats_the_sweep(small_tree):
    spec = plain(epochs=2, seed=3, scale="learned", bias=False, learning_rate=1e-5)
    axes = {"curvatures": [1e-5, "learn"], "seeds": 2, "noises": [0.5], "dims": [2, 3]}
    words = shlex.split(sweep_command(small_tree, sweep_specs(small_tree, spec, **axes), "cpu"))
    assert CliRunner().invoke(app, words[1:]).exit_code == 0
    assert all(run.cached for run in sweep(small_tree, spec, **axes).runs)


@pytest.mark.parametrize("name", STARTING_POINTS)
def test_a_starting_point_is_hgcn_at_eight_curvatures_and_five_seeds(name):
    graph, spec = STARTING_POINTS[name]
    graph = load_graph(graph)
    runs = {resolve(graph, run) for run in sweep_specs(graph, spec)}
    assert (len(runs), len({run.curvature for run in runs})) == (40, 8)
    assert {run.model for run in runs} == {"hgcn"}


def test_the_estimate_counts_missing_runs_at_the_pace_of_stored_ones(small_tree):
    specs = [plain(epochs=40, curvature=c) for c in (1, 2, 3, 4)]
    fresh = estimate(Job(small_tree, specs[:2], device="cpu"))
    assert 0 < fresh < estimate(Job(small_tree, specs, device="cpu"))
    first = Job(small_tree, specs[:2], device="cpu")
    for result in first.wait():
        first.store.save(small_tree, replace(result, train_seconds=600))
    job = Job(small_tree, specs, device="cpu")
    assert estimate(job) == pytest.approx(1200)  # Scoring and storing count as 40 epochs.
    assert describe_cost(job, 600) == "2 runs on CPU, in about 10 min; the store has the other 2"
    assert estimate(Job(small_tree, specs[:2], device="cpu")) == 0


def test_the_time_left_follows_the_measured_rate(small_tree, monkeypatch):
    monkeypatch.setattr(estimates, "_pace", lambda job: None)
    spec, now = resolve(small_tree, plain(epochs=1000)), 0
    job = SimpleNamespace(graph=small_tree, runs=[], plan=Job(small_tree, [spec]).plan)
    countdown = Countdown(lambda: now)

    def left_after(epochs):
        job.runs = [RunProgress("id", spec, history=np.zeros((epochs, 2)))]
        return countdown.seconds_left(job)

    assert left_after(0) is None
    now = 10
    assert left_after(100) == pytest.approx(90)
    for now in range(11, 61):  # Now at half the rate, which the earlier one stops affecting.
        left = left_after(100 + 5 * (now - 10))
    assert left == pytest.approx(130)


def test_estimates_are_worded_no_more_exactly_than_they_are(small_tree):
    seconds = (0.2, 7.4, 23, 58, 500, 2000, 9000)
    assert ", ".join(map(duration, seconds)) == "1 s, 7 s, 25 s, 1 min, 8 min, 35 min, 2 h"
    job = Job(small_tree, [RunSpec(patience=5)])
    assert describe_time_left(job, 30) == ["up to about 30 s left"]


def test_the_manuals_example_runs():
    manual, names = (Path(__file__).parents[2] / "docs" / "sweeps.md").read_text("utf-8"), {}
    exec(re.search(r"```python\n(.*?)```", manual, re.S)[1], names)
    assert len(names["finer"].values("curvature")) > len(names["curve"].values("curvature"))
    assert names["figure"].data[0].type == "heatmap"
