"""The arguments that say which graph to load and how, for every command that takes one."""

import functools
import inspect
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

if TYPE_CHECKING:
    from engine.graphs.graph import Graph

GraphName = Annotated[
    str,
    Argument(
        metavar="GRAPH",
        help="A file, or a catalogue name such as karate, cora or tree:3,5. "
        "An unknown name lists them all.",
    ),
]
Directed = Annotated[
    bool | None,
    Option(
        "--directed/--undirected",
        help="Whether edges have a direction.",
        show_default="as published; a file undirected",
    ),
]


@dataclass(frozen=True)
class GraphSource:
    graph: GraphName
    directed: Directed = None

    def load(self) -> "Graph":
        from engine.graphs.loading import load_graph

        graph = load_graph(self.graph, directed=self.directed)
        for note in graph.notes:
            print(f"Note: {note}", file=sys.stderr)
        return graph


def reads_graph(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer the fields of `GraphSource` in place of the command's first parameter."""
    graph, *options = inspect.signature(GraphSource).parameters.values()
    _, *own = inspect.signature(command).parameters.values()

    @functools.wraps(command)
    def with_source(**given: Any) -> None:
        command(GraphSource(**{p.name: given.pop(p.name) for p in (graph, *options)}), **given)

    with_source.__signature__ = inspect.Signature([graph, *own, *options])  # type: ignore[attr-defined]
    with_source.__annotations__ = command.__annotations__ | GraphSource.__annotations__
    return with_source
