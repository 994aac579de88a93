"""The catalogue's data sets, against their published counts and against other readers."""

import csv
import json
import pickle
import shutil
import subprocess
import sys
from collections import Counter
from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from safetensors.numpy import load_file
from torch_geometric import datasets as pyg

from engine import InputError, RunSpec, load_graph, train
from engine.graphs.catalogue import CATALOGUE
from engine.graphs.datasets.files import files_of
from engine.graphs.datasets.pickles import unpickle

# Nodes, edges (arcs where directed), directed, feature columns, and classes or their sizes.
PUBLISHED = {
    "wordnet-mammals": (1182, 1182, True, 0, 0),
    "disease": (2665, 2664, False, 11, [1605, 1060]),
    "disease-nc": (1044, 1043, False, 0, [833, 211]),
    "airport": (3188, 18630, False, 4, [1443, 999, 225, 521]),
    "brazil-airports": (131, 1003, False, 0, 4),
    "europe-airports": (399, 5993, False, 0, 4),
    "usa-airports": (1190, 13599, False, 0, 4),
    "air": (1226, 2613, True, 0, 0),
    "cora": (2708, 5278, False, 1433, 7),
    "cora-directed": (2708, 5429, True, 0, 0),
    "cora-ml": (2995, 8416, True, 2879, 7),
    "citeseer": (3327, 4552, False, 3703, 6),
    "citeseer-directed": (3312, 4591, True, 3703, 6),
    "pubmed": (19717, 44324, False, 0, 3),
    "dblp": (12591, 49728, True, 0, 0),
    "cornell": (183, 295, True, 1703, 5),
    "texas": (183, 309, True, 1703, 5),
    "wisconsin": (251, 499, True, 1703, 5),
    "actor": (7600, 29926, True, 932, 5),
    "chameleon": (2277, 31371, False, 3132, 5),
    "wiki": (7118, 103689, True, 0, 0),
    "blog": (1224, 19022, True, 0, [588, 636]),
    "survey": (2539, 12969, True, 0, 0),
}
DOWNLOADED = [key for key, entry in CATALOGUE.items() if entry.folder]


@pytest.fixture(autouse=True)
def data(shared_data, cache, monkeypatch):
    monkeypatch.setenv("HYPERLENS_DATA", str(shared_data))
    return shared_data


def named_pairs(graph):
    if graph.directed:
        return {(graph.names[a], graph.names[b]) for a, b in graph.arcs}
    return {frozenset((graph.names[a], graph.names[b])) for a, b in graph.edges}


@pytest.mark.parametrize("name", DOWNLOADED)
def test_counts_are_the_published_ones(name):
    *shape, classes = PUBLISHED[name]
    graph = load_graph(name)
    columns = 0 if graph.features is None else graph.features.shape[1]
    assert [graph.nodes, len(named_pairs(graph)), graph.directed, columns] == shape
    sizes = [size for label, size in sorted(Counter(graph.labels or ()).items()) if label]
    assert (sizes if isinstance(classes, list) else len(sizes)) == classes


def test_addresses_and_hashes_are_the_manifests(data):
    with (data / "MANIFEST.tsv").open() as file:
        manifest = {row["path"]: row for row in csv.DictReader(file, delimiter="\t")}
    folders = {CATALOGUE[key].folder for key in DOWNLOADED}
    assert folders | {"cora_dhypr_folds"} == {path.split("/")[0] for path in manifest}
    for folder in folders:
        needed, optional = files_of(folder)
        for file in (needed | optional).values():
            if file.git_blob:
                assert f"`{file.git_blob}`" in (data / "README.md").read_text("utf-8")
                assert file.url.removesuffix(file.name) in next(iter(needed.values())).url
            else:
                row = manifest[f"{file.folder}/{file.name}"]
                assert (file.url, file.sha256) == (row["url"], row["sha256"])


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("name", "kind", "their_name"),
    [
        ("cora", pyg.Planetoid, "Cora"),
        ("citeseer", pyg.Planetoid, "CiteSeer"),
        ("cornell", pyg.WebKB, "cornell"),
        ("texas", pyg.WebKB, "texas"),
        ("wisconsin", pyg.WebKB, "wisconsin"),
        ("actor", pyg.Actor, ""),
        ("brazil-airports", pyg.Airports, "brazil"),
        ("europe-airports", pyg.Airports, "europe"),
        ("usa-airports", pyg.Airports, "usa"),
    ],
)
def test_content_is_what_pyg_reads(data, tmp_path, monkeypatch, name, kind, their_name):
    monkeypatch.setattr(kind, "download", lambda _: pytest.fail("PyG lacks a file."))
    shutil.copytree(data / CATALOGUE[name].folder, tmp_path / their_name / "raw")
    theirs = (kind(tmp_path, their_name) if their_name else kind(tmp_path))[0]
    ours = load_graph(name)

    pairs = theirs.edge_index.T.numpy()
    pairs = pairs[pairs[:, 0] != pairs[:, 1]]
    if ours.directed:
        assert np.array_equal(ours.arcs, np.unique(pairs, axis=0))
    assert np.array_equal(ours.edges, np.unique(np.sort(pairs, axis=1), axis=0))
    if kind is not pyg.Airports:  # PyG makes up one-hot features for these.
        assert np.array_equal(ours.features, theirs.x.numpy())
    # PyG puts nodes without a class in class 0.
    assert [label or "class 0" for label in ours.labels] == [f"class {y}" for y in theirs.y]


