"""Each model against an independent statement of its formula."""

from functools import partial

import geoopt
import numpy as np
import pytest
import torch
from torch.testing import assert_close
from torch_geometric.nn import GATConv, GCNConv

from engine.geometry.functions import lorentz_dot
from engine.graphs.graph import Graph
from engine.models.neighbours import Neighbours
from tests import helpers
from tests.helpers import CPU, random_points

network_of = partial(helpers.network_of, features="given")
CLOSE = {"rtol": 1e-3, "atol": 1e-4}


@pytest.fixture
def graph():
    edges = [(0, 1), (1, 2), (2, 0), (2, 3), (3, 4), (3, 5)]
    return Graph.from_edges("kite", edges, features=random_points(6, 4, spread=0.3).numpy())


def mean_adjacency(graph):
    looped = torch.tensor(graph.adjacency.toarray()) + torch.eye(graph.nodes)
    return looped / looped.sum(dim=1, keepdim=True)


def points_of(network):
    return network.embed(None)[0][0].T.detach()


def affine(linear, x):
    return x @ linear.weight[0].double().T + linear.bias[0].double().T


@pytest.mark.parametrize(
    ("aggregation", "expected"),
    [
        ("sum", [3, 7, 6, 8]),
        ("mean", [1.5, 7 / 3, 3, 8]),
        ("symmetric", [1.3165, 2.7079, 2.8165, 8]),
    ],
)
def test_aggregation_on_a_path_and_a_lone_node(aggregation, expected):
    path = Graph.from_edges("path", [(0, 1), (1, 2)], names="abcd")
    values = torch.tensor([[[1.0, 2, 4, 8]]])
    looped = Neighbours(path.adjacency, aggregation, self_weight=1, device=CPU)
    assert_close(looped.aggregate(values).flatten(), torch.tensor(expected).float(), **CLOSE)
    raw = Neighbours(path.adjacency, "sum", self_weight=0, device=CPU)
    assert raw.aggregate(values).flatten().tolist() == [2, 5, 2, 8]


@pytest.mark.parametrize("width", [3, 16])
def test_gated_aggregation_has_the_right_value_and_gradient(graph, width):
    edges = Neighbours(graph.adjacency, "mean", self_weight=1, device=CPU)
    inputs = [random_points(2, width, 6).requires_grad_(), random_points(2, 1, 18).requires_grad_()]
    assert_close(edges.gated(*inputs)[:, :2], edges.gated(inputs[0][:, :2], inputs[1]))
    assert torch.autograd.gradcheck(edges.gated, inputs)


