"""Cytoscape's simple interaction format: a node, a kind of interaction, and its partners."""

from engine.errors import InputError
from engine.graphs.readers.listing import Listing, check_counts
from engine.graphs.readers.reading import Reading
from engine.graphs.readers.user_file import UserFile


def read_sif(file: UserFile, reading: Reading) -> Listing:
    check_counts(0, file.text.count("\n"))
    separator = "\t" if "\t" in file.text else None  # With tabs, names may hold spaces.
    nodes: dict[str, None] = {}
    sources: list[str] = []
    targets: list[str] = []
    kinds: list[str] = []
    for number, line in enumerate(file.text.split("\n"), start=1):
        words = list(filter(None, map(str.strip, line.split(separator))))
        if len(words) == 2:
            raise InputError(
                f"Line {number:,} of {file.name} has an interaction without a partner: {line!r:.80}"
            )
        if words:
            nodes[words[0]] = None
        for partner in words[2:]:
            nodes[partner] = None
            sources.append(words[0])
            kinds.append(words[1])
            targets.append(partner)
        check_counts(len(nodes), len(targets))
    listing = Listing.between(sources, targets, reading, list(nodes))
    listing.edge_columns = {"interaction": kinds}
    return listing
