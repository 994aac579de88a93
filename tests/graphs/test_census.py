import json

import numpy as np
import pytest
from typer.testing import CliRunner

from engine import Budget, Graph, inspect_graph, load_graph
from engine.cli.main import app
from engine.figures import census_wording as wording
from engine.figures import palette
from engine.figures.census_charts import histogram_figure, shares_figure
from engine.graphs.proximity import KINDS, proximity
from engine.graphs.shape import census as module
from engine.graphs.shape.census import take_census


def inspect(*arguments):
    return CliRunner().invoke(app, ["inspect", *map(str, arguments)]).stdout


@pytest.mark.parametrize("k", [1, 2, 3])
def test_the_census_and_its_charts_count_the_rows_of_the_matrices(k):
    graph = load_graph("digraph")
    census = take_census(graph, k)
    rows = [proximity(graph, kind, k).sum(axis=1) for kind in KINDS]
    assert not census.caveats
    bars = shares_figure(census).data
    assert [bar.x[0] for bar in bars] == pytest.approx(np.sum(rows, axis=1) / np.sum(rows))
    assert tuple(bar.marker.color for bar in bars) == palette.NEIGHBOURHOODS
    for tally, sizes in zip(census.tallies, rows, strict=True):
        assert sorted(tally.neighbours) == sorted(sizes)
        heights = histogram_figure(census, tally).data[0].y
        bins = np.bincount([int(size).bit_length() for size in sizes], minlength=len(heights))
        assert heights == pytest.approx(bins)


@pytest.mark.parametrize("cause", ["time", "size"])
def test_a_sample_does_not_pass_for_a_full_count(cause, monkeypatch):
    graph = load_graph("digraph:1000,4")
    truth = take_census(graph, 1)
    if cause == "size":
        monkeypatch.setattr(module, "_MOST_CELLS", 64 * (graph.nodes + len(graph.arcs)))
    profile = inspect_graph(graph, Budget(seconds=0 if cause == "time" else 60))
    census, summary = profile.census, profile.summary()
    assert [kind["exact"] for kind in summary["neighbourhoods"].values()] == [1, 1, 0, 0]
    assert sum("estimates from 64 random nodes" in note for note in summary["notes"]) == 2
    assert census.pairs == pytest.approx(truth.pairs, rel=0.05)
    common = census.tallies[-1]
    texts = wording.share(census, common), wording.pairs(common), wording.spread(common)
    assert all("≈" in text for text in texts)
    assert sum(histogram_figure(census, common).data[0].y) == pytest.approx(graph.nodes)


def test_an_order_beyond_the_longest_walk_has_no_neighbours():
    census = take_census(Graph.from_edges("arc", [(0, 1)], directed=True), 2)
    assert [census.share(tally) for tally in census.tallies] == [0] * 4


def test_inspect_counts_the_neighbours_of_a_directed_file(tmp_path):
    path = tmp_path / "arcs.csv"
    path.write_text("source,target\nhub,a\nhub,b\nhub,c\na,hub\n")
    summary = json.loads(inspect(path, "--directed", "--json"))
    assert (summary["reciprocated"], summary["signs"]) == (2, None)
    assert [kind["pairs"] for kind in summary["neighbourhoods"].values()] == [4, 4, 6, 0]
    assert summary["neighbourhoods"]["common-in"] == {
        "pairs": 6, "share": 6 / 14, "exact": True, "values": [0, 2], "counts": [1, 3],
    }  # fmt: skip
    text = " ".join(inspect(path, "--directed").split())
    assert "Reciprocated arcs: 2 (50.0%)." in text
    assert "common-in i ← • → j 6 42.9% median 2, most 2" in text

    summary = json.loads(inspect(path, "--json"))
    assert (summary["reciprocated"], summary["neighbourhoods"]) == (None, None)
    assert "common-in" not in inspect(path)


def test_inspect_counts_signs():
    signs = load_graph("digraph").signs.tolist()
    counts = {"positive": signs.count(1), "negative": signs.count(-1)}
    assert json.loads(inspect("digraph", "--json"))["signs"] == counts
    assert f"Negative: {signs.count(-1)} " in " ".join(inspect("digraph").split())
