import numpy as np
import pytest

from engine import RunSpec, ball_coordinates, train
from engine.figures.wording import curvature_remark
from engine.runs.export import predictions_table
from engine.training.resolve import flat_twin, resolve, settings_of
from tests.helpers import assert_alike, plain, trained

BALL = plain(task="nr", head="ball", epochs=10)


@pytest.mark.parametrize("model", ["hgcn", "hybonet", "dhypr"])
def test_it_is_linear_on_the_exported_coordinates(small_tree, model):
    result = train(small_tree, BALL.but(model=model, curvature="learn"))
    w, b = (result.weights[f"task.head.linear.{name}"].ravel() for name in ("weight", "bias"))
    predicted = predictions_table(small_tree, result)["predicted"]
    np.testing.assert_allclose(predicted, ball_coordinates(result) @ w + b, atol=1e-5)
    assert "ball coordinates" in curvature_remark(result.spec)
    assert flat_twin(small_tree, result.spec).head == "ball"


def test_the_flat_twin_is_its_limit_alone_and_in_a_stack(small_tree):
    tangent = trained(small_tree, [BALL.but(head="tangent", curvature=0)]).history()[0]
    alone = trained(small_tree, [BALL.but(curvature=0)]).history()[0]
    stack = trained(small_tree, [BALL.but(curvature=c) for c in (0, 1e-8, 5)]).history()
    np.testing.assert_array_equal(alone, tangent)
    for nearly_flat in stack[:2]:
        assert_alike(nearly_flat, tangent, 1e-4)
    assert_alike(stack[2], trained(small_tree, [BALL.but(curvature=5)]).history()[0], 1e-4)


def test_curvature_acts_through_it_where_the_layers_feel_none(small_tree):
    def learned(head):
        spec = BALL.but(head=head, bias=False, curvature="learn")
        return trained(small_tree, [spec]).network.curvature().curvature.item()

    assert learned("tangent") == 1
    assert abs(learned("ball") - 1) > 0.05


@pytest.mark.parametrize(
    ("task", "model"),
    [("nr", "gcn"), ("nr", "gat"), ("nr", "mlp"), ("nc", "hgcn"), ("pdp", "hgcn")],
)
def test_it_resolves_away_where_it_means_nothing(small_tree, task, model):
    spec = RunSpec(task=task, model=model)
    assert resolve(small_tree, spec.but(head="ball")) == resolve(small_tree, spec)
    assert "head" not in settings_of(task, model)
