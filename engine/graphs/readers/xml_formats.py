"""GraphML and GEXF, streamed through expat. networkx refuses mixed graphs, and recurses."""

from typing import Any
from xml.parsers import expat

from engine.errors import InputError
from engine.graphs.readers.listing import Listing, check_counts, check_values
from engine.graphs.readers.reading import Reading
from engine.graphs.readers.user_file import UserFile

Attributes = dict[str, str]


def read_xml(file: UserFile, reading: Reading) -> Listing:
    found = _Collector()

    def refuse_entities(*declaration: Any) -> None:
        if declaration[-1]:  # It has an internal subset.
            raise InputError(
                f"{file.name} declares XML entities, which can unpack past any size limit. "
                "Save it without its DOCTYPE."
            )

    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartDoctypeDeclHandler = refuse_entities
    parser.StartElementHandler, parser.EndElementHandler = found.start, found.end
    parser.CharacterDataHandler = found.text.append
    try:
        parser.Parse(file.content, True)
    except InputError:
        raise
    except (expat.ExpatError, LookupError, ValueError) as error:
        raise InputError(f"{file.name} is cut short or is not valid XML: {error}.") from error
    if found.hyperedges:
        reading.say("Dropped", f"Hyperedges: {found.hyperedges:,}.")
    listing = Listing.of_records(found.records["node"], found.records["edge"], reading)
    if found.is_gexf and (weights := listing.edge_columns.get("weight")):
        listing.edge_columns["weight"] = [weight or "1" for weight in weights]  # GEXF's default
    return listing.stating(found.one_way, "the file says") if found.stated else listing


class _Collector:
    """The two formats differ in little but their words, so one collector knows both."""

    def __init__(self) -> None:
        self.records: dict[str, list[Attributes]] = {"node": [], "edge": []}
        self.one_way: list[bool] = []
        self.text: list[str] = []
        self.stated, self.is_gexf, self.hyperedges = False, False, 0
        self._titles: dict[str, Attributes] = {"node": {}, "edge": {}}
        self._defaults: dict[str, Attributes] = {"node": {}, "edge": {}}
        self._open: list[tuple[str, Attributes]] = []
        self._graph_kinds = ["undirected"]
        self._scope: list[str] = []
        self._key = ""

    def start(self, tag: str, attributes: Attributes) -> None:
        match tag := tag.rpartition(":")[2]:
            case "graph":
                kind = attributes.get("edgedefault") or attributes.get("defaultedgetype")
                self.stated |= kind is not None
                self._graph_kinds.append(kind or self._graph_kinds[-1])
            case "node" | "edge":
                self._add(tag, attributes)
            case "attributes":
                self._scope = [kind for kind in self.records if kind == attributes.get("class")]
            case "key" | "attribute":
                self._declare(tag, attributes)
            case "data" | "default":
                self._key = attributes.get("key", self._key)
                self.text.clear()
            case "attvalue":
                self._key = attributes.get("for") or attributes.get("id", "")
                self._set(attributes.get("value", ""))
            case "gexf":
                self.is_gexf = True
            case "hyperedge":
                self.hyperedges += 1

    def end(self, tag: str) -> None:
        match tag.rpartition(":")[2]:
            case "graph":
                self._graph_kinds.pop()
            case "node" | "edge":
                self._open.pop()
            case "data":
                self._set("".join(self.text).strip())
                self.text.clear()
            case "default":
                for kind in self._scope:
                    title = self._titles[kind].get(self._key, self._key)
                    self._defaults[kind][title] = "".join(self.text).strip()

    def _add(self, kind: str, attributes: Attributes) -> None:
        if kind == "edge":
            own = attributes.pop("directed", None) or attributes.pop("type", None)
            self.stated |= own is not None
            self.one_way.append((own or self._graph_kinds[-1]) in ("directed", "true", "1"))
        self.records[kind].append(self._defaults[kind] | attributes)
        self._open.append((kind, self.records[kind][-1]))
        self.text.clear()
        check_counts(len(self.records["node"]), len(self.one_way))
        check_values(len(self.records[kind]), len(self._defaults[kind]))

    def _declare(self, tag: str, attributes: Attributes) -> None:
        if tag == "key":
            self._scope = [k for k in self.records if attributes.get("for", "all") in (k, "all")]
        self._key = attributes.get("id", "")
        title = attributes.get("attr.name") or attributes.get("title") or self._key
        if attributes.get("yfiles.type") == "nodegraphics":  # yEd's only text there is the label
            title = "label"
        for kind in self._scope:
            taken = title in (("id",) if kind == "node" else ("source", "target"))
            self._titles[kind][self._key] = f"{title} (attribute)" if taken else title

    def _set(self, value: str) -> None:
        for kind, record in self._open[-1:]:
            record[self._titles[kind].get(self._key, self._key)] = value
