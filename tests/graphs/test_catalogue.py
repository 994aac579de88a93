from pathlib import Path

import networkx as nx
import numpy as np
import pytest

from engine import Graph, InputError, load_graph
from engine.graphs.catalogue import CATALOGUE


def as_networkx(graph):
    return nx.from_scipy_sparse_array(graph.adjacency)


@pytest.mark.parametrize(
    ("name", "nodes", "edges", "depth"),
    [
        ("tree", 781, 780, 4),
        ("tree:2,3", 15, 14, 3),
        ("grid", 784, 1512, 28),
        ("wide-tree", 1501, 1500, 4),
        ("tree1111", 1111, 1110, 3),
        ("karate", 34, 78, 3),
        ("mammals", 1182, 1182, 9),
    ],
)
def test_sizes(name, nodes, edges, depth):
    graph = load_graph(name)
    assert (graph.nodes, len(graph.edges), graph.depths.max()) == (nodes, edges, depth)
    assert graph.depths.min() == 0


def test_generated_graphs_are_the_papers():
    assert nx.is_isomorphic(as_networkx(load_graph("tree:3,3")), nx.balanced_tree(3, 3))
    assert nx.is_isomorphic(as_networkx(load_graph("grid:4,6")), nx.grid_2d_graph(4, 6))
    wide = load_graph("wide-tree")
    assert np.bincount(wide.depths).tolist() == [1, 100, 200, 400, 800]
    assert wide.features.shape == (1501, 100)
    assert (wide.features != 0).mean() == pytest.approx(0.1, abs=0.005)


def test_mammals_are_the_published_hierarchy(shared_data):
    rows = (shared_data / "wordnet_mammals/wordnet_mammal_hypernyms.tsv").read_text().splitlines()
    closure = nx.DiGraph(pair for row in rows if len(set(pair := tuple(row.split("\t")))) == 2)
    ours = load_graph("mammals")
    shapes = [nx.transitive_reduction(closure).to_undirected(), as_networkx(ours)]
    assert sorted(d for _, d in shapes[0].degree) == sorted(d for _, d in shapes[1].degree)
    assert ours.hops[ours.names.index("dog"), ours.names.index("carnivore")] == 2
    assert ours.names[ours.centre] == "placental"


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("tre", "neither a file nor a known graph"),
        ("tree:3", "tree:BRANCHING,DEPTH"),
        ("tree:-3,x", "whole numbers"),
        ("tree:1,4", "branching of tree must be from 2 to 20"),
        ("tree:20,12", "may have 500,000 nodes"),
        ("karate:3", "fixed size"),
    ],
)
def test_bad_names(name, message):
    with pytest.raises(InputError, match=message):
        load_graph(name)


def test_hops_match_networkx_and_skip_other_components():
    theirs = nx.gnp_random_graph(40, 0.05, seed=1)
    graph = Graph.from_edges("random", list(theirs.edges), names=range(40))
    expected = np.nan_to_num(nx.floyd_warshall_numpy(theirs), posinf=0)
    assert np.array_equal(graph.hops, expected)
    assert f"{nx.number_connected_components(theirs)} components" in graph.notes[0]


@pytest.mark.parametrize("seed", range(5))
def test_a_trees_default_root_is_its_centre(seed):
    tree = nx.random_labeled_tree(60, seed=seed)
    assert Graph.from_edges("tree", list(tree.edges)).root in nx.center(tree)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"edges": [(0, 0)]}, "no edge"),
        ({"edges": [(0, -1)], "names": "ab"}, "from 0 to 1"),
        ({"edges": [(0, 1.5)]}, "pairs of whole numbers"),
        ({"edges": [[0, 1, 2], [1, 2, 3]]}, "pairs of whole numbers"),
        ({"features": [[1], [np.nan]]}, "node '1' are not finite"),
        ({"features": [[1]]}, "one row for each"),
        ({"names": "aa"}, "name of its own"),
        ({"signs": [1]}, "must be directed"),
        ({"signs": [0], "directed": True}, "must be \\+1 or −1"),
        ({"signs": [1, 1], "directed": True}, "one for each"),
    ],
)
def test_bad_graphs(settings, message):
    with pytest.raises(InputError, match=message):
        Graph.from_edges("bad", **{"edges": [(0, 1)]} | settings)


def test_arcs_are_distinct_and_sorted_and_keep_their_first_sign():
    pairs, signs = [(2, 1), (1, 1), (1, 0), (0, 1), (2, 1)], [-1, -1, 1, -1, 1]
    graph = Graph.from_edges("votes", pairs, directed=True, signs=signs)
    assert graph.arcs.tolist() == [[0, 1], [1, 0], [2, 1]]
    assert (graph.signs.tolist(), graph.signs.dtype) == ([-1, 1, -1], np.int8)
    assert graph.edges.tolist() == [[0, 1], [1, 2]]
    assert graph.undirected().digest == Graph.from_edges("plain", pairs).digest


def test_direction_and_signs_enter_the_digest():
    ways = [{}, {"directed": True}, *({"directed": True, "signs": [s]} for s in (1, -1))]
    graphs = [Graph.from_edges("pair", [pair], **way) for way in ways for pair in [(0, 1), (1, 0)]]
    assert len({graph.digest for graph in graphs}) == len(graphs) - 1


def test_an_undirected_graph_keeps_the_digest_that_stored_runs_know():
    assert load_graph("karate").digest == "ad95a637c49c36a5c163224f"


def test_tree1111_has_standard_normal_features_that_owe_nothing_to_the_parent():
    graph = load_graph("tree1111")
    assert graph.edges.tolist() == sorted(map(list, nx.balanced_tree(10, 3).edges))
    assert graph.features.shape == (1111, 1000)
    assert (graph.features.mean(), graph.features.std()) == pytest.approx((0, 1), abs=0.005)
    assert graph.features[graph.edges].prod(axis=1).mean() == pytest.approx(0, abs=0.005)


@pytest.mark.parametrize(("name", "communities"), [("digraph", 4), ("digraph:2000,7", 7)])
def test_the_digraph_has_communities_hubs_and_signs_to_learn(name, communities):
    graph = load_graph(name)
    assert (graph.features, len(set(graph.labels)), graph.notes) == (None, communities, ())
    sources, targets = np.array(graph.labels)[graph.arcs.T]
    within = sources == targets
    assert 0.85 < within.mean() < 0.95
    assert 3 < len(graph.arcs) / graph.nodes < 5
    assert 1.1 < len(graph.arcs) / len(graph.edges) < 1.2
    popularity = np.sort(np.bincount(graph.arcs[:, 1]))
    assert popularity[-graph.nodes // 10 :].sum() > len(graph.arcs) / 2

    positive = graph.signs > 0
    assert 0.7 < positive.mean() < 0.8
    assert positive[within].mean() > 0.5 > positive[~within].mean()
    # Among arcs within communities, the target alone nearly decides the sign.
    votes = np.bincount(graph.arcs[within, 1], graph.signs[within])
    assert np.abs(votes).sum() > 0.9 * within.sum()


def test_every_entry_is_in_the_manual_and_has_a_title_of_its_own():
    manual = (Path(__file__).parents[2] / "docs/data.md").read_text("utf-8")
    assert not [key for key in CATALOGUE if f"\n| `{key}`" not in manual]
    assert len({entry.title for entry in CATALOGUE.values()}) == len(CATALOGUE)
