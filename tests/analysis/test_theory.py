import itertools
import math
from dataclasses import replace

import geoopt
import networkx as nx
import numpy as np
import pytest
import torch

from engine import Graph, InputError, ball_coordinates, load_graph, sweep, theory_scores, train
from engine.analysis import embedding
from engine.analysis.metrics import METRICS
from engine.runs.export import predictions_table
from engine.runs.theory import theory_by_curvature, theory_of
from tests.helpers import plain

HEAD = "task.head.linear.weight"
PATH = Graph.from_edges("path", [(n, n + 1) for n in range(8)], root=0)


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    """By name, a graph and a run on it."""
    tree = load_graph("tree:3,3")
    random = np.random.default_rng(0)
    values = np.where(np.arange(40) % 9, 500 + 100 * random.integers(4, size=40), np.nan)
    own = replace(tree, targets=values, lengths=random.uniform(0.5, 2, 39))
    ball = plain(task="nr", head="ball", dim=3, epochs=15, learning_rate=0.05)
    asked = {
        "ball": (tree, ball.but(curvature=0.5, learning_rate=0.02)),  # In geoopt's range.
        "flat": (tree, ball.but(curvature=0)),
        "learned": (tree, ball.but(curvature="learn")),
        "hybonet": (tree, ball.but(model="hybonet")),
        "hybonet-flat": (tree, ball.but(model="hybonet", curvature=0)),
        "dhypr": (tree, ball.but(model="dhypr")),
        "mlp": (tree, ball.but(model="mlp")),
        "flat tangent": (tree, ball.but(head="tangent", curvature=0)),
        "own targets": (own, ball.but(seed=3)),
        "control": (tree, ball.but(control=True)),
        "path": (PATH, ball.but(dim=2, epochs=1)),
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HYPERLENS_CACHE", str(tmp_path_factory.mktemp("store")))
        return {name: (graph, train(graph, spec)) for name, (graph, spec) in asked.items()}


TRAINED = [
    "ball", "flat", "learned", "hybonet", "hybonet-flat", "dhypr", "mlp", "flat tangent",
    "own targets", "control",
]  # fmt: skip


def placed(runs, points, weights=(1, 0), c=1.0):
    """A run on the path, with these normal coordinates and this head."""
    result = runs["path"][1]
    return replace(
        result,
        spec=result.spec.but(curvature=c),
        frames=(replace(result.final, curvature=c),),
        points=np.array(points, dtype=float),
        weights={HEAD: np.array([weights], dtype=np.float32)},
    )


def along_x(places):
    return [(x, 0) for x in places]


def graph_distances(graph):
    network = nx.Graph()
    lengths = np.ones(len(graph.edges)) if graph.lengths is None else graph.lengths
    network.add_nodes_from(range(graph.nodes))
    network.add_weighted_edges_from(zip(*graph.edges.T.tolist(), lengths, strict=True))
    return nx.floyd_warshall_numpy(network)


def test_every_figure_matches_brute_force_with_geoopts_distances(runs):
    graph, result = runs["ball"]
    z, w, c = ball_coordinates(result), result.weights[HEAD][0].astype(float), result.curvature
    ball = geoopt.PoincareBall(torch.tensor(c, dtype=torch.float64))
    d = ball.dist(torch.tensor(z)[:, None], torch.tensor(z)[None]).numpy()
    hops, pairs = graph_distances(graph), list(itertools.combinations(range(graph.nodes), 2))
    chord = {(i, j): math.dist(z[i], z[j]) for i, j in pairs}
    differing = [(i, j) for i, j in pairs if 0 != graph.depths[i] != graph.depths[j] != 0]
    squeeze = {p: hops[p] / d[p] for p in pairs}
    cosine = {(i, j): abs(w @ (z[i] - z[j])) / math.hypot(*w) / chord[i, j] for i, j in differing}
    radius = [math.sqrt(c) * math.hypot(*point) for point in z]

    theory = theory_of(graph, result)
    for ending, skipped, skipped_differing in [("", 0, 0), ("_robust", 7, 3)]:  # Of 780 and 378.
        squeezes, shares = sorted(squeeze.values()), sorted(chord[p] / d[p] for p in pairs)
        contraction, expansion = squeezes[-1 - skipped], 1 / squeezes[skipped]
        xi, zeta = shares[skipped], shares[-1 - skipped]
        rho = sorted(cosine.values())[skipped_differing]
        eta = sorted(max(radius[i], radius[j]) for i, j in pairs)[-1 - skipped]
        alpha, beta = math.hypot(*w) * xi * rho / contraction, math.hypot(*w) * zeta * expansion
        expected = {
            "contraction": contraction, "expansion": expansion,
            "distortion": contraction * expansion, "xi": xi, "zeta": zeta, "rho": rho, "eta": eta,
            "alpha": alpha, "beta": beta, "model_distortion": beta / alpha,
            "model_distortion_bound": contraction * expansion / ((1 - eta**2) * rho),
        }  # fmt: skip
        found = {name: theory.scores[name + ending] for name in expected}
        assert found == pytest.approx(expected, rel=1e-6)
    assert {name: pair[:2] for name, pair in theory.worst.items()} == {
        "contraction": max(squeeze, key=squeeze.get),
        "expansion": min(squeeze, key=squeeze.get),
        "rho": min(cosine, key=cosine.get),
    }
    assert len(theory.scores) == 22
    assert all(METRICS[name].meaning for name in theory.scores)


@pytest.mark.parametrize("name", TRAINED)
def test_theorem_4_1_bounds_the_models_own_predictions(runs, name):
    graph, result = runs[name]
    theory, table = theory_of(graph, result), predictions_table(graph, result)
    first, second = np.triu_indices(graph.nodes, 1)
    rises, gaps = (abs(table[key][first] - table[key][second]) for key in ("predicted", "true"))
    slopes = rises / graph_distances(graph)[first, second]
    least, greatest = slopes[gaps > 0].min(), slopes.max()
    assert 0 < theory.scores["alpha"] <= least < greatest <= theory.scores["beta"]
    assert theory.slopes == pytest.approx((least, greatest), abs=1e-5 * max(greatest, 1))


@pytest.mark.parametrize("name", ["ball", "learned", "hybonet", "dhypr", "own targets"])
def test_proposition_4_5_is_an_upper_bound_and_no_equality(runs, name):
    scores = theory_scores(*runs[name])
    assert (1 - scores["eta"] ** 2) / 2 <= scores["xi"] < scores["zeta"] < 0.5
    for ending in ("", "_robust"):
        bound = scores[f"model_distortion_bound{ending}"]
        assert scores[f"distortion{ending}"] < scores[f"model_distortion{ending}"] < 0.999 * bound


@pytest.mark.parametrize(
    ("name", "gain"), [("mlp", 1), ("flat", 0.5), ("flat tangent", 0.5), ("hybonet-flat", 0.5)]
)
def test_proposition_4_3_in_flat_space(runs, name, gain):
    scores = theory_scores(*runs[name])
    assert (scores["xi"], scores["zeta"], scores["eta"]) == pytest.approx((gain, gain, 0))
    for figure in ("model_distortion", "model_distortion_bound"):
        assert scores[figure] == pytest.approx(scores["distortion"] / scores["rho"])


@pytest.mark.parametrize("c", [0.25, 1, 9])
def test_proposition_4_4_on_a_path_along_a_geodesic(runs, c):
    """Node n is at tanh(√c·n/4)/√c, so the first edge's chord is longest and the last's least."""
    scores = theory_scores(PATH, placed(runs, along_x(np.arange(9) / 2), weights=(3, 4), c=c))
    at = np.tanh(math.sqrt(c) * np.arange(9) / 4) / math.sqrt(c)
    xi, zeta = 2 * (at[8] - at[7]), 2 * at[1]
    expected = {
        "contraction": 2, "expansion": 0.5, "distortion": 1, "xi": xi, "zeta": zeta, "rho": 0.6,
        "alpha": 1.5 * xi, "beta": 2.5 * zeta, "model_distortion": zeta / (0.6 * xi),
        "model_distortion_bound": math.cosh(2 * math.sqrt(c)) ** 2 / 0.6,
    }  # fmt: skip
    assert {name: scores[name] for name in expected} == pytest.approx(expected)


def test_the_figures_are_continuous_at_zero_curvature(runs):
    points = np.random.default_rng(0).normal(size=(9, 2))
    flat, nearly = (theory_scores(PATH, placed(runs, points, c=c)) for c in (0.0, 1e-8))
    assert nearly == pytest.approx(flat | {"eta": nearly["eta"], "eta_robust": nearly["eta"]})
    assert 0 < nearly["eta"] < 1e-3


@pytest.mark.parametrize("c", [0.0, 1.0])
def test_coincident_points_give_infinity_beside_a_finite_quantile(runs, c):
    theory = theory_of(PATH, placed(runs, along_x([0, 1, 1, 15, 4, 5, 6, 7, 15]), c=c))
    infinite = {name for name, value in theory.scores.items() if value == math.inf}
    assert infinite == {"contraction", "distortion", "model_distortion", "model_distortion_bound"}
    assert (theory.scores["rho"], theory.scores["alpha"], theory.coincident) == (0, 0, 2)
    assert theory.worst["contraction"] == (3, 8, 5, 0)
    assert theory.scores["distortion_robust"] == pytest.approx(2 * 14)  # Of nodes 0, 2 and 2, 3.


def test_points_a_hair_apart_far_out_do_not_coincide(runs):
    scores = theory_scores(PATH, placed(runs, along_x([*range(8), 7 + 1e-9])))
    assert scores["contraction"] == pytest.approx(1e9, rel=1e-3)


def test_a_collapsed_embedding_or_a_dead_head_gives_no_nan(runs):
    collapsed = theory_scores(PATH, placed(runs, np.ones((9, 2))))
    assert (collapsed["distortion"], collapsed["model_distortion"]) == (math.inf, math.inf)
    assert (collapsed["expansion"], collapsed["xi"], collapsed["rho_robust"]) == (0, None, None)
    dead = theory_scores(PATH, placed(runs, along_x(range(9)), weights=(0, 0)))
    assert (dead["rho"], dead["beta"], dead["model_distortion"]) == (0, 0, math.inf)


def test_equal_targets_do_not_drive_rho_to_zero(runs):
    """A perfect fit: x is the depth, so the chord between nodes of one depth is level."""
    graph, result = runs["flat"]
    points = np.column_stack([graph.depths, np.arange(40) / 40, np.zeros(40)])
    perfect = replace(result, points=points, weights={HEAD: np.array([[2.0, 0, 0]])})
    theory = theory_of(graph, perfect)
    first, second = theory.worst["rho"][:2]
    assert graph.depths[first] != graph.depths[second]
    assert theory.scores["rho"] == pytest.approx(1 / math.hypot(1, (39 - 4) / 40))


def test_other_runs_have_the_embeddings_figures_alone(small_tree):
    distances = train(small_tree, plain(epochs=3))
    scores = theory_scores(small_tree, distances)
    assert scores["distortion"] == pytest.approx(distances.embedding["worst_distortion"])
    others = [{"task": "nr"}, {"task": "nr", "model": "gat"}, {"task": "nc", "model": "mlp"}]
    for settings in others:
        result = train(small_tree, plain(epochs=1, **settings))
        assert theory_scores(small_tree, result).keys() == scores.keys()
    assert len(scores) == 6
    with pytest.raises(InputError, match="not trained on path"):
        theory_scores(PATH, distances)


def test_a_large_graph_gets_bounds_from_a_sample(runs, monkeypatch):
    graph, result = runs["ball"]
    exact = theory_of(graph, result)
    monkeypatch.setattr(embedding, "ALL_PAIRS_UP_TO", 10)
    monkeypatch.setattr(embedding, "_SOURCES", 3)
    monkeypatch.setattr(embedding, "all_distances", None)
    sampled = theory_of(replace(graph), result)
    assert (exact.exact, sampled.exact, sampled.pairs) == (True, False, 3 * 39)
    assert sampled.scores["distortion"] < exact.scores["distortion"]
    for name in (name for name in exact.scores if not name.endswith("_robust")):
        assert METRICS[name].sign * (exact.scores[name] - sampled.scores[name]) >= 0
    worst = sampled.worst["contraction"]
    assert worst.in_graph == graph_distances(graph)[worst.first, worst.second]


def test_a_sweep_is_gathered_by_curvature_and_seed(small_tree):
    spec = plain(task="nr", head="ball", epochs=2)
    results = sweep(small_tree, spec, curvatures=[0, 1], seeds=2, workers=1).runs
    table = theory_by_curvature(small_tree, results)
    assert {c: list(seeds) for c, seeds in table.items()} == {0: [0, 1], 1: [0, 1]}
    assert table[1][1] == {"mae": results[3].test["mae"]} | theory_scores(small_tree, results[3])
    with pytest.raises(InputError, match="one model and one dimension"):
        theory_by_curvature(small_tree, results * 2)
