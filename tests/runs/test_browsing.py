from dataclasses import replace

import pytest

from engine import Graph, InputError, Job
from engine.runs.browsing import delete_graph, delete_runs, visible_graphs, visible_runs
from engine.runs.ownership import Rights
from engine.runs.queued_job import Request
from engine.runs.store import Store
from tests.helpers import plain


def test_in_a_class_uploads_are_private_and_only_makers_delete(cache, small_tree):
    maker, other = (Rights(Store(cache), secret) for secret in ("one", "two"))
    upload = Graph.from_edges("karate", [(i, i + 1) for i in range(9)])  # A catalogue's name.
    maker.keep_upload(upload)
    public, private = (
        Job(graph, [plain(epochs=1)], store=maker.own_store()).wait()[0].run_id
        for graph in (small_tree, upload)
    )
    assert [run.id for run in visible_runs(maker).items] == [private, public]
    assert [run.id for run in visible_runs(other).items] == [public]
    assert visible_graphs(other).items == []

    with pytest.raises(InputError, match="not yours"):
        delete_runs(other, [public])
    with pytest.raises(InputError, match="not yours"):
        delete_graph(other, upload.digest, [])
    delete_graph(maker, upload.digest, [private])
    assert [run.id for run in Store(cache).runs().items] == [public]
    assert [graph.id for graph in Store(cache).graphs().items] == [small_tree.digest]


def test_two_uploaders_of_one_content_each_see_their_own_file_name(cache):
    path, specs = Graph.from_edges("", [(i, i + 1) for i in range(9)]), [plain(epochs=1)]
    uploads = {
        name: replace(path, name=name, arguments=(name,), remarks=(f"Read {name}.",))
        for name in ("first.csv", "second.csv")
    }
    for name, graph in uploads.items():
        rights = Rights(Store(cache), name)
        rights.keep_upload(graph)
        Job(graph, specs, store=rights.own_store(), again=True).wait()
    for name in uploads:
        rights = Rights(Store(cache), name)
        (run,), (graph,) = visible_runs(rights).items, visible_graphs(rights).items
        assert (run.graph, run.graph_arguments, graph.name) == (name, (name,), name)
        assert rights.label_of(path.digest).remarks == (f"Read {name}.",)
    assert len({Request.of(graph, specs, "cpu") for graph in uploads.values()}) == 2
