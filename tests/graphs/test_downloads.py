"""The real download code, against a server on this machine."""

import dataclasses
import gzip
import io
import pickle
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from scipy import sparse
from streamlit.testing.v1 import AppTest

from engine import InputError, load_graph
from engine.graphs import catalogue, downloads
from engine.graphs.catalogue import CATALOGUE, load_named
from engine.graphs.datasets.files import files_of

EDGES = "disease_lp/disease_lp.edges.csv"


class Handler(BaseHTTPRequestHandler):
    """Serves the shared files. `server.instead` has other bytes, or a function that answers."""

    def do_GET(self):
        path = self.path[1:]
        self.server.asked.append(path)
        file = self.server.folder / path
        content = file.read_bytes() if file.is_file() else None
        answer = self.server.instead.get(path, content)
        if callable(answer):
            answer(self, content)
        elif answer is None:
            self.send_error(404)
        else:
            self.send(answer)

    def send(self, content, headers=None):
        self.send_response(200)
        for header in ({"Content-Length": len(content)} if headers is None else headers).items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


@pytest.fixture
def mirror(shared_data, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.folder, server.instead, server.asked = shared_data, {}, []
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("HYPERLENS_MIRROR", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("HYPERLENS_OFFLINE")
        yield server
        server.shutdown()


def files_in(folder):
    return sorted(
        path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()
    )


def place(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)


@pytest.mark.parametrize("name", [key for key, entry in CATALOGUE.items() if entry.folder])
def test_a_data_set_downloads_once(mirror, cache, monkeypatch, name):
    graph = load_graph(name)
    asked = list(mirror.asked)
    assert files_in(cache / "data") == sorted(p for p in asked if (mirror.folder / p).exists())
    assert load_graph(name) is graph
    monkeypatch.setenv("HYPERLENS_DATA", str(mirror.folder))
    assert load_graph(name).digest == graph.digest
    assert mirror.asked == asked


@pytest.mark.parametrize(
    "answer",
    [
        lambda h, content: h.send(content),
        lambda h, content: h.send(content, {}),
        lambda h, content: h.send(
            packed := gzip.compress(content),
            {"Content-Encoding": "gzip", "Content-Length": len(packed)},
        ),
    ],
    ids=["plain", "no length", "compressed"],
)
def test_progress_rises_to_the_end(mirror, capsys, answer):
    mirror.instead["cora/ind.cora.allx"] = answer
    reports = []
    load_named("cora", lambda *report: reports.append(report))
    texts, shares = zip(*reports, strict=True)
    assert list(shares) == sorted(shares)
    assert (shares[0], shares[-1]) == (0, 1)
    assert any(5 / 6 < share < 1 for share in shares)
    assert "Downloading ind.cora.allx (5 of 6)" in texts
    assert capsys.readouterr() == ("", "")


def test_the_bar_is_on_standard_error_and_only_for_a_download(mirror, capsys):
    load_graph("disease")
    out, err = capsys.readouterr()
    assert (out, "Downloading" in err, "100%" in err) == ("", True, True)
    load_graph("disease")
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (b"<html>Sign in</html>", "another file, and was not kept"),
        (b"", "another file, and was not kept"),
        (lambda h, content: h.send(content[:-9], {}), "cut short or is another file"),
        (lambda h, c: h.send(c[:-9], {"Content-Length": len(c)}), "cut short, and was not kept"),
        (None, "the server answered 404"),
        (lambda h, content: None, "no connection"),
    ],
)
def test_a_bad_download_is_refused_and_not_kept(mirror, cache, answer, reason):
    mirror.instead[EDGES] = answer
    with pytest.raises(InputError, match=reason) as refusal:
        load_graph("disease")
    assert f"save it as {cache / 'data' / EDGES}" in str(refusal.value)
    assert not files_in(cache)
    mirror.instead.clear()
    assert load_graph("disease").nodes == 2665


def test_a_silent_server_is_given_up(mirror, monkeypatch):
    monkeypatch.setattr(downloads, "_TIMEOUTS", (1, 0.05))
    over = threading.Event()
    mirror.instead[EDGES] = lambda *_: over.wait(10)
    with pytest.raises(InputError, match="no connection"):
        load_graph("disease")
    over.set()


def test_an_interrupted_download_leaves_nothing(mirror, cache):
    def interrupt(text, share):
        if share:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        load_named("wiki", interrupt)
    assert not list((cache / "data/wiki").iterdir())


def test_a_cache_that_cannot_be_written_is_named(mirror, cache):
    cache.write_text("a file, not a folder")
    with pytest.raises(InputError, match="Not a directory") as refusal:
        load_graph("disease")
    assert str(cache) in str(refusal.value)


def test_offline_the_message_names_every_missing_file(mirror, cache, monkeypatch):
    monkeypatch.setenv("HYPERLENS_OFFLINE", "1")
    place(cache / "data" / EDGES, (mirror.folder / EDGES).read_bytes())
    with pytest.raises(InputError, match="HYPERLENS_OFFLINE") as refusal:
        load_graph("disease")
    message = str(refusal.value)
    assert f"save it as {cache / 'data/disease_lp/disease_lp.labels.npy'}" in message
    assert "/disease_lp.feats.npz" in message
    assert "edges.csv" not in message
    assert not mirror.asked


