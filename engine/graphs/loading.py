"""A graph by name, from a file, or from another library."""

import os
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from engine.errors import InputError
from engine.graphs.catalogue import CATALOGUE, key_of, load_named
from engine.graphs.graph import Graph
from engine.graphs.readers.options import Options, command_words

if TYPE_CHECKING:
    from engine.graphs.readers.user_file import UserFile


def load_graph(
    source: Any, directed: bool | None = None, *, nodes: Any = None, **options: Unpack[Options]
) -> Graph:
    """A catalogue name such as `tree:3,5`, a path, a networkx graph, a PyG `Data`, a DataFrame
    or a SciPy sparse matrix. Its `notes` say how it was read.

    `nodes` is a table of the nodes, as a path or a DataFrame. Without `directed`, the graph is as
    its source states, and else undirected.
    """
    given = {option: value for option, value in options.items() if value is not None}
    if isinstance(source, str) and key_of(source) in CATALOGUE:
        if given or nodes is not None:
            raise InputError(f"{source} is a built-in graph, so options for reading do not apply.")
        return _from_catalogue(source, directed)

    # Arrow and the parsers load only when there is something to read.
    from engine.graphs.readers.assembly import read_graph
    from engine.graphs.readers.reading import Reading

    from_file, table_file = (isinstance(item, str | os.PathLike) for item in (source, nodes))
    if from_file and not os.path.lexists(source):
        raise InputError(
            f"{str(source)!r} is neither a file nor a known graph ({', '.join(CATALOGUE)})."
        )
    reading = Reading(directed=directed, **given)
    graph = read_graph(
        _opened(source) if from_file else source, reading, _opened(nodes) if table_file else nodes
    )
    if not from_file or (nodes is not None and not table_file):
        return replace(graph, arguments=())  # No command can load what is only in memory.
    path = graph.name if os.fspath(source) == Path(source).name else os.fspath(source)
    table = {"nodes": os.fspath(nodes)} if table_file else {}
    return replace(graph, arguments=command_words(path, table | reading.options))


def as_graph(source: Any) -> Graph:
    """A `Graph` as it is, and anything else through `load_graph`."""
    return source if isinstance(source, Graph) else load_graph(source)


def _from_catalogue(name: str, directed: bool | None) -> Graph:
    graph = load_named(name)
    if directed and not graph.directed:
        raise InputError(f"{name} is undirected, so it has no direction to keep.")
    return graph if directed or directed is None else graph.undirected()


def _opened(path: str | os.PathLike[str]) -> "UserFile":
    from engine.graphs.readers.user_file import UserFile, read_bytes

    return UserFile.unpacking(read_bytes(Path(path)), Path(path).name)
