"""What the lessons on networks draw and say, also of results that they did not hope for."""

import functools
from dataclasses import replace

import numpy as np
import pytest
from scipy.special import logit

from engine import Job, ball_coordinates, load_graph, theory_scores
from engine.figures.lessons import alignment, crowding, dimension, direction, layers
from engine.graphs.proximity import KINDS
from engine.runs.export import predictions_table
from engine.runs.job import Watching
from engine.runs.layer_trace import trace_layers
from engine.studies.lessons import LESSON_RUNS, TARGETS


@functools.cache
def trained(lesson, epochs=4, **changes):
    batch = LESSON_RUNS[lesson][0].but(epochs=epochs, **changes)
    job = Job(load_graph(batch.graph), batch.specs, workers=1, watching=Watching(1))
    job.wait()
    return job.graph, job.runs


def scoring(runs, metric, score_of):
    """The runs, as if each had scored `score_of(spec)`, and the best constant 0.5."""

    def changed(run):
        value, last = score_of(run.spec), run.frames[-1]
        scores = {metric: value}
        fields = {"further": last.fit.further | scores} if metric == "direction" else scores
        fields = fields | {"constant": {metric: 0.5}}
        last = replace(last, fit=replace(last.fit, **fields))
        result = replace(run.result, val=scores, test=scores)
        return replace(run, frames=(last,), result=result)

    return [changed(run) for run in runs]


@pytest.mark.parametrize(("bias", "answer"), [(True, "transform"), (False, "none")])
def test_the_step_that_feels_curvature_is_found_from_the_weights(bias, answer):
    graph, runs = trained("layers", 20, bias=bias)
    traces = [trace_layers(graph, run.result) for run in runs]
    assert layers.explanation(*traces, 2, 3).answer == answer


def test_an_aggregation_is_drawn_from_each_neighbour_and_written_in_their_numbers():
    graph, (run, _) = trained("layers", 20, bias=True)
    trace = trace_layers(graph, run.result)
    before, after = trace.steps[:2]
    arrows = layers.step_disk(run, trace, 1, 1)["arrows"]
    assert [arrow["from"] for arrow in arrows] == before.points[[0, 1, 3, 4]].tolist()
    formula = layers.step_formula(run.spec, trace, 1, 1)
    for x, y in [*before.values[[0, 1, 3, 4]], after.values[1]]:
        assert rf"{x:z.2f}\\{y:z.2f}" in formula


@pytest.mark.parametrize(
    ("flat", "answer", "words"),
    [
        (lambda dim: 0.02 + 0.2 / dim, "narrows", "curved leads by **0.100** in the plane"),
        (lambda dim: 0.02 + 0.01 * dim, "widens", "these runs do not"),
        (lambda dim: 0.05, "stays", "these runs do not"),
        (lambda dim: 0.16 / dim, "turns", "flat leads by **0.010** in 16"),
        (lambda dim: 0.02 - 0.02 / dim, "narrows", "these runs do not"),
    ],
)
def test_the_gap_is_told_as_it_came_out(flat, answer, words):
    runs = scoring(
        trained("dimension")[1], "stress", lambda s: 0.02 if s.curvature else flat(s.dim)
    )
    both = {"tree": runs, "grid": runs}
    told = dimension.explanation(both, "tree", 4)
    assert told.answer == answer
    assert words in told.text
    assert f"{flat(4):.3f} - 0.020" in told.formula
    curved, twin = dimension.exhibit(both, "tree", 4, 121).charts[0].series
    assert (curved.medians, twin.medians) == ([0.02] * 4, [flat(dim) for dim in (2, 4, 8, 16)])


@pytest.mark.parametrize(
    ("helped", "answer", "words"),
    [
        (["distances"], "one", "A tree is not enough"),
        ([], "none", "helps with **none**. Theory expects"),
        (["distances", "depths", "branches"], "more", "Theory expects"),
    ],
)
def test_the_targets_that_curvature_helps_are_counted(helped, answer, words):
    runs = []
    for name, target in TARGETS.items():
        kind = (target.spec.task, target.spec.control)
        own = [run for run in trained("alignment")[1] if (run.spec.task, run.spec.control) == kind]

        def score(spec, name=name):
            error = 0.001 * spec.seed + (0.01 if spec.curvature and name in helped else 0.1)
            return 1 - error if spec.task == "nc" else error

        runs += scoring(own, target.metric, score)
    told = alignment.explanation(runs, "depths")
    assert told.answer == answer
    assert words in told.text
    assert ("paper does find" in told.text) == ("depths" not in helped)


