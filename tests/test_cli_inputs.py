"""No command writes over a file that its graph was read from."""

import json

from typer.testing import CliRunner

from engine.cli.main import app


def test_the_graph_and_its_node_table_are_kept(tmp_path, monkeypatch):
    files = {
        "edges.csv": "".join(f"{n},{n + 1}\n" for n in range(9)),
        "nodes.csv": "id,class\n" + "".join(f"{n},{n % 2}\n" for n in range(10)),
    }
    (folder := tmp_path / "data").mkdir()
    for name, text in files.items():
        (folder / name).write_text(text)
    monkeypatch.chdir(folder)
    train = ["train", "edges.csv", "--nodes", "nodes.csv", "--epochs", "1"]
    run_id = json.loads(CliRunner().invoke(app, [*train, "--json"]).stdout)["run_id"]
    refused = [CliRunner().invoke(app, [*train, "--embedding", name]) for name in files]
    monkeypatch.chdir(tmp_path)
    refused += [CliRunner().invoke(app, ["export", run_id, f"data/{name}"]) for name in files]
    assert all("would be overwritten" in result.stderr for result in refused)
    assert {name: (folder / name).read_text() for name in files} == files
