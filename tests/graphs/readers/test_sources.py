import csv
import json
import subprocess
import sys
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import torch
from scipy import sparse
from torch_geometric.data import Data
from typer.testing import CliRunner

from engine import InputError, RunSpec, load_graph, train
from engine.cli.main import app
from engine.graphs.readers.options import HELP, Options
from tests.graphs.readers.reading import lengths, links

USER_FILES = 10


@pytest.mark.parametrize("index", range(USER_FILES))
def test_published_files_give_their_counts_and_train(shared_data, index):
    folder = shared_data.with_name("user-files")
    rows = list(csv.DictReader((folder / "expected.csv").read_text().splitlines()))
    assert len(rows) == USER_FILES
    graph, expected = load_graph(folder / rows[index]["file"]), rows[index]
    assert (graph.nodes, len(graph.links)) == (int(expected["nodes"]), int(expected["edges"]))
    assert graph.directed == (expected["directed"] == "yes")
    result = train(graph, RunSpec(epochs=3))
    assert (result.status, np.isfinite(result.test["stress"])) == ("done", True)


def test_networkx():
    theirs = nx.karate_club_graph()
    graph = load_graph(theirs, length_column="weight")
    assert graph.labels == tuple(dict(theirs.nodes(data="club")).values())
    assert graph.edges.tolist() == sorted(map(sorted, theirs.edges))
    assert graph.lengths[0] == theirs.edges[0, 1]["weight"] / 3
    assert (graph.directed, graph.arguments) == (False, ())
    odd = nx.MultiDiGraph([(1, "1"), (1, "1"), ("1", (0, 1))])
    nx.set_node_attributes(odd, {node: np.arange(2) for node in odd}, "x")
    assert links(load_graph(odd)) == {"1>1 (1)", "1 (1)>(0, 1)"}
    assert load_graph(odd).features.tolist() == [[0, 1]] * 3


def test_pyg():
    data = Data(
        x=torch.eye(4),
        y=torch.tensor([1, 0, -1, 1]),
        edge_index=torch.tensor([[0, 1, 1, 2], [1, 0, 2, 1]]),
        edge_weight=torch.tensor([1.0, 1, 3, 3]),
        train_mask=torch.tensor([True, False, False, False]),
        test_mask=torch.tensor([False, False, False, True]),
    )
    graph = load_graph(data, length_column="edge_weight")
    assert (lengths(graph), graph.directed) == ({"0-1": 0.5, "1-2": 1.5}, False)
    assert (graph.labels, graph.split.tolist()) == (("1", "0", "", "1"), [0, 3, 3, 2])
    assert np.array_equal(graph.features, np.eye(4))
    assert len(load_graph(data, directed=True).arcs) == 4
    pair = Data(edge_index=torch.tensor([[1], [0]]), y=torch.tensor([[0.5], [2]]), num_nodes=2)
    assert (links(load_graph(pair)), load_graph(pair).targets.tolist()) == ({"1>0"}, [0.5, 2])


@pytest.mark.parametrize(
    ("frame", "expected"),
    [
        (pd.DataFrame({"w": [1, 2], "source": ["007", "NA"], "target": "a"}), {"007-a", "NA-a"}),
        (pd.DataFrame([(1, 2), (2, 3)]), {"1-2", "2-3"}),
        (pd.DataFrame({"id": [1, 2, 3], "parent": [None, 1, 2]}), {"1>2", "2>3"}),
        (pd.DataFrame({"id": ["a", "b"], "parent": [None, "a"]}).set_index("id"), {"a>b"}),
        (nx.to_pandas_adjacency(nx.path_graph("abc")), {"a-b", "b-c"}),
        (nx.to_pandas_adjacency(nx.path_graph(4)) > 0, {"0-1", "1-2", "2-3"}),
    ],
)
def test_data_frames(frame, expected):
    assert links(load_graph(frame)) == expected


def test_a_sparse_matrix_with_a_data_frame_of_nodes():
    matrix = sparse.csr_matrix(([1, 0, 2], ([0, 1, 1], [1, 0, 2])), shape=(3, 3))
    nodes = pd.DataFrame({"name": list("abc"), "class": [1, None, 2], "age": [5, 6, 7]})
    graph = load_graph(matrix, nodes=nodes)
    assert (links(graph), graph.labels) == ({"a>b", "b>c"}, ("1", "", "2"))
    assert (graph.features.tolist(), matrix.nnz) == ([[5], [6], [7]], 3)
    assert not load_graph(matrix + matrix.T).directed


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        ([(0, 1)], {}, "not list"),
        ("karate", {"length_column": "weight"}, "built-in"),
        (nx.path_graph(3), {"nodes": {}}, "path or a DataFrame"),
        (nx.path_graph(3), {"header": True}, "--header does not apply"),
        (nx.empty_graph(3), {}, "no edge"),
        (pd.DataFrame(), {}, "no edge"),
        (pd.DataFrame({"source": ["a", None], "target": "b"}), {}, "Line 2"),
    ],
)
def test_refusals_name_their_cause(source, options, message):
    with pytest.raises(InputError, match=message):
        load_graph(source, **options)


def test_a_graphs_arguments_load_it_again_on_the_command_line(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "tree").write_text("7;a;b;1\n8;b;c;2\n9;c;d;4\n")
    (tmp_path / "nodes.csv").write_text("id,class,u,v\na,x,1,2\nb,y,3,4\nc,x,5,6\nd,y,7,8\n")
    options = {"source_column": 2, "target_column": 3, "length_column": 4, "class_column": ""}
    graph = load_graph(
        "./tree", True, nodes="nodes.csv", header=False, feature_columns=["v", "u"], **options
    )
    assert graph.name == "./tree"
    loaded = []
    monkeypatch.setattr(
        "engine.graphs.loading.load_graph",
        lambda *given, **named: loaded.append(load_graph(*given, **named)) or loaded[0],
    )
    done = CliRunner().invoke(app, ["inspect", *graph.arguments, "--json"])
    assert loaded[0].digest == graph.digest
    assert set(graph.notes) <= set(json.loads(done.stdout)["notes"])
    assert "Note: Direction: Directed, as asked." in done.stderr

    asked = CliRunner().invoke(app, ["inspect", "./tree"])
    assert (asked.exit_code, "--source-column" in asked.stderr) == (2, True)


def test_python_takes_every_option():
    assert {*Options.__annotations__, "directed", "nodes"} == set(HELP)


def test_reading_leaves_torch_alone(tmp_path):
    (path := tmp_path / "edges.csv").write_text("a,b\nb,c\n")
    code = "import sys, engine; engine.load_graph(sys.argv[1]); sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code, path], check=False).returncode == 0


def test_the_documented_example_runs():
    page, names = (Path(__file__).parents[3] / "docs" / "files.md").read_text("utf-8"), {}
    exec(page.split("```python\n")[1].split("```")[0], names)
    assert links(names["animals"]) == {"cat>mammal", "dog>mammal"}
    assert names["animals"].labels == ("feline", "", "canine")
