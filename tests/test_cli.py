import csv
import itertools
import json

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from typer.testing import CliRunner

from engine import load_graph
from engine.cli.main import app


def run(command):
    return CliRunner().invoke(app, command.split() if isinstance(command, str) else command)


def test_train_prints_one_json_object_and_progress_elsewhere():
    first, second = (run("train karate --curvature learn --epochs 20 --json") for _ in range(2))
    result = json.loads(first.stdout)
    assert (result["status"], result["epochs"], result["cached"]) == ("done", 20, False)
    assert result["spec"]["curvature"] == "learn"
    assert 0 < result["curvature"] != 1
    assert {"stress", "mae", "r2"} <= set(result["val"]) & set(result["test"])
    assert "Training 1 run" in first.stderr
    assert json.loads(second.stdout) == result | {"cached": True}


def test_sweep_takes_lists():
    done = run(
        "sweep karate --model hybonet,gcn --dim 2,3 --curvature 0,1 --seeds 2 --epochs 3 --json"
    )
    specs = [entry["spec"] for entry in json.loads(done.stdout)["runs"]]
    assert len(specs) == 12
    assert {(s["model"], s["curvature"]) for s in specs} == {
        ("hybonet", 1),
        ("hybonet-flat", 0),
        ("gcn", 0),
    }


def test_links_and_classes_give_their_own_scores_and_the_embeddings_stress():
    links, classes = (run(f"train tree:3,4 --task {t} --epochs 5 --json") for t in ("lp", "nc"))
    assert "cuts this graph apart" in links.stderr
    for done, names in [(links, {"auc", "ap"}), (classes, {"macro_f1", "accuracy"})]:
        result = json.loads(done.stdout)
        assert set(result["val"]) == set(result["test"]) >= set(result["constant"]["test"]) == names
        assert min(result["embedding"][name] for name in ("embedding_stress", "normalised_stress"))


def test_noise_and_gamma_are_swept_beside_the_flat_twin():
    command = "sweep tree:3,3 --task lp --noise 0,0.5 --gamma 0,1 --seeds 1 --epochs 3"
    specs = [entry["spec"] for entry in json.loads(run(f"{command} --json").stdout)["runs"]]
    swept = [(spec["noise"], spec["gamma"], spec["curvature"]) for spec in specs]
    assert swept == list(itertools.product([0, 0.5], [0, 1], [0, 1]))
    assert "of 4 values of noise and γ" in run(command).stdout


@pytest.mark.parametrize(
    ("options", "cause"),
    [("--set dim=8", "as --dim, not --set"), ("--model points --noise 0,1", "points reads none")],
)
def test_a_sweep_refuses_what_it_would_ignore(options, cause):
    done = run(f"sweep tree:3,3 {options}")
    assert (done.exit_code, cause in done.stderr) == (2, True)


def test_tables():
    assert "Neighbour mAP" in run("train karate --epochs 3").stdout
    assert "Best on validation" in run("sweep karate --task nr --seeds 1 --epochs 3").stdout


@pytest.mark.parametrize("c", [0, 0.25, 4])
def test_an_embedding_file_gives_the_runs_own_distances(tmp_path, c):
    path = tmp_path / "points.csv"
    done = run(
        [
            "train",
            "karate",
            "--curvature",
            str(c),
            "--epochs",
            "30",
            "--json",
            "--embedding",
            str(path),
        ]
    )
    assert path.read_text().startswith("node,x1,x2\n")
    x = np.loadtxt(path, delimiter=",", skiprows=1)[:, 1:]
    distances = cdist(x, x)
    if c:
        rims = 1 - c * (x * x).sum(axis=1)
        distances = np.arccosh(1 + 2 * c * distances**2 / np.outer(rims, rims)) / c**0.5
    hops = load_graph("karate").hops
    ratios = distances[hops > 0] / hops[hops > 0]
    expected = json.loads(done.stdout)["embedding"]["worst_distortion"]
    assert ratios.max() / ratios.min() == pytest.approx(expected, rel=1e-4)


def test_names_stay_text(tmp_path):
    names = ["=1+1", "猫", "007", "-5", "a,b", "[red]x", "@at", "NA"]
    source, target = tmp_path / "[bold].csv", tmp_path / "out.csv"
    with source.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(zip(names, names[1:], strict=False))  # noqa: RUF007
    done = run(["train", str(source), "--epochs", "2", "--embedding", str(target)])
    assert "[bold].csv" in done.stdout
    written = [row[0] for row in csv.reader(target.read_text("utf-8-sig").splitlines())]
    assert written[1:] == ["'=1+1", "猫", "007", "-5", "a,b", "[red]x", "'@at", "NA"]

    refused = run(["train", str(source), "--embedding", str(source)])
    assert (refused.exit_code, "overwritten" in refused.stderr) == (2, True)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("train nowhere.csv", "neither a file nor"),
        ("train tree --curvature -1", "curvature must be"),
        ("train tree --device tpu", "device must be"),
        ("train tree --set dropout", "NAME=VALUE"),
        ("train tree --set droput=0.1", "no setting named"),
        ("train tree --embedding no/such/folder.csv", "cannot be written"),
        ("sweep tree --dim 2,x", "dim must be"),
        ("sweep tree --seeds 0", "seeds must be"),
        ("sweep tree --seeds 999", "1,000 runs"),
    ],
)
def test_bad_input_exits_with_2_and_starts_nothing(cache, command, message):
    done = run(command)
    assert (done.exit_code, done.stdout) == (2, "")
    assert message in done.stderr
    assert not cache.exists()
