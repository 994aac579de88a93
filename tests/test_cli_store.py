import csv
import json
import subprocess
import sys

import numpy as np
import pytest
from safetensors.numpy import load_file

from engine import RunSpec, sweep, train
from tests.test_cli import run

QUICK = RunSpec(epochs=2)


def listed(options=""):
    return [entry["run_id"] for entry in json.loads(run(f"runs --json {options}").stdout)["runs"]]


def test_runs_are_listed_filtered_and_deleted_only_when_confirmed():
    flat, curved = (train("karate", QUICK.but(curvature=c)).run_id for c in (0, 0.5))
    other = train("tree:3,3", QUICK).run_id
    assert listed() == [other, curved, flat]
    assert listed("--curvature .5") == listed(curved[:8]) == [curved]
    text = run("runs --graph karate").stdout
    assert (flat in text, other in text, "runs " in text.splitlines()[-1]) == (True, False, True)

    assert run("runs --delete --yes").exit_code == 2
    assert run("runs --graph karate --delete").exit_code == 1
    assert "has stored runs (2)" in run("runs --graphs --graph karate --delete --yes").stderr
    assert len(listed()) == 3
    run("runs --graph karate --delete --yes")
    run("runs --graphs --graph karate --delete --yes")
    assert listed() == [other]
    graphs = json.loads(run("runs --graphs --json").stdout)["graphs"]
    assert [graph["name"] for graph in graphs] == ["tree:3,3"]


def test_listing_does_not_wait_for_torch():
    result = train("karate", QUICK)
    script = "from engine.cli.main import app; app(['runs'], standalone_mode=False)"
    script += "; import sys; print('torch' in sys.modules)"
    printed = subprocess.check_output([sys.executable, "-c", script]).decode()
    assert (result.run_id in printed, printed.split()[-1]) == (True, "False")


def test_a_run_is_exported_by_the_files_ending_and_scored_again(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = train("karate", QUICK)
    for name in ("a.csv", "a.json", "a.safetensors", "a.sh", "a.pdf", "fit.svg --what fit"):
        assert run(f"export {result.run_id[:6]} {name}").exit_code == 0
    whole = json.loads((tmp_path / "a.json").read_text())
    assert (whole["test"], len(whole["coordinates"])) == (result.test, 34)
    assert whole["command"] == (tmp_path / "a.sh").read_text().splitlines()[-1]
    np.testing.assert_equal(load_file("a.safetensors"), result.weights)
    assert "True distance (hops)" in (tmp_path / "fit.svg").read_text("utf-8")
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")

    scored = json.loads(run("score karate a.csv --curvature 1 --json --figure b.svg").stdout)
    assert scored["embedding_stress"] == pytest.approx(result.embedding["embedding_stress"])
    assert "Poincaré disk, c = 1" in (tmp_path / "b.svg").read_text("utf-8")
    assert "Neighbour mAP" in run("score karate a.csv --curvature 1").stdout

    for command, cause in [
        (f"export {result.run_id} a.docx", "coordinates.csv"),
        (f"export {result.run_id} fit.svg --what roc", "no roc"),
        (f"export {result.run_id} no/a.csv", "cannot be written"),
        ("export nothing a.csv", "has no run"),
        ("score karate none.csv --curvature 1", "cannot be read"),
        ("score karate a.csv --curvature 1 --figure a.csv", "ending in svg"),
    ]:
        done = run(command)
        assert (done.exit_code, cause in done.stderr) == (2, True), command


def test_an_export_never_overwrites_the_graphs_file(tmp_path):
    (path := tmp_path / "edges.csv").write_text("".join(f"{i},{i + 1}\n" for i in range(9)))
    done = run(["export", train(path, QUICK).run_id, str(path)])
    assert (done.exit_code, path.read_text()[:4]) == (2, "0,1\n")


def test_several_runs_or_a_sweep_give_a_table_and_a_chart(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ids = [result.run_id for result in sweep("karate", QUICK, curvatures=[0, 1], seeds=2).runs]
    for chosen, expected in [(f"{ids[3]} {ids[0]}", [ids[3], ids[0]]), (f"{ids[2]} --sweep", ids)]:
        run(f"export {chosen} table.csv")
        rows = csv.DictReader((tmp_path / "table.csv").read_text().splitlines())
        assert [row["run_id"] for row in rows] == expected
    run(f"export {ids[0]} --sweep curve.svg")
    assert "Best on validation" in (tmp_path / "curve.svg").read_text("utf-8")
