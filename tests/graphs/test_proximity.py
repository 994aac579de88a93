import itertools

import networkx as nx
import numpy as np
import pytest
from scipy import sparse

from engine import Graph, InputError, load_graph
from engine.graphs import proximity as module
from engine.graphs import walk_estimate
from engine.graphs.datasets.pickles import unpickle
from engine.graphs.proximity import (
    KINDS,
    MAX_ORDER,
    estimate_entries,
    is_dense,
    neighbourhood,
    proximity,
)

MATRICES = list(itertools.product(KINDS, range(1, MAX_ORDER + 1)))


def digraph(*arcs, nodes=None):
    names = nodes and range(nodes)
    return Graph.from_edges("test", np.concatenate(arcs), names=names, directed=True, root=0)


def star(hub, leaves):
    return np.column_stack(np.broadcast_arrays(hub, leaves))


def as_array(matrix):
    return matrix.toarray() if sparse.issparse(matrix) else matrix


def entries(matrix):
    return matrix.nnz if sparse.issparse(matrix) else np.count_nonzero(matrix)


def by_definition(graph, kind, k):
    arcs = np.zeros((graph.nodes, graph.nodes))
    arcs[tuple(graph.arcs.T)] = 1
    walks = np.linalg.matrix_power(arcs, k)
    if kind.startswith("diffusion"):
        return (walks.T if kind == "diffusion-in" else walks) > 0
    shared = walks.T @ walks if kind == "common-in" else walks @ walks.T
    return (shared > 0) & ~np.eye(graph.nodes, dtype=bool)


@pytest.mark.parametrize("route", ["as chosen", "walked"])
@pytest.mark.parametrize("seed", range(12))
def test_matrices_rows_and_estimates_follow_the_definition(seed, route, monkeypatch):
    if route == "walked":
        monkeypatch.setattr(module, "_multiplied", lambda *_: None)
    random = np.random.default_rng(seed)
    nodes = [5, 64, 65, 200][seed % 4]
    graph = digraph(random.integers(nodes, size=(nodes * (1 + seed // 4), 2)), nodes=nodes)
    for kind, k in MATRICES:
        matrix, expected = proximity(graph, kind, k), by_definition(graph, kind, k)
        assert matrix.dtype == bool
        assert np.array_equal(as_array(matrix), expected)
        assert estimate_entries(graph, kind, k) == entries(matrix) == expected.sum()
        if is_dense(nodes, expected.sum()):
            assert isinstance(matrix, np.ndarray)
        else:
            assert isinstance(matrix, sparse.csr_array)
            assert np.array_equal(matrix.indices, expected.nonzero()[1])
        for node in (0, nodes - 1):
            assert np.array_equal(neighbourhood(graph, kind, k, node), expected[node].nonzero()[0])


def test_an_undirected_edge_is_two_arcs():
    club = load_graph("karate")
    both_ways = digraph(club.edges, club.edges[:, ::-1])
    for kind, k in MATRICES:
        assert np.array_equal(as_array(proximity(club, kind, k)), by_definition(both_ways, kind, k))


def test_changing_a_matrix_does_not_change_the_next():
    graph = digraph(star(0, np.arange(1, 20)))
    proximity(graph, "diffusion-out", 1).indices[:] = 0
    assert proximity(graph, "diffusion-out", 1).indices.tolist() == list(range(1, 20))


def test_coras_first_fold_gives_the_published_matrices(shared_data, monkeypatch):
    monkeypatch.setenv("HYPERLENS_DATA", str(shared_data))
    cora = load_graph("cora-directed")
    train = cora.folds[0].train
    graph = digraph(train, nodes=cora.nodes)
    their_order = list(dict.fromkeys(train.ravel()))
    published = unpickle(
        shared_data / "cora_dhypr_folds/fold_0/train_graph_kth_order_matrices.pickle"
    )
    their_kinds = dict(zip(KINDS, ("d_i", "d_o", "n_i", "n_o"), strict=True))
    for kind, k in MATRICES:
        parts = published[f"a{k}_{their_kinds[kind]}"].state
        theirs = sparse.csr_array(
            (parts["data"], parts["indices"], parts["indptr"]), parts["_shape"]
        )
        assert (proximity(graph, kind, k)[their_order][:, their_order] != theirs).nnz == 0


@pytest.mark.parametrize("name", ["air", "cora-directed", "blog", "survey", "wiki", "dblp"])
def test_estimates_err_a_little_high(name, shared_data, monkeypatch):
    monkeypatch.setenv("HYPERLENS_DATA", str(shared_data))
    graph = load_graph(name)
    for kind, k in itertools.product(KINDS, (1, 2)):
        truth = entries(proximity(graph, kind, k))
        assert truth <= estimate_entries(graph, kind, k) <= 1.05 * truth
        with monkeypatch.context() as smallest_sample:
            smallest_sample.setattr(walk_estimate, "_WORDS_A_STEP", 0)
            assert 0.99 * truth <= estimate_entries(digraph(graph.arcs), kind, k) <= 1.4 * truth


def test_a_giant_star_is_counted_without_being_built():
    leaves = 100_000
    graph = digraph(star(0, np.arange(1, leaves + 1)))
    counts = [estimate_entries(graph, kind, 1) for kind in KINDS]
    assert counts == [leaves, leaves, leaves * (leaves - 1), 0]
    assert [estimate_entries(graph, kind, 2) for kind in KINDS] == [0] * 4
    assert len(neighbourhood(graph, "common-in", 1, 7)) == leaves - 1


def test_a_small_star_is_not_lost_among_nodes_with_far_more_walks(monkeypatch):
    monkeypatch.setattr(walk_estimate, "_WORDS_A_STEP", 0)
    cliques, leaves = 8000, 500
    clique = np.array(nx.complete_graph(6, nx.DiGraph).edges)
    spokes = star(0, np.arange(1, leaves + 1)) + 6 * cliques
    graph = digraph(*(clique + 6 * n for n in range(cliques)), spokes, spokes[:, ::-1])
    truth = cliques * len(clique) + leaves * (leaves - 1)
    assert proximity(graph, "common-out", 3).nnz == truth
    assert truth <= estimate_entries(graph, "common-out", 3) <= 1.4 * truth


@pytest.mark.parametrize(
    ("kind", "k", "node", "cause"),
    [
        ("common", 1, 0, "Choose from diffusion-in, "),
        ("common-in", 0, 0, "from 1 to 3, not 0"),
        ("common-in", 4, 0, "from 1 to 3, not 4"),
        ("common-in", 1, -1, "from 0 to 33, not -1"),
    ],
)
def test_bad_input(kind, k, node, cause):
    with pytest.raises(InputError, match=cause):
        neighbourhood(load_graph("karate"), kind, k, node)
