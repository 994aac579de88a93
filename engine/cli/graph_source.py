"""The arguments that say which graph to load and how, for every command that takes one."""

import functools
import inspect
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from engine.graphs.readers.options import HELP

if TYPE_CHECKING:
    from engine.graphs.graph import Graph

_PANEL = "Reading a file (a column is a title, a number from 1, or '' for none)"
GraphName = Annotated[
    str,
    Argument(
        metavar="GRAPH",
        help="A file, or a catalogue name such as karate, cora or tree:3,5. "
        "An unknown name lists them all.",
    ),
]


def _option(name: str, *flags: str, metavar: str | None = "COLUMN") -> Any:
    return Option(
        *flags, help=HELP[name], metavar=metavar, show_default=False, rich_help_panel=_PANEL
    )


@dataclass(frozen=True)
class GraphSource:
    graph: GraphName
    directed: Annotated[
        bool | None, _option("directed", "--directed/--undirected", metavar=None)
    ] = None
    file_format: Annotated[str | None, _option("file_format", metavar="NAME")] = None
    sheet: Annotated[str | None, _option("sheet", metavar="NAME")] = None
    separator: Annotated[str | None, _option("separator", metavar="NAME")] = None
    header: Annotated[bool | None, _option("header", "--header/--no-header", metavar=None)] = None
    source_column: Annotated[str | None, _option("source_column")] = None
    target_column: Annotated[str | None, _option("target_column")] = None
    length_column: Annotated[str | None, _option("length_column")] = None
    sign_column: Annotated[str | None, _option("sign_column")] = None
    nodes: Annotated[str | None, _option("nodes", metavar="FILE")] = None
    node_sheet: Annotated[str | None, _option("node_sheet", metavar="NAME")] = None
    id_column: Annotated[str | None, _option("id_column")] = None
    name_column: Annotated[str | None, _option("name_column")] = None
    class_column: Annotated[str | None, _option("class_column")] = None
    value_column: Annotated[str | None, _option("value_column")] = None
    split_column: Annotated[str | None, _option("split_column")] = None
    feature_columns: Annotated[list[str] | None, _option("feature_columns", metavar="LIST")] = None

    def load(self) -> "Graph":
        from engine.graphs.loading import load_graph

        graph = load_graph(self.graph, **{option: getattr(self, option) for option in HELP})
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
