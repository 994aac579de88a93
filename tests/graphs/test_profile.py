import json
import subprocess
import sys
import threading

import networkx as nx
import numpy as np
import pytest
from typer.testing import CliRunner

from engine import Budget, Graph, inspect_graph, load_graph
from engine.cli.main import app
from engine.figures import profile_wording as wording
from engine.figures.profile_charts import degree_figure, growth_figure
from engine.figures.witness import Sketch, sums_figure
from engine.graphs.shape import inspector
from engine.graphs.shape.diameter import Interval, graph_diameter
from tests.graphs.samples import converted, distances, random_graphs, stopping_after


def inspect(*arguments):
    return CliRunner().invoke(app, ["inspect", *map(str, arguments)])


@pytest.mark.parametrize("seed", range(10))
def test_growth_and_diameter_agree_with_all_distances(seed):
    for graph in [*random_graphs(seed), converted(nx.gnm_random_graph(150, 170, seed=seed))]:
        hops, profile = distances(graph), inspect_graph(graph)
        diameter = hops[np.isfinite(hops)].max()
        balls = np.array([(hops <= radius).sum(axis=1) for radius in range(int(diameter) + 1)])
        assert profile.diameter == Interval(diameter, diameter)
        assert profile.growth.mean == pytest.approx(balls.mean(axis=1))
        assert list(profile.growth.around_root) == sorted(set(balls[:, graph.root]))
        assert not profile.caveats
        for polls in (0, 2, 100):
            bounds = graph_diameter(graph, stopping_after(polls))
            assert bounds.lower <= diameter <= bounds.upper


@pytest.mark.parametrize(
    ("make", "diameter"),
    [
        (lambda: nx.path_graph(50_000), 49_999),
        (lambda: nx.cycle_graph(50_001), 25_000),
        (lambda: nx.grid_2d_graph(150, 200), 348),
    ],
)
def test_long_diameters_need_only_a_few_searches(make, diameter):
    assert graph_diameter(converted(make()), Budget()) == Interval(diameter, diameter)


@pytest.mark.parametrize("network", [nx.cycle_graph(12), nx.grid_2d_graph(6, 6)])
def test_relative_delta_is_1_where_delta_is_half_the_diameter(network):
    assert inspect_graph(converted(network)).relative_delta == Interval(1, 1)


def test_printed_bounds_are_rounded_outwards():
    profile = inspect_graph(load_graph("grid:20,50"), Budget(megabytes=0))
    assert profile.relative_delta.lower == 38 / 68  # 0.5588
    assert wording.facts(profile)[-1].value == "0.55 to 1.00"


def test_nothing_inexact_passes_for_exact():
    graph = converted(nx.random_regular_graph(3, 400, seed=0))
    truth, rushed = inspect_graph(graph), inspect_graph(graph, Budget(seconds=0))
    summary = rushed.summary()
    for name in ("delta", "diameter", "relative_delta"):
        assert summary[name]["lower"] <= getattr(truth, name).lower <= summary[name]["upper"]
        assert not summary[name]["exact"]
    assert (summary["ball_growth"]["exact"], summary["ball_growth"]["centres"]) == (False, 64)
    assert len(summary["notes"]) == 3
    assert all("(bounds)" in f.name and " to " in f.value for f in wording.facts(rushed)[-3:])
    assert wording.conclusion(rushed).startswith("δ ≥")
    assert growth_figure(rushed).data[1].name == "Estimate from 64 nodes"


@pytest.mark.parametrize(("flag", "edges"), [("--directed", 6), ("--undirected", 5)])
def test_inspect_prints_one_json_object(flag, edges, tmp_path):
    path = tmp_path / "square.csv"
    path.write_text("source,target\na,b\nb,a\nb,c\nc,d\nd,a\na,b\nx,y\nz,z\n")
    summary = json.loads(inspect(path, flag, "--json").stdout)
    assert (summary["nodes"], summary["edges"], summary["components"]) == (7, edges, 3)
    assert summary["directed"] == (flag == "--directed")
    assert (summary["delta"]["lower"], summary["delta"]["upper"]) == (1, 1)
    assert sorted(summary["delta"]["witness"]) == list("abcd")
    assert summary["degrees"] == {"values": [0, 1, 2], "counts": [1, 2, 4]}
    assert any("3 components" in note for note in summary["notes"])


def test_inspect_shows_its_working_and_what_a_budget_left_open():
    assert "δ = (20 − 10) / 2 = 5." in inspect("grid:6,6").stdout
    assert "needs 1 MB" in inspect("grid:20,50", "--megabytes", 0).stdout.replace("\n", "")


@pytest.mark.parametrize(
    ("arguments", "cause"), [(["nothing"], "'nothing'"), (["karate", "--seconds", -1], "seconds")]
)
def test_inspect_refuses_bad_input(arguments, cause):
    refused = inspect(*arguments)
    assert refused.exit_code == 2
    assert cause in refused.stderr


def test_inspect_does_not_import_torch():
    script = "from engine.cli.main import app; app(['inspect', 'tree'], standalone_mode=False)"
    script += "; import sys; print('torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script]).split()[-1] == b"False"


def test_every_kind_of_witness_is_drawn_inside_its_square():
    shapes = [nx.path_graph(4), nx.star_graph(5), nx.complete_graph(4), nx.path_graph(3000)]
    for graph in [*map(converted, shapes), *random_graphs(0)]:
        profile = inspect_graph(graph)
        witness = profile.delta.witness
        points = np.concatenate([[t.x, t.y] for t in Sketch(graph, witness).figure(0).data], axis=1)
        assert np.abs(points).max() == pytest.approx(1)
        assert points.shape[1] < 300
        assert tuple(np.add(*(bars.x for bars in sums_figure(witness).data))) == witness.sums
        assert sum(degree_figure(profile).data[0].y) == graph.nodes


def test_node_names_stay_text_in_figures():
    names = [f"<b>{letter}</b>" for letter in "wxyz"]
    graph = Graph.from_edges("square", [(0, 1), (1, 2), (2, 3), (3, 0)], names=names)
    profile = inspect_graph(graph)
    for figure in (Sketch(graph, profile.delta.witness).figure(0), growth_figure(profile)):
        assert "&lt;b&gt;" in str(figure.to_dict())
        assert "<b>" not in str(figure.to_dict())


def test_an_inspector_remembers_results_and_drops_what_nobody_wants(monkeypatch):
    begun, busy, go_on = [], threading.Semaphore(0), threading.Event()

    def held(graph, budget, announce):
        begun.append(graph.name)
        busy.release()
        go_on.wait(60)
        return inspect_graph(graph, budget, announce)

    monkeypatch.setattr(inspector, "inspect_graph", held)
    server = inspector.Inspector(patience=600)

    def ask(viewer, name):
        return server.ask(viewer, load_graph(name), 60)

    left, shared = ask("ann", "grid:20,21"), ask("bob", "grid:20,22")
    assert all(busy.acquire(timeout=60) for _ in range(2))
    assert ask("ann", "grid:20,22") is shared
    ask("ann", "grid:20,23")
    last = ask("ann", "karate")
    go_on.set()

    assert not left.future.result().delta.exact
    assert shared.future.result().delta.exact
    assert last.future.result().delta.lower == 1
    assert "grid:20,23" not in begun
    assert ask("ann", "grid:20,22") is shared
    assert ask("ann", "grid:20,21").future.result().delta.exact
