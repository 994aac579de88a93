import json
import math

import pytest

from engine import Graph, InputError, train
from engine.figures.theory_charts import factors_figure
from engine.figures.theory_wording import factors_summary, figure_text
from engine.figures.worst_pairs import worst_pairs_figure
from engine.graphs.distances import shortest_path
from engine.runs.theory import theory_of
from tests.helpers import plain
from tests.test_cli import run


def seeds(*pairs):
    return {
        seed: {"mae": mae, "model_distortion": k, "model_distortion_bound": 3 * k, "eta": 0.6}
        | {"model_distortion_robust": 7.0}
        for seed, (mae, k) in enumerate(pairs)
    }


TABLE = {
    10: seeds((0.9, math.inf), (0.7, math.inf), (0.8, 50)),
    0: seeds((0.5, 10), (0.4, 20), (0.9, 90)),
    1: seeds((0.1, 30), (0.3, 40), (0.2, math.inf)),
}


def panel(figure, number):
    axis = f"y{number}".removesuffix("1")
    return {trace.name: trace for trace in figure.data if trace.yaxis == axis}


def test_panels_hold_medians_seeds_the_bound_and_what_is_infinite():
    figure = factors_figure(TABLE)
    titles = [note.text.split()[0] for note in figure.layout.annotations]
    assert titles == ["Test", "Model", "Outermost", "Room"]
    errors, distortions = panel(figure, 1), panel(figure, 2)
    assert (errors["Flat (c = 0)"].y, errors["Median"].y) == ((0.5,), (0.2, 0.8))
    assert errors["Each seed"].y == (0.5, 0.4, 0.9, 0.1, 0.3, 0.2, 0.9, 0.7, 0.8)
    assert distortions["Median"].y == (40, None)
    assert distortions["Proposition 4.5's bound"].y == (120, None)
    top = 10 ** figure.layout.yaxis2.range[1]
    assert distortions["Infinite, or zero"].y == pytest.approx([top] * 4)
    assert panel(figure, 4)["Median"].y == pytest.approx([0.64, 0.64])

    robust = factors_figure(TABLE, ["model_distortion"], robust=True)
    assert panel(robust, 1)["Median"].y == (7, 7)
    for names, cause in [(["delta"], "not 'delta'"), (["xi"], "none of xi")]:
        with pytest.raises(InputError, match=cause):
            factors_figure(TABLE, names)


def test_the_summary_says_whether_distortion_and_error_agree():
    assert "MAE is least at c = 1 and model distortion at c = 0" in factors_summary(TABLE)
    assert "both least at c = 1" in factors_summary({c: TABLE[c] for c in (1, 10)})
    assert "infinite in the median" in factors_summary({10: TABLE[10]})
    assert factors_summary(TABLE | {3: {0: {"mae": 1}}}) is None


def test_a_sampled_figure_is_written_as_a_bound():
    written = [figure_text(name, 2.0, exact=False) for name in ("distortion", "alpha")]
    assert written == ["≥ 2", "≤ 2"]
    assert figure_text("eta", 1 - 2e-7) == "1 − 2e-07"


def test_the_worst_pairs_are_named_as_text_where_they_lie():
    ring, names = [(n, (n + 1) % 9) for n in range(9)], [f"<b>{n}" for n in range(9)]
    graph = Graph.from_edges("ring", ring, names=names, lengths=[20] + [1] * 8)
    assert shortest_path(graph, 1, 0) == [1, 2, 3, 4, 5, 6, 7, 8, 0]
    result = train(graph, plain(curvature=0, epochs=2))
    theory = theory_of(graph, result)
    notes = worst_pairs_figure(graph, result, theory).layout.annotations
    nodes = {node for pair in theory.worst.values() for node in pair[:2]}
    expected = {f"&lt;b&gt;{node}": tuple(result.final.picture[node]) for node in nodes}
    assert {note.text: (note.x, note.y) for note in notes} == expected
    assert len({(note.ax, note.ay) for note in notes}) == len(nodes)


def test_the_command_prints_infinity_as_valid_json_and_in_words():
    """With no message of its own, a leaf lies on its siblings."""
    command = "train tree:3,3 --task nr --set head=ball --set self_weight=0 --epochs 2 --theory"
    theory = json.loads(run(f"{command} --json").stdout, parse_constant=pytest.fail)["theory"]
    assert (theory["distortion"], theory["exact"], theory["pairs"]) == ("Infinity", True, 780)
    assert 1 < theory["distortion_robust"] < math.inf
    text = " ".join(run(command).stdout.split())
    assert "Distortion ↓ infinite" in text
    assert (
        "Most squeezed: node {} and node {}".format(*theory["worst_pairs"]["contraction"]) in text
    )
    assert "over pairs with different targets" in text
