"""From what a source lists, and the user's choices, to a graph and its reading report."""

from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from engine.errors import InputError
from engine.graphs.catalogue import CATALOGUE, key_of
from engine.graphs.graph import MAX_EDGES, Graph
from engine.graphs.readers.ambiguity import listed
from engine.graphs.readers.columns import Column, numbers, text_array
from engine.graphs.readers.formats import list_file
from engine.graphs.readers.listing import Listing
from engine.graphs.readers.node_roles import node_roles
from engine.graphs.readers.node_table import join_node_table
from engine.graphs.readers.objects import list_object
from engine.graphs.readers.options import command_words
from engine.graphs.readers.reading import Reading
from engine.graphs.readers.user_file import UserFile

_SIGN_WORDS = {"+": 1, "-": -1, "−": -1, "pos": 1, "neg": -1, "positive": 1, "negative": -1}


def read_graph(source: Any, reading: Reading, nodes: Any = None) -> Graph:
    """From a `UserFile` or another library's graph. `nodes` is a `UserFile` or a DataFrame."""
    if not isinstance(source, UserFile):
        return _assembled(*list_object(source, reading), nodes, reading)
    # Presets go by a graph's name, so a file must not pass for a data set.
    name = f"./{source.name}" if key_of(source.name) in CATALOGUE else source.name
    graph = _assembled(name, list_file(source, reading), nodes, reading)
    table = {"nodes": nodes.name} if isinstance(nodes, UserFile) else {}
    return replace(graph, arguments=command_words(name, table | reading.options))


def _assembled(name: str, listing: Listing, nodes: Any, reading: Reading) -> Graph:
    titles = list(listing.edge_columns)
    length, sign = (
        reading.column(f"{role}_column", titles, "", listing.edge_titles)
        for role in ("length", "sign")
    )
    directed = _direction(listing, bool(sign), reading)
    if not len(listing.pairs):
        raise InputError(f"{name} has no edge between two different nodes.")
    from_table = [] if nodes is None else join_node_table(listing, nodes, reading)
    parts, used = node_roles(listing, from_table, reading)
    reading.check_all_used(name)
    _report_ignored(listing, {length, sign}, used, reading)

    pairs, rows = listing.pairs, np.flatnonzero(listing.pairs[:, 0] != listing.pairs[:, 1])
    if loops := len(pairs) - len(rows):
        reading.say("Dropped", f"Loops: {loops:,}.")
    values = {"lengths": _edge_numbers(listing, length)} if length else {}
    if sign and directed:
        values["signs"] = np.sign(np.nan_to_num(_edge_numbers(listing, sign, _SIGN_WORDS)))
        reading.say("Edges", f"Signs are from {sign!r:.40}; an arc that repeats keeps its first.")
        if unsigned := np.count_nonzero(values["signs"][rows] == 0):
            reading.say("Dropped", f"Rows whose sign is 0 or missing: {unsigned:,}.")
            rows = rows[values["signs"][rows] != 0]
    if length:
        reading.say("Edges", f"Lengths are from {length!r:.40}; of repeats, the shortest counts.")
    back = rows[listing.two_way[rows]] if directed and listing.two_way is not None else rows[:0]
    pairs, rows = np.concatenate([pairs[rows], pairs[back, ::-1]]), np.concatenate([rows, back])
    values = {role: column[rows] for role, column in values.items()}
    kept = _within_limit(pairs, directed, values.get("lengths"))
    parts |= {role: column[kept] for role, column in values.items()}

    tops = _tops(listing)
    root = int(tops[0]) if len(tops) else None
    graph = Graph.from_edges(name, pairs[kept], directed=directed, root=root, **parts)
    if len(tops):
        root = int(tops[np.bincount(graph.components)[graph.components[tops]].argmax()])
        which = f", atop the largest of {len(tops):,} trees" * (len(tops) > 1)
        reading.say("Nodes", f"The root is {graph.names[root]!r:.60}{which}.")
        graph = replace(graph, root=root)
    if repeats := len(pairs) - len(graph.links):
        what = "an arc" if directed else "an edge, in either direction"
        reading.say("Dropped", f"Repeats of {what}: {repeats:,}.")
    return replace(graph, remarks=(*reading.report, *graph.remarks))


def _direction(listing: Listing, signed: bool, reading: Reading) -> bool:
    directed = bool(reading.choose("directed", (True, False), bool(listing.directed) or signed))
    why = "asked" if "directed" in reading.options else listing.why
    if signed and directed and not listing.directed:
        why = "signs belong to arcs"
        if listing.directed is False and "directed" not in reading.options:
            listing.two_way = np.ones(len(listing.pairs), dtype=bool)
            why += "; each edge runs both ways"
    if signed and not directed:
        reading.say("Ignored", "The signs, since an undirected graph has none.")
    reading.say("Direction", f"{'Directed' if directed else 'Undirected'}, as {why}.")
    return directed


def _report_ignored(listing: Listing, edge: set[str], node: set[str], reading: Reading) -> None:
    both = listing.edge_columns.keys() & listing.node_columns.keys() if listing.hierarchy else ()
    of_edges = [t for t in listing.edge_columns if t not in edge and t not in both]
    of_nodes = [t for t in listing.node_columns if t not in node and not (t in both and t in edge)]
    if of_edges:
        hops = " Distances are hops unless a column is chosen as the length." * (not any(edge))
        reading.say("Ignored", f"Edge columns: {listed(of_edges)}.{hops}")
    if of_nodes:
        reading.say("Ignored", f"Node columns: {listed(of_nodes)}.")


def _edge_numbers(
    listing: Listing, title: str, words: dict[str, int] | None = None
) -> NDArray[np.float64]:
    def place(row: int) -> str:
        source, target = (listing.ids[end] for end in listing.pairs[row])
        return f"{title!r:.40} of the edge from {source!r:.60} to {target!r:.60}"

    column: Column = listing.edge_columns[title]
    if words and not isinstance(column, np.ndarray):
        column = text_array(column)
        found = pc.index_in(pc.utf8_lower(column), pa.array(list(words)))
        column = pc.coalesce(pa.array(map(str, words.values())).take(found), column)
    return numbers(column, place)


def _within_limit(
    pairs: NDArray[np.int64], directed: bool, lengths: NDArray[np.float64] | None
) -> slice | NDArray[np.intp]:
    """The limit is on distinct edges, so a long list is rid of its repeats first."""
    if len(pairs) <= MAX_EDGES:
        return slice(None)
    order = np.arange(len(pairs)) if lengths is None else np.nan_to_num(lengths, nan=-1).argsort()
    ends = (pairs if directed else np.sort(pairs, axis=1))[order]
    return order[np.unique(ends @ (pairs.max() + 1, 1), return_index=True)[1]]


def _tops(listing: Listing) -> NDArray[np.intp]:
    """The nodes of a hierarchy that have a child and no parent."""
    parents, children = listing.pairs[: len(listing.pairs) * listing.hierarchy].T
    return np.setdiff1d(parents[parents != children], children[parents != children])
