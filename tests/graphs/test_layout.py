import math

import numpy as np
import pytest
import torch

from engine import Graph, load_graph
from engine.geometry.space import Space
from engine.graphs.features import input_features
from engine.graphs.layout import tree_layout


@pytest.mark.parametrize("c", [0, 0.1, 4])
def test_every_edge_has_the_length_asked_for(small_tree, c):
    points = tree_layout(small_tree, Space(c), 1.5)
    lengths = Space(c).pair_distances(points, *torch.tensor(small_tree.edges.T))
    assert lengths.tolist() == pytest.approx([1.5] * 39)


def test_long_edges_give_sarkars_construction(small_tree):
    # A node's four edges meet at right angles, so cosh d = cosh² 4 for neighbouring siblings.
    distances = Space(1.0).all_distances(tree_layout(small_tree, Space(1.0), 4))
    assert distances[4, 5].item() == pytest.approx(math.acosh(math.cosh(4) ** 2))
    assert distances[0, 4].item() == pytest.approx(distances[4, 5].item())


def test_other_components_get_places_of_their_own():
    graph = Graph.from_edges("pieces", [(0, 1), (1, 2), (3, 4)], names="abcdef")
    distances = Space(1.0).all_distances(tree_layout(graph, Space(1.0), 1))
    assert (distances + torch.eye(6)).min() > 0.5


def test_structural_features_tell_twins_apart_and_keep_branches_together():
    graph = load_graph("tree:3,4")
    features = input_features(graph, "structural")
    apart = np.linalg.norm(features[:, None] - features[None], axis=-1)
    assert apart[graph.hops == 2].min() > 1
    assert apart[graph.hops == 2].mean() < 0.7 * apart[graph.hops == 8].mean()
