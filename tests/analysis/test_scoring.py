import gzip
import io
import pickle

import mpmath
import numpy as np
import pandas as pd
import pytest

from engine import Graph, InputError, load_graph, score, train
from engine.graphs.embedding_file import read_vectors
from engine.runs.export import coordinates_table
from engine.runs.export_tables import table_csv
from tests.helpers import plain

NAMES = ["<img src=x onerror=alert(1)>", "=1+1", "**a**", "猫", "007", "NA", "a, b", "#", "'@x"]
RING = Graph.from_edges("ring", [(i, (i + 1) % 5) for i in range(5)], names=list("30412"))
POINTS = np.random.default_rng(0).uniform(-0.6, 0.6, (5, 2))
"""Row i is the node named i."""
FRAME = pd.DataFrame(POINTS, columns=["x", "y"])


def scored(graph, content, curvature):
    content = content if isinstance(content, bytes) else content.encode()
    return score(graph, read_vectors(content, "points", graph), curvature)


def npy(array):
    np.save(file := io.BytesIO(), array)
    return file.getvalue()


def lines(array, **options):
    np.savetxt(file := io.BytesIO(), array, **options)
    return file.getvalue()


def word2vec(names, points):
    rows = [f"{name} {' '.join(map(str, row))} \n" for name, row in zip(names, points, strict=True)]
    return f"{len(rows)} {len(points[0])}\n{''.join(rows)}"


@pytest.mark.parametrize(
    "settings",
    [
        {"curvature": 0},
        {"curvature": 1e-8, "dim": 1},
        {"curvature": "learn", "dim": 5},
        {"curvature": 4, "task": "lp", "model": "hybonet", "dim": 3},
        {"curvature": 100, "scale": "fixed", "learning_rate": 0.1},
    ],
)
def test_an_exported_embedding_gives_the_runs_own_scores(small_tree, settings):
    result = train(small_tree, plain(**settings))
    assert (result.final.share_at_limit > 0.5) == (result.curvature == 100)
    again = scored(small_tree, table_csv(coordinates_table(small_tree, result)), result.curvature)
    for name, value in result.embedding.items():
        assert again.scores[name] == pytest.approx(value, rel=1e-6), name


def test_any_names_find_their_nodes_in_any_order():
    graph = Graph.from_edges("path", [(i, i + 1) for i in range(8)], names=NAMES)
    line = np.arange(9.0)[:, None] * [0.6, 0.8]
    table = {"node": NAMES[::-1], "x1": line[::-1, 0], "x2": line[::-1, 1]}
    for content in (table_csv(table), word2vec(["</s>", *NAMES], [[0, 0], *line])):
        result = scored(graph, content, 0)
        np.testing.assert_array_equal(result.points, line)
        assert result.scores["embedding_stress"] == pytest.approx(0, abs=1e-20)
        assert (result.scores["worst_distortion"], result.scores["map"]) == pytest.approx((1, 1))
    assert "left out (1)" in result.notes[0]


FILES = {
    "an index": FRAME.to_csv(),
    "an index and counted titles": pd.DataFrame(POINTS).to_csv(),
    "counted titles alone": pd.DataFrame(POINTS).to_csv(index=False),
    "titles alone": FRAME.to_csv(index=False),
    "no titles": FRAME[::-1].to_csv(header=False, sep="\t"),
    "row numbers and names": FRAME.assign(node=range(5))[::-1].reset_index(drop=True).to_csv(),
    "a class": FRAME.assign(group=[1, 2, 1, 2, 1]).to_csv(index_label="Id"),
    "decimal commas": FRAME.to_csv(sep=";", decimal=","),
    "savetxt": lines(POINTS),
    "savetxt with ids": lines(np.column_stack([np.arange(5), POINTS])[::-1], delimiter=","),
    "npy": npy(np.asfortranarray(POINTS).astype(">f8")),
    "packed word2vec": gzip.compress(word2vec(range(5), POINTS).encode()),
}


@pytest.mark.parametrize("form", FILES)
def test_the_usual_files_give_the_same_points(form):
    np.testing.assert_array_equal(scored(RING, FILES[form], 0).points, POINTS[[3, 0, 4, 1, 2]])


