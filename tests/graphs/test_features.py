import numpy as np
import pytest
import torch
from sklearn import preprocessing
from sklearn.feature_extraction.text import TfidfTransformer

from engine import Graph, InputError, RunSpec, load_graph, train
from engine.graphs import features
from engine.graphs.features import input_features, input_size, scaled, varied
from engine.models import MODELS
from engine.models.inputs import SparseFeatures
from tests.helpers import network_of


@pytest.fixture
def wordy(small_tree):
    table = np.random.default_rng(0).random((40, 300))
    table[table < 0.97] = table[3] = 0
    return Graph.from_edges("wordy", small_tree.edges, features=table / 3, root=0)


def test_scalings_are_scikit_learns(wordy):
    table = wordy.features
    expected = {
        "sum": preprocessing.normalize(table, "l1"),
        "length": preprocessing.normalize(table),
        "standard": preprocessing.scale(table.astype(float)),
        "tf-idf": TfidfTransformer().fit_transform(table).toarray(),
    }
    for scaling, values in expected.items():
        np.testing.assert_allclose(scaled(table, scaling), values, atol=1e-5)


@pytest.mark.parametrize("kind", ["given", "structural", "both"])
@pytest.mark.parametrize("degree", ["none", "log", "one-hot"])
@pytest.mark.parametrize("scaling", ["length", "standard"])
def test_the_size_is_known_beforehand(wordy, kind, degree, scaling):
    table = input_features(wordy, kind, scaling=scaling, degree=degree)
    columns, filled = input_size(wordy, kind, scaling=scaling, degree=degree, noisy=False)
    assert (table.shape, table.dtype) == ((40, columns), np.float32)
    assert np.count_nonzero(table) <= filled <= 1.5 * np.count_nonzero(table)


def test_gamma_follows_the_recurrence_and_noise_has_its_deviation():
    graph, random = load_graph("tree1111"), np.random.default_rng(0)
    inherited = varied(graph, gamma=0.4, noise=0, random=random).features
    parents, children = graph.edges.T
    expected = 0.4 * inherited[parents] + graph.features[children]
    np.testing.assert_allclose(inherited[children], expected, atol=1e-6)
    added = varied(graph, gamma=0, noise=0.3, random=random).features - graph.features
    assert added.std() == pytest.approx(0.3, rel=0.01)


@pytest.mark.parametrize(
    ("name", "settings", "cause"),
    [("grid:4,4", {"gamma": 0.5}, "is no tree"), ("karate", {"noise": 1}, "karate has none")],
)
def test_changes_that_would_do_nothing_are_refused(name, settings, cause):
    with pytest.raises(InputError, match=cause):
        train(name, RunSpec(**settings))


@pytest.mark.parametrize("model", [name for name in MODELS if name != "points"])
def test_sparse_features_give_the_dense_loss_and_gradients(wordy, monkeypatch, model):
    def measured(*, sparse):
        network = network_of(wordy, model=model, curvature="learn", clip=True)
        assert isinstance(network.encoder.plan.features, SparseFeatures) == sparse
        loss = network(None)[0]
        return loss, torch.autograd.grad(loss, list(network.parameters()), materialize_grads=True)

    ours = measured(sparse=True)
    monkeypatch.setattr(features, "_SPARSE_FROM_COLUMNS", 10**6)
    torch.testing.assert_close(ours, measured(sparse=False), rtol=1e-3, atol=1e-5)


def test_dropout_on_sparse_features_has_the_gradient_of_what_it_left(wordy):
    encoder = network_of(wordy, model="mlp", dropout=0.5).encoder
    dropped, weight = encoder.dropout(encoder.plan.features), torch.eye(300)[None].requires_grad_()
    left, table = dropped.mapped_by(weight)[0], torch.tensor(wordy.features.T)
    assert torch.equal(left, 2 * table * (left != 0))
    assert left.count_nonzero() / table.count_nonzero() == pytest.approx(0.5, abs=0.1)
    left.square().sum().backward()
    torch.testing.assert_close(weight.grad[0], 2 * left @ left.T)