@pytest.mark.parametrize(
    ("error", "answer", "words"),
    [
        (lambda c: 0.1 + c / 100, "rises", "has no rim, and ends at **0.200**"),
        (lambda c: 0.1, "level", "no price for curvature. The tangent head fares no better"),
        (lambda c: 1 / (1 + c), "falls", "no price for curvature"),
        (lambda c: 0.1 if c == 1 else 0.5, "dips", "**0.500** when flat to **0.500**"),
    ],
)
def test_the_curve_over_curvature_is_told_as_it_came_out(error, answer, words):
    runs = trained("crowding")[1]
    runs = scoring(runs, "mae", lambda s: error(s.curvature) if s.head == "ball" else 0.2)
    told = crowding.explanation(runs, "ball", 1)
    assert told.answer == answer
    assert words in told.text


@pytest.mark.parametrize(("head", "c"), [("ball", 0), ("ball", 0.1), ("tangent", 0.1)])
def test_a_heads_line_passes_through_the_nodes_that_get_its_answer(head, c):
    graph, runs = trained("crowding")
    run = next(run for run in runs if (run.spec.head, run.spec.curvature) == (head, c))
    read = ball_coordinates(run.result) if head == "ball" and c else run.points / 2
    node = np.linalg.norm(read, axis=1).argmin()
    line = crowding.level_line(run.result, predictions_table(graph, run.result)["predicted"][node])
    (a, b), (x, y) = line[-1] - line[0], read[node] - line[0]
    assert abs(a * y - b * x) < 1e-4 * (a * a + b * b)
    if head == "ball" and c:
        assert np.linalg.norm(line[0]) == pytest.approx(c**-0.5)
        eta = theory_scores(graph, run.result)["eta"]
        assert crowding.way_to_rim(run).max() == pytest.approx(eta)


@pytest.mark.parametrize("kind", KINDS)
def test_a_neighbourhood_is_drawn_with_the_arcs_that_make_it(kind):
    graph, (run, _) = trained("direction")
    seen = direction.arcs_of(graph, 0).seen
    arcs = {(i, j) if kind.endswith("out") else (j, i) for i, j in seen.links.tolist()}
    own = {(i, j) for i, j in arcs if i == 13}
    onward = {(i, j) for i, j in arcs - own if (13, j) in own and kind.startswith("common")}
    disk = direction.neighbourhood_disk(run, seen, kind, 13)
    drawn = {(a["from"], a["to"])[:: 1 if kind.endswith("out") else -1] for a in disk["arrows"]}
    assert drawn == own | onward
    members = {i for i, _ in onward} if kind.startswith("common") else {j for _, j in own}
    assert set(disk["groups"][0]["nodes"]) == members != set()


def test_the_hidden_arcs_are_those_that_the_score_counts():
    graph, runs = trained("direction")
    hidden = direction.arcs_of(graph, 0).hidden
    for run in runs:
        there, back = np.array([direction.both_ways(run, arc) for arc in hidden]).T
        won = np.mean((there > back) + (there == back) / 2)
        assert won == pytest.approx(run.result.test["direction"])
    shown = direction.arc_disk(run, graph.nodes, hidden[0])["scores"]
    assert logit(float(shown[4:8])) == pytest.approx(there[0], abs=0.2)


@pytest.mark.parametrize(("score", "words"), [(0.9, "It gets **90%**"), (0.4, "Here that fails")])
def test_gravity_is_credited_only_if_it_finds_direction(score, words):
    graph, runs = trained("direction")
    runs = scoring(runs, "direction", lambda s: score if s.decoder == "gravity" else 0.5)
    told = direction.explanation({r.spec.decoder: r for r in runs}, direction.arcs_of(graph, 0), 0)
    assert told.answer == "half"
    assert words in told.text
