import itertools

import networkx as nx
import numpy as np
import pytest
from scipy.sparse import csgraph

from engine import Budget, InputError, gromov_delta, load_graph
from engine.graphs.shape import delta as delta_module
from engine.graphs.shape import far_apart
from engine.graphs.shape.blocks import Blocks
from engine.graphs.shape.searches import Links
from tests.graphs.samples import converted, distances, random_graphs, stopping_after

TABLE_3 = {
    "cora": 4, "citeseer": 6.5, "pubmed": 4.5, "disease": 0, "disease-nc": 0, "airport": 2,
    "chameleon": 2.5, "actor": 3, "usa-airports": 1.5, "brazil-airports": 1, "europe-airports": 1,
    "cornell": 2, "texas": 1.5, "wisconsin": 2,
}  # fmt: skip


def brute_force(graph):
    """By the definition. A quadruple that spans components has no gap."""
    hops, widest = distances(graph), 0
    for a, b in itertools.combinations(range(graph.nodes), 2):
        sums = np.sort(
            [hops[a, b] + hops, hops[a, :, None] + hops[b], hops[b, :, None] + hops[a]], 0
        )
        joined = np.isfinite(sums[2])
        widest = max(widest, (sums[2][joined] - sums[1][joined]).max(initial=0))
    return widest / 2


def assert_witnessed(graph, delta):
    if delta.witness is None:
        assert delta.lower == 0
        assert np.bincount(graph.components).max() < 4
        return
    corners = list(delta.witness.nodes)
    hops = csgraph.dijkstra(graph.adjacency, indices=corners)[:, corners]
    sums = (hops[0, 2] + hops[1, 3], hops[0, 1] + hops[2, 3], hops[0, 3] + hops[1, 2])
    assert len(set(corners)) == 4
    assert sums == delta.witness.sums == tuple(sorted(sums, reverse=True))
    assert sums[0] - sums[1] == 2 * delta.lower
    for (i, j), path in delta.witness.paths.items():
        assert (path[0], path[-1]) == (corners[i], corners[j])
        assert graph.adjacency[path[:-1], path[1:]].all()


def exact_delta(graph, **budget):
    delta = gromov_delta(graph, Budget(**budget))
    assert delta.exact
    assert_witnessed(graph, delta)
    return delta.lower


def tree_with_a_cycle():
    tree = nx.balanced_tree(3, 6)
    nx.add_cycle(tree, [len(tree) - 1, *range(len(tree), len(tree) + 23)])
    return tree


@pytest.mark.parametrize(
    ("make", "expected"),
    [
        (lambda: nx.balanced_tree(3, 4), 0),
        (lambda: nx.complete_graph(8), 0),
        (nx.karate_club_graph, 1),
        (lambda: nx.cycle_graph(12), 3),
        (lambda: nx.grid_2d_graph(6, 6), 5),
        (tree_with_a_cycle, 6),
        (lambda: nx.path_graph(2), 0),
        (lambda: nx.disjoint_union(nx.path_graph(50), nx.cycle_graph(8)), 2),
        (lambda: nx.path_graph(50_000), 0),
        (lambda: nx.cycle_graph(50_002), 12_500),
        (lambda: nx.grid_2d_graph(3, 400), 2),  # needs two bytes a distance
        (lambda: nx.grid_2d_graph(3, 250), 2),  # sums overflow one byte
        (lambda: nx.circular_ladder_graph(600), 150),
    ],
)
def test_closed_forms(make, expected):
    assert exact_delta(converted(make()), seconds=np.inf) == expected


def test_the_largest_grid_is_settled_without_a_table():
    assert exact_delta(load_graph("grid:300,300"), megabytes=0) == 299


@pytest.mark.parametrize("nodes", range(4, 22))
def test_cycles_with_and_without_a_table(nodes):
    cycle = converted(nx.cycle_graph(nodes))
    assert exact_delta(cycle) == exact_delta(cycle, megabytes=0) == brute_force(cycle)


@pytest.mark.parametrize("seed", range(30))
def test_random_graphs_agree_with_brute_force(seed, monkeypatch):
    for graph in random_graphs(seed):
        truth = brute_force(graph)
        assert exact_delta(graph) == truth
        with monkeypatch.context() as patch:
            patch.setattr(delta_module, "_SMALL_BLOCK", 0)  # the route that large blocks take
            patch.setattr(far_apart, "_STEPS_A_CALL", 0)  # a pause after every pair
            assert exact_delta(graph) == truth
            budgets = [Budget(seconds=0), Budget(megabytes=0)]
            for budget in budgets + [stopping_after(polls) for polls in (1, 4, 9, 14, 18, 25)]:
                delta = gromov_delta(graph, budget)
                assert delta.lower <= truth <= delta.upper
                assert_witnessed(graph, delta)


@pytest.mark.parametrize("seed", range(5))
def test_blocks_are_those_of_networkx(seed):
    for graph in random_graphs(seed):
        blocks, found = Blocks(Links.of(graph)), []
        for index, bound in enumerate(blocks.diameter_bounds):
            block, members = blocks.cut_out(index)
            hops = [block.hops_from(node) for node in range(block.nodes)]
            assert (hops == distances(graph)[np.ix_(members, members)]).all()
            assert np.max(hops) <= bound
            found.append(sorted(members.tolist()))
        expected = nx.biconnected_components(nx.Graph(graph.edges.tolist()))
        assert sorted(found) == sorted(map(sorted, expected))


def test_a_table_that_does_not_fit_gives_an_interval_and_its_size():
    graph = load_graph("grid:20,50")
    delta = gromov_delta(graph, Budget(megabytes=0.5))
    assert delta.lower <= 19 < delta.upper
    assert exact_delta(graph, megabytes=delta.megabytes_wanted) == 19


@pytest.mark.parametrize("budget", [{"seconds": -1}, {"megabytes": float("nan")}])
def test_a_budget_is_checked(budget):
    with pytest.raises(InputError, match=f"0 {next(iter(budget))} or more"):
        Budget(**budget)


@pytest.mark.parametrize(("name", "published"), TABLE_3.items())
def test_table_3_of_the_microscope_paper(name, published, shared_data, monkeypatch):
    monkeypatch.setenv("HYPERLENS_DATA", str(shared_data))
    monkeypatch.setenv("HYPERLENS_OFFLINE", "1")
    assert exact_delta(load_graph(name), seconds=np.inf) == published
