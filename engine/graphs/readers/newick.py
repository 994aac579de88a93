"""Newick trees, read without recursion, so that any depth will do."""

import re

import numpy as np

from engine.errors import InputError
from engine.graphs.readers.columns import distinct, is_number
from engine.graphs.readers.listing import Listing, check_counts
from engine.graphs.readers.reading import Reading
from engine.graphs.readers.user_file import UserFile

_TOKEN = re.compile(
    r"\s++|\[[^\]]*+\]|'(?P<quoted>(?:[^']++|'')*+)'|(?P<word>[^(),:;\[\]'][^(),:;\[\]]*+)"
    r"|(?P<mark>.)"
)


def read_newick(file: UserFile, reading: Reading) -> Listing:
    parents, labels, lengths = _first_tree(file, reading)
    inner = set(parents[1:])
    on_clades = [labels[node] for node in inner if labels[node]]
    on_leaves = (label for node, label in enumerate(labels) if node not in inner)
    columns = {}
    # Between named leaves, numbers such as 95 or 80/0.97 are bootstrap supports.
    supports = all(is_number(part) for label in on_clades for part in label.split("/"))
    if on_clades and supports and not all(map(is_number, on_leaves)):
        columns["support"] = [label * (node in inner) for node, label in enumerate(labels)]
        labels = [label * (node not in inner) for node, label in enumerate(labels)]
    if unnamed := labels.count(""):
        reading.say("Nodes", f"Nodes without a name were numbered from the root: {unnamed:,}.")
    names = [label or (f"node {node}" if node else "root") for node, label in enumerate(labels)]
    if repeated := len(names) - len(set(names)):
        reading.say("Nodes", f"Names that repeat got their node's number: {repeated:,}.")
    listing = Listing(
        distinct(names, range(len(names))),
        np.column_stack([parents, range(len(parents))])[1:],
        {"length": lengths[1:]} if any(lengths[1:]) else {},
        columns,
        hierarchy=True,
    )
    return listing.stating(True, "a tree runs from parent to child")


def _first_tree(file: UserFile, reading: Reading) -> tuple[list[int], list[str], list[str]]:
    """Each node's parent, label and branch length. Node 0 is the root."""
    parents, labels, lengths = [-1], [""], [""]
    node, awaited, last = 0, labels, ""
    for token in _TOKEN.finditer(file.text):
        mark = token["mark"]
        if token.lastgroup is None:
            continue
        if mark is None and not awaited[node]:
            word = token["word"] or token["quoted"].replace("''", "'")
            awaited[node] = word.replace("\n", "").strip()  # Some programs wrap at any place.
        elif (mark == "(" and last in ("", "(", ",")) or (mark == "," and node):
            parents.append(node if mark == "(" else parents[node])
            labels.append("")
            lengths.append("")
            node, awaited = len(parents) - 1, labels
            check_counts(len(parents), 0)
        elif mark == ")" and node:
            node, awaited = parents[node], labels
        elif mark == ":":
            awaited = lengths
        elif mark == ";" and not node:
            if others := file.text.count(";", token.end()):
                reading.say("Dropped", f"Trees after the first: {others:,}.")
            break
        else:
            raise InputError(
                f"{file.name} is cut short or is not a Newick tree: {token[0]!r:.40} is out of "
                f"place at character {token.start() + 1:,}."
            )
        last = mark or "word"
    if node:
        raise InputError(f"{file.name} is cut short: a bracket of its tree is never closed.")
    return parents, labels, lengths