@pytest.mark.parametrize("c", [0.25, 1])
def test_ball_and_hyperboloid_give_the_same_true_distances(c):
    ball = POINTS / c**0.5
    squares = c * (ball**2).sum(axis=1, keepdims=True)
    time, rest = (1 + squares) / (1 - squares) / c**0.5, 2 * ball / (1 - squares)
    true = np.arccosh(c * (time * time.T - rest @ rest.T) + np.eye(5)) / c**0.5
    ratios = true[np.triu_indices(5, 1)] / RING.hops[np.triu_indices(5, 1)]
    forms = [("ball", [ball]), ("lorentz", [time, rest]), ("lorentz", [rest, time])]
    for geometry, parts in forms:
        result = score(RING, dict(zip(RING.names, np.hstack(parts), strict=True)), c)
        assert (result.geometry, result.dim) == (geometry, 2)
        assert result.scores["worst_distortion"] == pytest.approx(ratios.max() / ratios.min())


def test_points_past_the_radius_limit_are_not_pulled_back():
    radii, angles = np.array([25, 26, 30, 28, 24.0]), 1e-10 * np.array([0, 1, 3, 2, 9.0])
    rest = np.sinh(radii)[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])
    with mpmath.workdps(80):
        cosh, sinh, cos = mpmath.cosh, mpmath.sinh, mpmath.cos
        ratios = [
            mpmath.acosh(cosh(r) * cosh(s) - sinh(r) * sinh(s) * cos(angles[i] - angles[j]))
            / int(RING.hops[i, j])
            for i, r in enumerate(radii.tolist())
            for j, s in enumerate(radii[:i].tolist())
        ]
    result = score(RING, np.column_stack([np.cosh(radii), rest]), 1)
    assert result.scores["worst_distortion"] == pytest.approx(float(max(ratios) / min(ratios)))
    assert np.isfinite(result.picture).all()


def test_a_large_graph_gets_estimates_and_says_so():
    grid = load_graph("grid:65,65")
    result = score(grid, np.column_stack(np.divmod(np.arange(grid.nodes), 65)), 0)
    assert result.scores["map"] == 1
    assert "estimates" in result.notes[0]


@pytest.mark.parametrize(
    ("content", "c", "cause"),
    [
        (b"", 1, "is empty"),
        (b"\x00\x01\x02\xff" * 9, 1, "not a text file"),
        (pickle.dumps(POINTS), 1, "is a pickle"),
        (npy(POINTS.astype(object)), 1, "no array of numbers"),
        (npy(POINTS)[:-9], 1, "cut short"),
        (npy(POINTS.ravel()), 1, r"shape \(10,\)"),
        (npy(POINTS[:3]), 1, "a row for each of the 5 nodes"),
        (npy(POINTS[:, :0]), 1, "no coordinates"),
        ("node,x1,x2\n", 1, "no coordinates"),
        (FRAME[:4].to_csv(), 1, "no row for 1 of the 5 nodes of ring: '4'"),
        (FRAME.to_csv() + "1,0,0\n", 1, "more than one row for '1'"),
        (FRAME.to_csv().replace(str(POINTS[2, 1]), "two"), 1, "line 4 .* 'two'"),
        (FRAME.to_csv().replace(str(POINTS[2, 1]), "nan"), 1, "'2' has a coordinate that is"),
        (word2vec(range(5), POINTS).replace("5 2", "6 2", 1), 1, "announces 6 rows and has 5"),
        (word2vec(range(5), POINTS).replace(f" {POINTS[4, 1]}", ""), 1, "'4' .* not 2 coordinates"),
        (FRAME.to_csv(), 4, "ball of radius 0.5"),
        (npy(np.column_stack([np.hypot(np.hypot(*POINTS.T), 2), POINTS])), 1, "c is about 0.25"),
        (FRAME.to_csv(), -1, "curvature must be"),
        (FRAME.to_csv(), float("nan"), "curvature must be"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_a_file_that_cannot_be_scored_gets_a_message_with_the_cause(content, c, cause):
    with pytest.raises(InputError, match=cause):
        scored(RING, content, c)


def test_a_name_is_found_without_its_last_space_or_with_its_accent_spelt_otherwise():
    graph = Graph.from_edges("path", [(0, 1), (1, 2)], names=["a ", "\xe9", "b"])
    assert scored(graph, "node,x1\nb,3\ne\u0301,2\na ,1\n", 0).points.tolist() == [[1], [2], [3]]


def test_names_that_look_like_numbers_are_names_even_with_one_missing():
    grid = load_graph("grid:3,3")
    with pytest.raises(InputError, match=r"no row for 1 .* '2,2'"):
        scored(grid, "".join(f"{name}\t0.5\t0.5\n" for name in grid.names[:-1]), 0)
