import base64

import numpy as np
import pytest
import torch

from engine import InputError, RunSpec, sweep, train
from engine.figures.morph.procrustes import aligned
from engine.figures.morph.stops import slider
from engine.figures.sweep_views import VIEWS, first_view, held_axes, sweep_figure, views_of
from engine.figures.sweep_wording import curve_summary
from engine.geometry.space import Space
from engine.runs.exploring import pick_run
from engine.runs.progress import RunProgress
from tests.sweep_samples import DIVERGED, WAITING, curve_of, point

# (validation, test): at dim 2 the test scores would choose c = 4, and validation chooses c = 1.
GRID = curve_of(
    point(0, (5, 6)), point(1, (2, 3)), point(4, (3, 1)),
    point(0, (4, 5), dim=8), point(1, (2, 2), dim=8), point(4, (1, 4), dim=8),
)  # fmt: skip


def traces(curve, view, pick=None):
    return {trace.name: trace for trace in sweep_figure(curve, view, pick).data}


def test_views_appear_as_the_axes_allow():
    assert views_of(GRID) == ["curvature", "dim", "heat-map"]
    assert (first_view(GRID), first_view(GRID.curved)) == ("heat-map", "dim")
    assert views_of(GRID.where(dim=2, curvature=1)) == ["curvature"]
    assert views_of(curve_of(point(0, 1), point(0, 1, model="gcn", noise=1))) == ["noise", "model"]
    assert (held_axes(GRID, "curvature"), held_axes(GRID, "heat-map")) == (["dim"], [])
    with pytest.raises(InputError, match="view must be one of"):
        sweep_figure(GRID, "pie")


def test_the_dimension_plot_chooses_c_on_validation_and_shows_test_scores_beside_the_twin():
    drawn = traces(GRID, "dim")
    assert (drawn["HGCN, best c"].y, drawn["HGCN, flat"].y) == ((3, 4), (6, 5))
    assert [text.split("<")[0] for text in drawn["HGCN, best c"].text] == ["c = 1", "c = 4"]


def test_the_heat_map_has_a_cell_for_each_point_and_is_brighter_where_better():
    drawn = traces(GRID, "heat-map")
    assert np.array_equal(drawn["Median"].z, [[6, 3, 1], [5, 2, 4]])
    assert np.ptp(drawn["Best on validation"].x) < 1
    assert [round(np.mean(drawn["Best on validation"][axis])) for axis in "xy"] == [2, 1]
    assert list(drawn["Cells"].customdata[4]) == [0, 0, "hgcn", 8, 1, None]
    rising = traces(curve_of(point(1, 0.5, metric="auc")), "heat-map")
    assert (drawn["Median"].reversescale, rising["Median"].reversescale) == (True, False)


def test_a_curve_holds_other_axes_at_the_pick_and_says_so():
    assert sweep_figure(GRID, "curvature").layout.title.text == "At dim = 8"
    assert traces(GRID, "curvature", pick_run(GRID, {"dim": 2}))["Median"].y == (3, 1)


def test_each_model_has_a_curve_and_a_colour_of_its_own():
    curve = curve_of(
        point(1, 1), point(2, 2), point(0, 5, model="hybonet-flat"), point(1, 3, model="hybonet"),
        point("learn", 4, model="hybonet"), point(0, 7, model="gcn"),
    )  # fmt: skip
    named = [
        trace for trace in sweep_figure(curve, "curvature").data if trace.showlegend is not False
    ]
    drawn = {trace.name: trace for trace in named}
    assert [drawn[name].y for name in ("HGCN", "HyboNet", "GCN")] == [(1, 2), (3,), (7,)]
    assert (
        len({drawn["HGCN"].line.color, drawn["HyboNet"].line.color, drawn["GCN"].marker.color}) == 3
    )


