"""The fast path against plain geoopt and PyG, in values and gradients."""

import pytest
import torch
from torch.testing import assert_close

from benchmarks.baseline import PLAIN_TASKS
from engine.graphs.catalogue import load_named
from engine.graphs.graph import Graph
from tests.helpers import network_of


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        *(("tree:3,3", {"curvature": c, "dim": dim}) for c in (0, 0.1, 4) for dim in (2, 16)),
        ("tree", {"dim": 2}),  # several bands of pairs
        ("tree:3,3", {"task": "nr", "curvature": 0.3, "layers": 4, "last_activation": True}),
        ("tree:3,3", {"task": "nr", "aggregation": "sum", "self_weight": 0}),
        ("tree:3,4", {"task": "nc", "classes": "labels", "dim": 5}),
        *(("grid:9,9", {"task": "lp", "curvature": c, "dim": 16}) for c in (0, 1)),
    ],
)
def test_values_and_gradients_match(name, settings):
    graph = load_named(name)
    # geoopt's ball is an oracle only well inside its rim.
    graph = Graph.from_edges(
        name, graph.edges, features=graph.features / 4, labels=graph.labels, root=0
    )
    network = network_of(graph, **settings)
    task, twins, negatives = network.spec.task, [], []
    plain = PLAIN_TASKS[task](graph, network.spec, torch.float64)

    linears = [
        (a.linear, b) for a, b in zip(network.encoder.layers, plain.encoder.layers, strict=True)
    ]
    if task == "pdp":
        network.task.slope.data += 0.3
        network.task.intercept.data += 0.2
        twins = [(network.task.slope, plain.slope), (network.task.intercept, plain.intercept)]
    elif task == "lp":
        network.draw_examples()
        drawn = network.task.links.negatives
        negatives = [drawn.order[0][drawn.places[drawn.weights > 0].T]]
    else:
        linears.append((network.task.head.linear, plain.head))
    twins += [
        (getattr(a, part), getattr(b, part)) for a, b in linears for part in ("weight", "bias")
    ]
    for ours, theirs in twins:
        theirs.data = ours.data.double().view_as(theirs)

    (loss, stress), (expected_loss, expected_val) = network(None), plain(*negatives)
    assert loss.item() == pytest.approx(expected_loss.item(), rel=1e-5)
    assert stress[1].item() == pytest.approx(float(expected_val), rel=1e-5)
    (loss.sum() + expected_loss).backward()
    for ours, theirs in twins:
        scale = theirs.grad.abs().max().item()
        assert_close(
            ours.grad.double().view_as(theirs), theirs.grad, rtol=0, atol=1e-4 * scale + 1e-7
        )


@pytest.mark.parametrize("c", [0.01, 1])
def test_a_learned_curvatures_gradient_matches_finite_differences(small_tree, c):
    network = network_of(small_tree, curvature="learn")
    logarithm = network.curvature.logarithm
    logarithm.data.fill_(c).log_()
    network(None)[0].backward()
    losses = []
    for step in (0.05, -0.1):
        logarithm.data += step
        losses.append(network(None)[0].item())
    assert logarithm.grad.item() == pytest.approx((losses[0] - losses[1]) / 0.1, rel=0.02)
