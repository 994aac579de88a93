import csv
import json
import re

import networkx as nx
import pytest

from engine import RunSpec, sweep, train
from tests.test_cli import run

QUICK = "sweep tree:3,3 --model points --curvature 0,0.1,1 --seeds 2 --epochs 20"


def test_the_estimate_comes_first_and_only_when_there_is_something_to_train():
    assert re.match(r"To train: 6 runs on .*\.\nTraining", run(QUICK).stderr)
    assert "2 runs on" in (more := run(QUICK.replace("0,0.1,1", "0,0.1,1,2")).stderr)
    assert re.search(r"in about \d+ s; the store has the other 6", more)
    assert "To train" not in run(QUICK).stderr


def test_refining_adds_points_round_the_best_and_trains_nothing_twice():
    done = run(f"{QUICK} --refine --again --json")
    assert re.findall(r"To train: (\d+)", done.stderr) == ["6", "4"]
    curvatures = [entry["spec"]["curvature"] for entry in json.loads(done.stdout)["runs"]]
    assert curvatures[::2] == [0, 0.1, 0.32, 1, 3]


def test_the_table_has_the_printed_scores(tmp_path):
    runs = json.loads(run([*QUICK.split(), "--json", "--table", f"{tmp_path}/t.csv"]).stdout)[
        "runs"
    ]
    run([*QUICK.split(), "--table", f"{tmp_path}/t.json"])
    as_csv = csv.DictReader((tmp_path / "t.csv").read_text().splitlines())
    for rows in (as_csv, json.loads((tmp_path / "t.json").read_text())):
        assert [float(row["test_mae"]) for row in rows] == [entry["test"]["mae"] for entry in runs]


@pytest.mark.parametrize(
    ("name", "message"),
    [("t.xlsx", "a .csv or a .json"), ("edges.csv", "overwritten"), ("nodes.csv", "overwritten")],
)
def test_a_bad_table_is_refused_before_training(tmp_path, monkeypatch, cache, name, message):
    monkeypatch.chdir(tmp_path)
    for source in ("edges.csv", "nodes.csv"):
        (tmp_path / source).write_text("a,b\n")
    done = run(f"sweep edges.csv --nodes nodes.csv --table {name}")
    assert (done.exit_code, message in done.stderr, cache.exists()) == (2, True, False)


def test_python_takes_what_load_graph_takes():
    ring, spec = nx.cycle_graph(12), RunSpec(epochs=2)
    assert train(ring, spec).points.shape == (12, 2)
    assert len(sweep(nx.to_pandas_edgelist(ring), spec, curvatures=[1], seeds=1).runs) == 1
