"""A graph by name or from a file."""

import os
from pathlib import Path

from engine.errors import InputError
from engine.graphs.catalogue import CATALOGUE, load_named
from engine.graphs.edge_list import read_edge_list
from engine.graphs.graph import Graph


def load_graph(source: str | os.PathLike[str], directed: bool | None = None) -> Graph:
    """A catalogue name such as `tree` or `tree:3,5`, or the path of an edge list.

    Without `directed`, a data set is as published and a file is undirected.
    """
    if isinstance(source, str) and source.partition(":")[0] in CATALOGUE:
        graph = load_named(source)
        if directed and not graph.directed:
            raise InputError(f"{source} is undirected, so it has no direction to keep.")
        return graph if directed or directed is None else graph.undirected()
    path = Path(source)
    try:
        if not path.exists():
            raise InputError(
                f"{str(source)!r} is neither a file nor a known graph ({', '.join(CATALOGUE)})."
            )
        return read_edge_list(path, directed=bool(directed))
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error
