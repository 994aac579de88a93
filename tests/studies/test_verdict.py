import json

import networkx as nx
import numpy as np
import pytest
from scipy import stats

from engine import Graph, InputError, RunSpec, load_graph
from engine.analysis.alignment import alignment
from engine.analysis.paired import paired_difference
from engine.runs.store import Store
from engine.studies import contest
from engine.studies.comparison import Comparison
from engine.studies.conclusion import Verdict
from engine.studies.inquiry import Inquiry
from engine.studies.verdict import verdict

TREE = Graph.from_edges("random tree", list(nx.random_labeled_tree(150, seed=7).edges))
WOBBLE = np.array([0.001, -0.001, 0.0005, 0, -0.0005])


def asked(graph, **settings):
    return verdict(graph, RunSpec(dim=2, **settings), seconds=np.inf)


def compared(ours, twin, *, mlp=0.3, control=0.4, metric="stress", dim=2, doubt=None):
    rivals = {"twin": twin, "mlp": mlp, "control": control, "constant": 0.4}
    scores = {"hyperbolic": ours + WOBBLE} | {k: v + np.zeros(5) for k, v in rivals.items()}
    return Comparison(RunSpec(dim=dim), metric, scores, doubt)


@pytest.fixture
def few_seeds(monkeypatch):
    monkeypatch.setattr(contest, "SEEDS", (3,))
    monkeypatch.setattr(contest, "MORE_SEEDS", ())


@pytest.mark.usefixtures("few_seeds")
def test_it_helps_on_a_random_tree_and_chooses_on_validation():
    found = asked(TREE)
    (comparison,), summary = found.comparisons, json.loads(json.dumps(found.summary()))
    assert (summary["verdict"], summary["dim"], summary["complete"]) == ("helps", 2, True)
    assert found.sentence.startswith("Hyperbolic space helps with distance prediction at dim")
    assert summary["gain"]["low"] > comparison.minimum_effect
    assert summary["delta"]["upper"] == 0

    curved, flat = ([t for t in comparison.tries if bool(t.curvature) == c] for c in (True, False))
    assert len(set(curved)) == len(set(flat)) == 4
    stored = {name: map(Store.default().load, ids) for name, ids in comparison.run_ids.items()}
    ours, twins = list(stored["hyperbolic"]), list(stored["twin"])
    assert ours[0].spec.curvature == min(curved, key=lambda t: t.val).curvature
    assert twins[0].spec.learning_rate == min(flat, key=lambda t: t.val).learning_rate
    assert [run.spec.seed for run in ours] == [run.spec.seed for run in twins] == [0, 1, 2]
    assert comparison.scores["twin"] == [run.test["stress"] for run in twins]

    from_the_store = verdict(TREE, RunSpec(dim=2), seconds=1e-9)
    assert from_the_store.sentence == found.sentence


@pytest.mark.usefixtures("few_seeds")
@pytest.mark.parametrize(("graph", "control"), [(load_graph("grid:10,12"), False), (TREE, True)])
def test_it_does_not_help_on_a_grid_or_on_shuffled_targets(graph, control):
    assert asked(graph, control=control, curvature=0.01).answer == "does not help"


@pytest.mark.usefixtures("few_seeds")
@pytest.mark.parametrize("settings", [{"epochs": 4}, {"epochs": 50, "learning_rate": 0.003}])
def test_runs_that_have_not_converged_cannot_tell(settings):
    found = asked(TREE, curvature=1, **settings)
    assert found.answer == "cannot tell"
    assert "had not converged" in found.sentence


def test_without_time_it_cannot_tell():
    found = verdict(TREE, RunSpec(task="nr"), seconds=1e-9)
    assert (found.answer, found.summary()["complete"]) == ("cannot tell", False)
    assert [condition.name for condition in found.alignment] == ["Global", "Monotone", "Local"]
    assert "choosing c" in found.notes[0]