def test_citeseers_padding_nodes_have_no_class():
    graph = load_graph("citeseer")
    unclassed = np.array(graph.labels) == ""
    assert unclassed.sum() == 15
    assert np.array_equal(unclassed, ~graph.features.any(axis=1))


@pytest.mark.parametrize("name", ["cora-ml", "citeseer-directed"])
def test_archives_are_what_pyg_reads(data, name):
    from torch_geometric.io import read_npz

    theirs = read_npz(next((data / CATALOGUE[name].folder).iterdir()), to_undirected=False)
    ours = load_graph(name)
    assert np.array_equal(ours.arcs, np.unique(theirs.edge_index.T.numpy(), axis=0))
    assert np.array_equal(ours.features > 0, theirs.x.numpy() > 0)  # PyG drops the weights.
    assert len(set(zip(ours.labels, theirs.y.tolist(), strict=True))) == len(set(ours.labels))
    assert Counter(ours.labels).most_common(1)[0][0] in ("Neural Networks", "DB")


@pytest.mark.parametrize("name", ["air", "blog", "survey", "dblp", "cora-directed"])
def test_arc_lists_are_what_networkx_reads(data, name):
    file = files_of(CATALOGUE[name].folder)[0]["arcs"]
    theirs = nx.read_edgelist(data / file.folder / file.name, "%", create_using=nx.DiGraph)
    assert named_pairs(load_graph(name)) == {(a, b) for a, b in theirs.edges if a != b}


def test_coras_folds_are_the_published_lists_and_split_its_arcs(data):
    graph = load_graph("cora-directed")
    names = np.array(graph.names)
    assert len(graph.folds) == 10
    for number, fold in enumerate(graph.folds):
        for pairs, file in [
            (fold.train, "train"),
            (fold.val, "val_pos"),
            (fold.val_negatives, "val_neg"),
            (fold.test, "test_pos"),
            (fold.test_negatives, "test_neg"),
        ]:
            published = (data / f"cora_dhypr_folds/fold_{number}/{file}_edges.txt").read_text()
            assert (names[pairs].ravel().tolist(), pairs.dtype) == (published.split(), np.int64)
        arcs = np.concatenate([fold.train, fold.val, fold.test])
        assert sorted(arcs.tolist()) == graph.arcs.tolist()


def test_folds_enter_the_digest_and_the_store_and_go_with_direction(cache):
    graph = load_graph("cora-directed")
    variants = [replace(graph, folds=folds) for folds in (graph.folds, graph.folds[::-1], ())]
    assert len({variant.digest for variant in variants}) == 3
    assert graph.undirected().folds == ()
    train(graph, RunSpec(task="nr", epochs=1, hidden=8))
    stored = load_file(cache / f"graphs/{graph.digest}.safetensors")
    assert np.array_equal(stored["folds.9.test_negatives"], graph.folds[9].test_negatives)


def test_blogs_link_to_their_own_side():
    graph = load_graph("blog")
    sides = np.array(graph.labels)[graph.arcs]
    assert (sides[:, 0] == sides[:, 1]).mean() > 0.9


def test_each_vote_keeps_its_sign(data):
    table = pd.read_csv(data / "wiki/variant1-wiki.tsv", sep="\t", dtype=str)
    graph = load_graph("wiki")
    ours = dict(zip(map(tuple, np.array(graph.names)[graph.arcs]), graph.signs, strict=True))
    assert ours == {(a, b): int(sign) for a, b, sign in table.to_numpy() if a != b}
    assert Counter(graph.signs) == {1: 81_345, -1: 22_344}


