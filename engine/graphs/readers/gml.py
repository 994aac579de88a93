"""GML. networkx's parser refuses repeated edges and labels, forgets their order, and recurses."""

import html
import re
from collections.abc import Iterator

from engine.errors import InputError
from engine.graphs.readers.listing import Listing, check_counts
from engine.graphs.readers.reading import Reading
from engine.graphs.readers.user_file import UserFile

_ENTRY = re.compile(
    r'(?:\s|#.*)*+(?:(?P<key>\w++)\s*+(?:(?P<list>\[)|"(?P<text>[^"]*+)"|(?P<bare>[^\s\[\]"]++))'
    r"|(?P<end>\])|(?P<junk>.)|\Z)"
)
_ENTITY = re.compile(r"&#?\w{1,8};")


def read_gml(file: UserFile, reading: Reading) -> Listing:
    records: dict[str, list[dict[str, str]]] = {"node": [], "edge": []}
    directed, graphs = None, 0
    for path, key, value in _entries(file):
        graphs += not path and key == "graph"
        if graphs != 1 or path[:1] != ["graph"]:
            continue
        if len(path) == 1 and value is None and key in records:
            records[key].append({})
            check_counts(len(records["node"]), len(records["edge"]))
        elif len(path) == 1 and key == "directed":
            directed = value == "1"
        elif len(path) == 2 and path[1] in records and value is not None:
            records[path[1]][-1].setdefault(key, value)
    if graphs > 1:
        reading.say("Dropped", f"Graphs after the first: {graphs - 1:,}.")
    listing = Listing.of_records(records["node"], records["edge"], reading)
    why = "GML is unless it says otherwise" if directed is None else "the file says"
    return listing.stating(bool(directed), why)


def _entries(file: UserFile) -> Iterator[tuple[list[str], str, str | None]]:
    """The lists that each key stands in, the key, and its value; None where a list opens."""
    path: list[str] = []
    for entry in _ENTRY.finditer(file.text):
        match entry.lastgroup:
            case "list":
                yield path, entry["key"], None
                path.append(entry["key"])
            case "text":
                yield path, entry["key"], _ENTITY.sub(lambda e: html.unescape(e[0]), entry["text"])
            case "bare":
                yield path, entry["key"], entry["bare"]
            case "end" if path:
                path.pop()
            case "end" | "junk":
                line = file.text.count("\n", 0, entry.end()) + 1
                raise InputError(f"{file.name} is cut short or is not GML, at line {line:,}.")
    if path:
        raise InputError(f"{file.name} is cut short: its list {path[-1]!r:.40} is never closed.")
