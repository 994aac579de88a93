import geoopt
import numpy as np
import pytest
import torch

from engine import InputError, load_graph, train
from engine.runs.layer_trace import trace_layers
from tests.helpers import plain

GRAPH = load_graph("tree:2,3")
C = 0.7
BALL = geoopt.PoincareBall(torch.tensor(C, dtype=torch.float64))


def traced(**settings):
    usual = {"layers": 3, "hidden": 2, "curvature": C, "self_weight": 2, "learning_rate": 0.05}
    result = train(GRAPH, plain(**usual | {"epochs": 12} | settings))
    return result, trace_layers(GRAPH, result)


def in_ball(points):
    return BALL.expmap0(torch.tensor(points) / 2)


def close(ours, theirs):
    np.testing.assert_allclose(ours, theirs, rtol=1e-4, atol=1e-5)


@pytest.mark.parametrize("model", ["hgcn", "hybonet"])
def test_the_steps_end_exactly_at_the_points_of_the_run(model):
    result, trace = traced(model=model)
    names = ["transform", "aggregate", "activate"]
    expected = [(layer, name) for layer in (1, 2, 3) for name in names][:-1]
    assert [(step.layer, step.name) for step in trace.steps] == expected
    np.testing.assert_array_equal(trace.steps[-1].points, result.points)
    heard = GRAPH.adjacency.toarray() + 2 * np.eye(GRAPH.nodes)
    close(trace.weights, heard / heard.sum(axis=1, keepdims=True))


def test_each_step_of_hgcn_is_the_published_one_in_geoopts_ball():
    result, trace = traced()
    before, transformed, aggregated, activated = trace.steps[2:6]
    weight, bias = (
        torch.tensor(result.weights[f"encoder.layers.1.linear.{name}"]).double()
        for name in ("weight", "bias")
    )
    image = BALL.mobius_matvec(weight, in_ball(before.points))
    moved = BALL.mobius_add(image, BALL.expmap0(bias.T))
    close(in_ball(transformed.points), moved)
    close(transformed.if_flat / 2, BALL.logmap0(image) + bias.T)
    close(transformed.linear + transformed.bias, transformed.if_flat / 2)
    mean = torch.tensor(trace.weights) @ BALL.logmap0(moved)
    close(in_ball(aggregated.points), BALL.expmap0(mean))
    close(in_ball(activated.points), BALL.expmap0(mean.tanh()))
    far = BALL.dist(in_ball(before.points), moved)
    close(trace.apart(before.points, transformed.points), far)


def test_hybonet_aggregates_to_the_weighted_midpoint_in_geoopts_ball():
    _, trace = traced(model="hybonet")
    transformed, aggregated = trace.steps[3:5]
    for node, weights in enumerate(torch.tensor(trace.weights)):
        midpoint = BALL.weighted_midpoint(in_ball(transformed.points), weights)
        close(in_ball(aggregated.points[node]), midpoint)
    close(aggregated.if_flat, trace.weights @ transformed.points)
    close(aggregated.linear, trace.weights @ transformed.values)


@pytest.mark.parametrize(
    ("settings", "felt"),
    [
        ({}, {"transform"}),
        ({"bias": False}, set()),
        ({"bias": False, "local_aggregation": True}, {"aggregate"}),
    ],
)
def test_the_flat_answer_differs_only_where_curvature_acts(settings, felt):
    _, trace = traced(**settings)
    assert {s.name for s in trace.steps if trace.apart(s.points, s.if_flat).max() > 1e-4} == felt


@pytest.mark.parametrize("settings", [{"model": "gcn"}, {"attention": True}, {"extra_dims": 1}])
def test_other_networks_are_refused(settings):
    with pytest.raises(InputError, match="Only HGCN and HyboNet"):
        traced(epochs=2, **settings)