def test_wordnet_is_the_transitive_reduction(data):
    path = data / "wordnet_mammals/wordnet_mammal_hypernyms.tsv"
    closure = nx.read_edgelist(path, delimiter="\t", create_using=nx.DiGraph)
    closure.remove_edges_from(list(nx.selfloop_edges(closure)))
    graph = load_graph("wordnet-mammals")
    assert named_pairs(graph) == set(nx.transitive_reduction(closure).edges)
    assert (graph.names[graph.root], graph.depths.max()) == ("mammal.n.01", 9)


def test_airports_have_their_own_names_places_and_routes(data):
    graph = load_graph("airport")
    heathrow = graph.names.index("London Heathrow Airport (LHR)")
    place = graph.features[heathrow, :3] * [90, 180, 3000]
    assert place == pytest.approx([51.47, -0.46, 83], abs=0.01)
    assert graph.labels[heathrow] == "10 to 100 million people"
    codes = np.array([name.rpartition("(")[2][:-1] for name in graph.names])
    routes = pd.read_csv(data / "airport/routes.dat", header=None)
    # The table of airports has no IATA code for Islamabad's OPRN.
    assert set(codes[graph.adjacency[[heathrow]].indices]) - {"OPRN"} == {
        *routes[routes[2] == "LHR"][4],
        *routes[routes[4] == "LHR"][2],
    } & set(codes)


def test_gdp_nearly_gives_away_an_airports_class():
    graph = load_graph("airport")
    labels = np.array(graph.labels)[np.argsort(graph.features[:, 3], kind="stable")]
    assert (labels[1:] == labels[:-1]).mean() > 0.95
    assert "GDP" in CATALOGUE["airport"].description


def test_chameleons_classes_are_quintiles_of_traffic(data):
    graph = load_graph("chameleon")
    traffic = pd.read_csv(data / "chameleon/chameleon_target.csv", index_col="id")["target"]
    classes = traffic.sort_index().groupby(np.array(graph.labels)).agg(["min", "max", "size"])
    assert (classes["max"].to_numpy()[:-1] < classes["min"].to_numpy()[1:]).all()
    assert classes["size"].to_numpy() == pytest.approx(graph.nodes / 5, rel=0.06)
    for page, words in json.loads((data / "chameleon/chameleon.json").read_text()).items():
        assert set(np.flatnonzero(graph.features[int(page)])) == set(words)


def test_direction_can_be_dropped_but_not_made_up():
    directed, undirected = load_graph("wiki"), load_graph("wiki", directed=False)
    assert load_graph("wiki", directed=True) is directed
    assert (undirected.arcs, undirected.signs) == (None, None)
    assert undirected.edges is directed.edges
    with pytest.raises(InputError, match="cora is undirected"):
        load_graph("cora", directed=True)


@pytest.mark.parametrize("name", ["disease-nc", "pubmed"])
def test_graphs_without_their_features_still_have_distances(name):
    graph = load_graph(name)
    theirs = nx.shortest_path_length(nx.Graph(graph.edges.tolist()), graph.root)
    assert graph.depths.tolist() == [theirs[node] for node in range(graph.nodes)]
    assert "without its features" in graph.notes[0]


@pytest.mark.parametrize(("name", "task"), [("disease-nc", "pdp"), ("wiki", "nr")])
def test_a_run_on_a_graph_without_features_stores_its_arrays(cache, name, task):
    graph = load_graph(name)
    assert train(graph, RunSpec(task=task, epochs=2, hidden=8)).status == "done"
    stored = load_file(cache / f"graphs/{graph.digest}.safetensors")
    for array in ("edges", "arcs", "signs"):
        assert np.array_equal(stored.get(array), getattr(graph, array))


def test_a_pickle_may_name_only_the_listed_globals(tmp_path):
    (tmp_path / "counter.p").write_bytes(pickle.dumps(Counter("ab")))
    with pytest.raises(InputError, match=r"asks for collections\.Counter"):
        unpickle(tmp_path / "counter.p")


def test_loading_needs_no_heavy_library_and_warns_of_nothing():
    script = (
        "import sys; from engine import load_graph; load_graph('cora'); load_graph('airport');"
        "print({'torch', 'pandas', 'networkx', 'streamlit'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-W", "error", "-c", script], capture_output=True)
    assert (done.stdout.strip(), done.stderr) == (b"set()", b"")