def test_a_paused_inquiry_can_be_stopped():
    inquiry = Inquiry(TREE, RunSpec(epochs=100_000), seconds=np.inf)
    inquiry.controls.pause()
    assert not inquiry.wait(0.1)
    inquiry.discard()
    assert inquiry.wait(60)
    assert inquiry.verdict.unfinished


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"model": "gcn"}, "curved model"),
        ({"curvature": 0}, "curved model"),
        ({"task": "nc"}, "no labels"),
        ({"seed": 2**31 - 2}, "seed must be"),
        ({"preset": "paper", "model": "points"}, "no setting for points"),
    ],
)
def test_a_question_that_cannot_be_asked_is_refused(settings, message):
    with pytest.raises(InputError, match=message):
        verdict(TREE, RunSpec(**settings))


@pytest.mark.usefixtures("few_seeds")
def test_the_luck_of_a_test_set_that_all_seeds_share_widens_the_interval():
    def with_split(tested):
        split = ["train"] * (150 - tested) + ["test"] * tested
        return Graph.from_edges("own", TREE.edges, targets=np.sin(np.arange(150)), split=split)

    with pytest.raises(InputError, match="needs 30 test nodes, and own has 5"):
        asked(with_split(5), task="nr")
    (comparison,) = asked(with_split(40), task="nr", curvature=10, epochs=30).comparisons
    errors = [
        np.mean([Store.default().load(run).final.node_errors[-40:] for run in ids], axis=0)
        for ids in (comparison.run_ids["twin"], comparison.run_ids["hyperbolic"])
    ]
    gain, by_seed = comparison.gains["twin"], paired_difference(comparison.leads("twin"))
    assert gain.mean == pytest.approx(np.mean(errors[0] - errors[1]), rel=1e-3)
    by_node = stats.t.ppf(0.975, 2) * stats.sem(errors[0] - errors[1])
    assert gain.high - gain.mean == pytest.approx(np.hypot(by_seed.high - gain.mean, by_node))


@pytest.mark.parametrize(
    ("comparison", "ruling"),
    [
        (compared(0.05, 0.1), ("helps", "twin")),
        (compared(0.05, 0.1, doubt="it diverged"), ("cannot tell", "twin")),
        (compared(0.095, 0.1), ("does not help", "twin")),
        (compared(0.09, 0.1), ("cannot tell", "twin")),
        (compared(0.2, 0.1), ("does not help", "twin")),
        (compared(0.001, 0.002), ("does not help", "twin")),
        (compared(0.05, 0.1, mlp=0.04), ("does not help", "mlp")),
        (compared(0.3, 0.6, mlp=0.6, control=0.3), ("does not help", "control")),
        (compared(0.4, 0.6, mlp=0.6, control=0.6), ("does not help", "constant")),
        (compared(0.95, 0.9, metric="auc"), ("helps", "twin")),
        (compared(0.9, 0.95, metric="auc"), ("does not help", "twin")),
    ],
)
def test_the_rule(comparison, ruling):
    assert comparison.ruling == ruling


def test_the_answer_is_that_of_a_dimension_at_which_it_helps():
    found = Verdict(TREE, RunSpec()).including(compared(0.09, 0.1)).including(compared(0.1, 0.1))
    assert [c.answer for c in found.comparisons] == ["does not help"]
    sentence = found.including(compared(0.05, 0.1, dim=16)).sentence
    assert "helps with distance prediction at dimension 16" in sentence


def test_the_interval_is_the_t_interval_widened_for_shared_data():
    differences = np.random.default_rng(0).normal(1, 2, 7)
    plain = stats.ttest_1samp(differences, 0).confidence_interval()
    ours, widening = paired_difference(differences), (1 + 7 * 15 / 70) ** 0.5
    assert ours.mean == pytest.approx((plain.low + plain.high) / 2)
    assert ours.high - ours.low == pytest.approx((plain.high - plain.low) * widening)


def test_alignment_tells_its_three_conditions_apart():
    path, place = Graph.from_edges("path", list(nx.path_graph(300).edges)), np.arange(300.0)

    def tested(targets):
        return {c.name: c for c in alignment(path, targets, place % 7 > 0)}

    linear, bent, waves = tested(place), tested(np.exp(place / 10)), tested(np.sin(place / 2))
    assert linear["Global"].value == pytest.approx(1)
    assert (linear["Local"].value, linear["Local"].p) == (1, 1 / 200)
    assert bent["Global"].value < 0.7 < 0.99 < bent["Monotone"].value
    assert [condition.holds for condition in waves.values()] == [False, False, True]
    assert not any(c.holds for c in tested(np.random.default_rng(1).permutation(place)).values())