@pytest.mark.parametrize(("model", "heads"), [("gcn", 1), ("gat", 1), ("gat", 2)])
def test_flat_layers_equal_pygs(graph, model, heads):
    settings = {"layers": 1, "dim": 6, "aggregation": "symmetric", "heads": heads}
    network = network_of(graph, model=model, **settings)
    layer = GCNConv(4, 6) if model == "gcn" else GATConv(4, 6 // heads, heads)
    ours, data = network.encoder.layers[0], graph.to_pyg()
    layer.lin.weight.data, layer.bias.data = ours.weight[0], ours.bias.flatten()
    if model == "gat":
        layer.att_dst.data, layer.att_src.data = ours.score_weight.view(1, heads, 2, -1).unbind(2)
    assert_close(points_of(network).float(), layer(data.x, data.edge_index))


@pytest.mark.parametrize("c", [0.25, 4])
@pytest.mark.parametrize("attention", [False, True])
@pytest.mark.parametrize("local", [False, True])
def test_hgcn_layer_equals_the_published_one(graph, c, attention, local):
    network = network_of(graph, layers=1, curvature=c, attention=attention, local_aggregation=local)
    layer, ball = network.encoder.layers[0], geoopt.PoincareBall(torch.tensor(c).double())
    weight, bias = layer.linear.weight[0].double(), layer.linear.bias.flatten().double()
    x = ball.expmap0(torch.tensor(graph.features).double())
    h = ball.mobius_add(ball.mobius_matvec(weight, x), ball.expmap0(bias))
    weights = mean_adjacency(graph)
    if attention:
        as_target, as_source = affine(layer.gate, ball.logmap0(h)).T
        weights = weights * torch.sigmoid(as_target[:, None] + as_source[None])
    if local:
        expected = ball.expmap(h, (weights[..., None] * ball.logmap(h[:, None], h[None])).sum(1))
    else:
        expected = ball.expmap0(weights @ ball.logmap0(h))
    assert_close(points_of(network), 2 * ball.logmap0(expected), **CLOSE)


def test_hgcns_clip_equals_projecting_in_float32(graph):
    loud = Graph.from_edges("loud", graph.edges, features=graph.features * 20)
    network = network_of(loud, layers=1, clip=True, aggregation="sum", bias=False)
    ball, weight = geoopt.PoincareBall(1.0), network.encoder.layers[0].linear.weight[0]
    h = ball.mobius_matvec(weight, ball.expmap0(torch.tensor(loud.features)))
    expected = ball.expmap0((mean_adjacency(loud) > 0).float() @ ball.logmap0(h))
    assert_close(points_of(network).float(), 2 * ball.logmap0(expected), rtol=2e-3, atol=2e-3)
    assert points_of(network).norm(dim=1).max() == pytest.approx(6.21, abs=0.01)


def lorentz_linear(layer, x):
    u = affine(layer.linear, x)
    time = layer.log_reach.exp().item() * torch.sigmoid(u[:, :1]) + 1.1
    return torch.cat(
        [time, u[:, 1:] / u[:, 1:].norm(dim=1, keepdim=True) * (time**2 - 1).sqrt()], 1
    )


@pytest.mark.parametrize("c", [0.01, 1, 100])
@pytest.mark.parametrize("attention", [False, True])
def test_hybonet_layer_equals_the_published_one(graph, c, attention):
    network = network_of(graph, model="hybonet", layers=1, curvature=c, attention=attention)
    layer, sheet = network.encoder.layers[0], geoopt.Lorentz(torch.tensor(1.0).double())
    features = torch.tensor(graph.features).double() * c**0.5
    h = lorentz_linear(layer.transform, sheet.expmap0(torch.nn.functional.pad(features, (1, 0))))
    weights = mean_adjacency(graph)
    if attention:
        q, k = lorentz_linear(layer.query, h), lorentz_linear(layer.key, h)
        weights = weights * torch.sigmoid(
            (2 + 2 * sheet.inner(None, q[:, None], k[None])) / 3**0.5 + 20
        )
    total = weights @ h
    expected = total / (-sheet.inner(None, total, keepdim=True)).sqrt()
    assert_close(points_of(network), sheet.logmap0(expected)[:, 1:] / c**0.5, rtol=1e-3, atol=1e-3)


@pytest.mark.parametrize("bias", [False, True])
def test_hybonet_stays_on_the_hyperboloid_for_zero_input(graph, bias):
    layer = network_of(graph, model="hybonet", bias=bias).encoder.layers[0]
    for points in (
        layer.transform(torch.zeros(1, 5, 6), torch.float32),
        layer(torch.zeros(1, 5, 6)),
    ):
        assert_close(lorentz_dot(points, points), -torch.ones(1, 1, 6), **CLOSE)


def test_flat_hybonet_takes_a_gated_mean(graph):
    network = network_of(graph, model="hybonet-flat", layers=1, attention=True, aggregation="sum")
    layer = network.encoder.layers[0]
    h = affine(layer.transform, torch.tensor(graph.features).double())
    apart = torch.cdist(affine(layer.query, h), affine(layer.key, h))
    weights = (mean_adjacency(graph) > 0) * torch.sigmoid(-(apart**2) / 2**0.5)
    assert_close(points_of(network), weights @ h / weights.sum(dim=1, keepdim=True), **CLOSE)


def test_the_mlp_never_sees_the_edges(graph):
    other = Graph.from_edges("star", [(0, leaf) for leaf in range(1, 6)], features=graph.features)
    ours, theirs = (points_of(network_of(g, model="mlp")) for g in (graph, other))
    assert np.array_equal(ours, theirs)
