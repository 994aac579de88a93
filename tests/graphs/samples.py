"""Small graphs of many kinds, and budgets that end at a chosen moment."""

import itertools

import networkx as nx
import numpy as np
from scipy.sparse import csgraph

from engine import Budget, Graph


def converted(network):
    network = nx.convert_node_labels_to_integers(network)
    return Graph.from_edges("test", list(network.edges), names=list(network))


def distances(graph):
    return csgraph.shortest_path(graph.adjacency, unweighted=True)


def random_graphs(seed):
    random = np.random.default_rng(seed)
    nodes = int(random.integers(8, 33))

    def with_chords(network, count):
        network.add_edges_from(random.integers(nodes, size=(count, 2)).tolist())
        return network

    holed = nx.grid_2d_graph(5, 7)
    holed.remove_edges_from([edge for edge in holed.edges if random.random() < 0.2])
    networks = [
        nx.gnm_random_graph(nodes, nodes, seed=seed),
        nx.gnp_random_graph(nodes, random.uniform(0.15, 0.95), seed=seed),
        nx.random_geometric_graph(nodes, 0.33, seed=seed),
        nx.barabasi_albert_graph(nodes, 2, seed=seed),
        nx.random_regular_graph(3, nodes // 2 * 2, seed=seed),
        with_chords(nx.random_labeled_tree(nodes, seed=seed), seed % 5),
        with_chords(nx.cycle_graph(nodes), seed % 4),
        nx.disjoint_union(nx.cycle_graph(4 + seed % 9), nx.gnm_random_graph(14, 20, seed=seed)),
        holed,
    ]
    return [converted(network) for network in networks]


def stopping_after(polls):
    clock = itertools.count()
    return Budget(called_off=lambda: next(clock) >= polls)
