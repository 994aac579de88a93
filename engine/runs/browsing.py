"""Stored runs as one viewer may list, replay and delete them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, lru_cache

from engine.errors import InputError
from engine.graphs.catalogue import load_named
from engine.graphs.graph import Graph
from engine.results import RunResult
from engine.runs.ownership import Rights
from engine.runs.progress import RunProgress
from engine.runs.store_files import MissingError
from engine.runs.store_index import Listing, StoredGraph, StoredRun


@dataclass(frozen=True, eq=False)
class Replay:
    """As much of an ended job as the viewer reads. Unlike a `Job`, it opens runs of any age."""

    id: str
    graph: Graph
    runs: list[RunProgress]
    state, replay, ended = "done", True, True

    @classmethod
    def of(cls, graph: Graph, result: RunResult) -> "Replay":
        return cls(f"{result.run_id}-{result.train_seconds}", graph, [RunProgress.of(result)])


def visible_runs(rights: Rights) -> Listing[StoredRun]:
    listing = rights.store.runs()
    if not rights.in_class:
        return listing
    runs, label_of = [], cache(rights.label_of)
    for run in listing.items:
        if run.graph_digest in catalogue_digests(run.graph):
            runs.append(run)
        elif rights.may_see_run(run.id, run.graph_digest):
            name, _, arguments = label_of(run.graph_digest)
            runs.append(run.model_copy(update={"graph": name, "graph_arguments": arguments}))
    return Listing(runs, [])


def visible_graphs(rights: Rights) -> Listing[StoredGraph]:
    """In a class, the viewer's own uploads."""
    listing = rights.store.graphs()
    if not rights.in_class:
        return listing
    own = (graph for graph in listing.items if rights.may_see_graph(graph.id))
    return Listing([replace(graph, name=rights.label_of(graph.id).name) for graph in own], [])


def delete_runs(rights: Rights, run_ids: Sequence[str]) -> None:
    if not all(map(rights.may_delete_run, run_ids)):
        raise InputError("Some of these runs are not yours alone, so nothing was deleted.")
    for run_id in run_ids:
        with suppress(MissingError):
            rights.store.delete_run(run_id)
        rights.forget_run(run_id)


def delete_graph(rights: Rights, digest: str, run_ids: Sequence[str]) -> None:
    """With these runs of it. If it has gained others since, it stays."""
    if not rights.may_delete_graph(digest):
        raise InputError("This graph is not yours alone, so nothing was deleted.")
    delete_runs(rights, run_ids)
    rights.store.delete_graph(digest)
    rights.forget_graph(digest)


@lru_cache(maxsize=4096)
def catalogue_digests(name: str) -> tuple[str, ...]:
    """Of the catalogue's graph of this name, if there is one. A user's graph can have any name."""
    try:
        graph = load_named(name)
    except InputError:
        return ()
    return graph.digest, graph.undirected().digest
