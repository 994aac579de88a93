"""The formats of a graph's file, and how each is known: by its content, or else by its suffix."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from engine.errors import InputError
from engine.graphs.readers.gml import read_gml
from engine.graphs.readers.listing import Listing
from engine.graphs.readers.matrix import read_matrix_market
from engine.graphs.readers.newick import read_newick
from engine.graphs.readers.node_link import read_node_link
from engine.graphs.readers.pajek import read_pajek
from engine.graphs.readers.reading import Reading
from engine.graphs.readers.sif import read_sif
from engine.graphs.readers.tables import KINDS, read_table_file
from engine.graphs.readers.user_file import UserFile
from engine.graphs.readers.xml_formats import read_xml


@dataclass(frozen=True)
class Format:
    title: str
    read: Callable[[UserFile, Reading], Listing]
    suffixes: str
    opening: str
    """A pattern for how its text begins."""


_PROLOG = r"(<[?!].*?)?"
FORMATS = {
    "graphml": Format("GraphML", read_xml, ".graphml", rf"{_PROLOG}<(\w+:)?graphml\b"),
    "gexf": Format("GEXF", read_xml, ".gexf", rf"{_PROLOG}<(\w+:)?gexf\b"),
    "gml": Format("GML", read_gml, ".gml", r'(#[^\n]*+\s*+|\w+ +("[^"]*"|[\d.]+)\s++)*graph\s*\['),
    "pajek": Format("Pajek", read_pajek, ".paj", r"((%|\*network)[^\n]*+\s*+)*\*vertices\s"),
    "mtx": Format("Matrix Market", read_matrix_market, ".mtx .mm", r"%+MatrixMarket"),
    "sif": Format("SIF", read_sif, ".sif", r"(?!)"),
    "json": Format("Node-link JSON", read_node_link, ".json .cyjs", r'\{\s*"|\[\s*[\[{]'),
    "newick": Format(
        "Newick",
        read_newick,
        ".nwk .newick .tre .tree .treefile .nh .nhx",
        r"(\[[^\]]*+\]\s*)*\(([^()]*+(\(|\Z)|[^;]*+;\s*(\n|\Z))",
    ),
}
_NO_GRAPH = {
    r"<!doctype html|<html": "a web page. Download the raw file, not the page that shows it",
    r"#nexus": "a NEXUS file. Export its tree as Newick",
    r"<\?xml": "XML, but neither GraphML nor GEXF",
}
_CHARACTERS_SEEN = 20_000


def list_file(file: UserFile, reading: Reading) -> Listing:
    known = None if file.is_workbook or "file_format" in reading.options else _format_of(file)
    key = reading.choose("file_format", [*KINDS, *([] if file.is_workbook else FORMATS)], known)
    if key in FORMATS:
        reading.say("Format", f"{FORMATS[key].title}, in {file.encoding}.")
    listing = FORMATS[key].read(file, reading) if key in FORMATS else read_table_file(file, reading)
    check_encoding(file, reading)
    return listing


def check_encoding(file: UserFile, reading: Reading) -> None:
    if not file.is_workbook and not file.encoding.startswith("UTF"):
        reading.say(
            "Check",
            f"{file.name} was read as {file.encoding}. If names look wrong, save it as UTF-8.",
        )


def _format_of(file: UserFile) -> str | None:
    """None for a table."""
    opening = file.text[:_CHARACTERS_SEEN].lstrip()

    def begins(pattern: str) -> bool:
        return bool(re.match(pattern, opening, re.IGNORECASE | re.DOTALL))

    by_content = (key for key, kind in FORMATS.items() if begins(kind.opening))
    by_suffix = (key for key, kind in FORMATS.items() if file.suffix in kind.suffixes.split())
    key = next(by_content, None)
    for pattern, what in _NO_GRAPH.items():
        if key is None and begins(pattern) and file.suffix not in (".graphml", ".gexf"):
            raise InputError(f"{file.name} is {what}.")
    return key or next(by_suffix, None)