@pytest.mark.parametrize("view", VIEWS)
def test_every_view_is_drawn_before_training_and_on_validation_until_the_end(view):
    assert sweep_figure(curve_of(point(0, WAITING), point(1, WAITING)), view).data
    rough = sweep_figure(curve_of(point(0, (2, 9)), point(1, (1, 9), WAITING)), view).to_json()
    assert "Validation MAE" in rough
    assert "median: 9" not in rough


@pytest.mark.parametrize("view", VIEWS)
def test_a_diverged_run_is_marked_and_never_ranked(view):
    curve = curve_of(point(0, DIVERGED), point(1, 2, 3, DIVERGED), point(4, DIVERGED, DIVERGED, 1))
    figure = sweep_figure(curve, view, pick_run(curve, {}))
    drawn = {trace.name: trace for trace in figure.data}
    assert sum(map(int, drawn["Diverged"].text)) == 4
    assert [data[-2] for data in drawn["In the disk"].customdata] == [1]
    if view == "heat-map":
        assert list(drawn["Median"].z[0]) == [None, 3, None]
        assert round(np.mean(drawn["Best on validation"].x)) == 1
    else:
        assert drawn["Best on validation"].y == (3,)
        assert 0 not in [y for trace in figure.data if trace.name != "Diverged" for y in trace.y]
    assert curve_summary(curve) == "Best on validation: c = 1. Its median test MAE is 3."


def turn(angle, mirror=1):
    return np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]]) * [1, mirror]


def test_alignment_undoes_turns_and_mirrors_whatever_the_size():
    picture, junk = np.random.default_rng(0).normal(size=(2, 30, 2))
    moved = [picture, 3 * picture @ turn(2), junk, 0.1 * picture @ turn(-1, mirror=-1)]
    first, second, _, last = aligned(moved, [True, True, False, True])
    np.testing.assert_allclose([first, second / 3, last / 0.1], [picture] * 3, atol=1e-12)


def test_alignment_is_the_best_isometry():
    guide, picture = np.random.default_rng(1).normal(size=(2, 30, 2))
    turned = aligned([guide, picture], [True, True])[1]
    tried = (turn(angle, mirror) for angle in np.linspace(0, 6.3, 2000) for mirror in (1, -1))
    least = min(np.linalg.norm(picture @ matrix - guide) for matrix in tried)
    assert least - 1e-4 < np.linalg.norm(turned - guide) <= least
    before, after = (Space(2.0).all_distances(torch.tensor(p.T)) for p in (picture, turned))
    np.testing.assert_allclose(after, before, atol=1e-9)


def test_the_slider_passes_over_diverged_runs_which_leave_their_stack_alone(small_tree):
    spec = RunSpec(model="points", scale="fixed", learning_rate=300, epochs=60)
    result = sweep(small_tree, spec, curvatures=[10, 0, 1], seeds=2)
    runs, curve = [RunProgress.of(run) for run in result.runs], result.curve()
    assert [run.status for run in result.runs[::2]] == ["done", "diverged", "done"]
    assert len(result.runs[0].stack) == 6
    solo = train(small_tree, spec.but(curvature=10), again=True)
    assert result.runs[0].test["mae"] == pytest.approx(solo.test["mae"], rel=1e-3)

    stops = slider(runs, pick_run(curve, {"seed": 1}))["stops"]
    assert [(stop["c"], stop["seed"]) for stop in stops] == [(1, 1), (10, 1)]
    assert "diverged and left out: flat" in stops[0]["remarks"]
    sent = np.frombuffer(base64.b64decode(stops[1]["picture"]["base64"])).reshape(-1, 2)
    own = result.runs[1].final.picture
    np.testing.assert_allclose(sent @ sent.T, own @ own.T, atol=1e-9)

    failed, *others = slider(runs, pick_run(curve, {"curvature": 0, "seed": 1}))["stops"]
    assert (failed["part"], "MAE" in failed["scores"]) == ("Diverged", False)
    assert [stop["picture"] for stop in others] == [stop["picture"] for stop in stops]