def test_offline_the_message_says_which_folder_each_file_goes_to(mirror, cache, monkeypatch):
    monkeypatch.setenv("HYPERLENS_OFFLINE", "1")
    with pytest.raises(InputError) as refusal:
        load_graph("cora-directed")
    first, *folds = str(refusal.value).splitlines()
    assert f"save it as {cache / 'data/cora_directed/cora.cites'}" in first
    assert len(folds) == 10
    assert folds[3].startswith(f"{cache / 'data/cora_dhypr_folds/fold_3'} needs train_edges.txt, ")
    assert folds[3].endswith(f":{mirror.server_port}/cora_dhypr_folds/fold_3/")


@pytest.mark.parametrize("folder", ["by-hand", "cache/data"])
@pytest.mark.parametrize(
    ("name", "file"),
    [
        ("cora", "cora/ind.cora.graph"),
        ("pubmed", "pubmed/ind.pubmed.allx"),
        ("disease-nc", "disease_nc/disease_nc.feats.npz"),
    ],
)
def test_files_placed_by_hand_are_checked_too(mirror, tmp_path, monkeypatch, folder, name, file):
    monkeypatch.setenv("HYPERLENS_DATA", str(tmp_path / "by-hand"))
    place(tmp_path / folder / file, pickle.dumps({0: [1]}))
    with pytest.raises(InputError, match="not the published file") as refusal:
        load_graph(name)
    assert str(tmp_path / folder / file) in str(refusal.value)
    assert (tmp_path / folder / file).exists()


@pytest.fixture(params=["pubmed", "disease-nc"])
def stand_in(request, shared_data, monkeypatch):
    """Made-up features in the published format, listed under the id that git gives them."""
    name, folder = request.param, CATALOGUE[request.param].folder
    shape = (18_717, 500) if name == "pubmed" else (1044, 1000)
    rows = sparse.csr_matrix(
        np.random.default_rng(0).random(shape, dtype=np.float32).clip(0.99) - 0.99
    )
    if name == "pubmed":
        content = pickle.dumps(rows, protocol=3)
        for new, old in [(b"sparse._csr", b"sparse.csr"), (b"numpy._core", b"numpy.core")]:
            content = content.replace(new, old)
    else:
        sparse.save_npz(buffer := io.BytesIO(), rows)
        content = buffer.getvalue()
    blob = subprocess.check_output(["git", "hash-object", "--stdin"], input=content)
    needed, optional = files_of(folder)
    file = dataclasses.replace(optional["features"], git_blob=blob.decode().strip())
    monkeypatch.setattr(catalogue, "files_of", lambda _: (needed, optional | {"features": file}))
    return name, f"{folder}/{file.name}", content, rows.toarray()


def test_features_are_downloaded_and_checked_by_their_blob_id(mirror, stand_in):
    name, path, content, rows = stand_in
    mirror.instead[path] = content
    graph = load_graph(name)
    assert np.array_equal(graph.features[: len(rows)], rows)
    assert graph.features[len(rows) :].any(axis=1).all()
    assert not graph.notes


def test_missing_features_are_asked_for_once_and_found_when_placed(mirror, cache, stand_in):
    name, path, content, rows = stand_in
    bare = load_graph(name)
    assert bare.features is None
    assert f"save it as {cache / 'data' / path}" in bare.notes[0]
    assert load_graph(name) is bare
    assert mirror.asked.count(path) == 1
    place(cache / "data" / path, content)
    assert np.array_equal(load_graph(name).features[: len(rows)], rows)


def test_wrong_features_are_not_kept_and_are_asked_for_later(mirror, cache, stand_in, monkeypatch):
    name, path, content, _ = stand_in
    mirror.instead[path] = content[:-1]
    assert "was not kept" in load_graph(name).notes[0]
    assert path not in files_in(cache / "data")
    mirror.instead[path] = content
    monkeypatch.setattr(catalogue, "_RETRY_SECONDS", 0)
    assert load_graph(name).features is not None


def page():
    import streamlit as st

    from dashboard.widgets.choices import Choices
    from dashboard.widgets.dataset import dataset_control, load_chosen_graph
    from dashboard.widgets.messages import refusals

    choices = Choices("page", {"graph": "tree"})
    with refusals(choices):
        dataset_control(choices)
        st.text(load_chosen_graph(choices).nodes)


def test_a_page_shows_a_bar_while_it_downloads(mirror, monkeypatch, capsys):
    shown = []
    monkeypatch.setattr(
        "streamlit.delta_generator.DeltaGenerator.progress", lambda _, *bar: shown.append(bar)
    )
    app = AppTest.from_function(page, default_timeout=60).run()
    assert app.selectbox[0].select("texas").run().text[0].value == "183"
    assert (shown[0][0], shown[-1][0]) == (0, 1)
    assert "Downloading" in shown[0][1]
    assert "Downloading" not in capsys.readouterr().err


def test_offline_a_page_says_where_to_put_the_file(cache):
    app = AppTest.from_function(page, default_timeout=60).run()
    message = app.selectbox[0].select("air").run().error[0].value.replace("\\", "")
    assert f"save it as {cache / 'data/air/out.maayan-faa'}" in message
