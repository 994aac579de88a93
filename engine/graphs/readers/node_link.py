"""Node-link JSON, as D3, networkx and Cytoscape write it."""

import json
from typing import Any

from engine.errors import InputError
from engine.graphs.readers.columns import as_text
from engine.graphs.readers.listing import Listing, check_counts
from engine.graphs.readers.reading import Reading
from engine.graphs.readers.user_file import UserFile

_KEYS = ("id", "key", "name", "label")


def read_node_link(file: UserFile, reading: Reading) -> Listing:
    top = _parsed(file)
    whole = {"links": top} if isinstance(top, list) else top
    directed = _direction(whole)
    for wrapper in ("elements", "graph"):
        if isinstance(whole, dict) and "nodes" not in whole and wrapper in whole:
            whole = whole[wrapper]
    links = whole.get("links", whole.get("edges")) if isinstance(whole, dict) else None
    if not isinstance(links, list) or not isinstance(whole.get("nodes", []), list):
        raise InputError(f"{file.name} is not node-link JSON: it has no list 'links' or 'edges'.")
    check_counts(len(whole.get("nodes", [])), len(links))
    nodes = [_record(node, ("id",)) for node in whole.get("nodes", [])]
    edges = [_record(link, ("source", "target")) for link in links]
    for edge in edges:
        for end, other in (("source", "from"), ("target", "to")):
            value = edge.pop(end, None) or edge.pop(other, None)
            edge[end] = value.get("id") if isinstance(value, dict) else value

    listing = Listing.of_records(nodes, edges, reading, _key(nodes, edges, reading))
    return listing if directed is None else listing.stating(directed, "the file says")


def _direction(top: Any) -> bool | None:
    """Said at the top, or under `graph`; Graphology has a `type` under `options`."""
    parts = (top, top.get("graph"), top.get("options")) if isinstance(top, dict) else ()
    for part in (part for part in parts if isinstance(part, dict)):
        if isinstance(part.get("directed"), bool):
            return part["directed"]
        if part.get("type") in ("directed", "undirected"):
            return part["type"] == "directed"
    return None


def _parsed(file: UserFile) -> Any:
    """Numbers stay as they were typed."""
    try:
        top = json.loads(file.text, parse_int=str, parse_float=str, parse_constant=str)
        if "\\ud" in file.text or "\\uD" in file.text:
            json.dumps(top, ensure_ascii=False).encode()  # Half a surrogate pair is no text.
    except RecursionError:
        raise InputError(f"{file.name} is nested too deeply to be node-link JSON.") from None
    except ValueError as error:
        raise InputError(f"{file.name} is cut short or is not valid JSON: {error}.") from error
    return top


def _record(item: Any, titles: tuple[str, ...]) -> dict[str, Any]:
    if not isinstance(item, dict):
        values = item if isinstance(item, list) and len(titles) > 1 else [item]
        return dict(zip((*titles, "weight"), values, strict=False))
    for wrapper in ("data", "attributes"):
        if isinstance(item.get(wrapper), dict):
            item = item.pop(wrapper) | item
    return item


def _key(nodes: list[dict[str, Any]], edges: list[dict[str, Any]], reading: Reading) -> str:
    """What links call nodes by. Older files count them off instead, and get that as `index`."""
    ends = {as_text(edge[end]) for edge in edges for end in ("source", "target")}
    keys = [key for key in _KEYS if all(key in node for node in nodes)]
    for key in keys:
        if ends <= {as_text(node[key]) for node in nodes}:
            return key
    numbered = "id" in keys and all(as_text(node["id"]).isdecimal() for node in nodes)
    if numbered or not ends <= set(map(str, range(len(nodes)))):
        return [*keys, "id"][0]
    reading.say("Edges", "Links count the nodes from 0, in the order listed.")
    for index, node in enumerate(nodes):
        node["index"] = index
        if "id" in node and "name" not in node:
            node["name"] = node.pop("id")
    return "index"
