"""Pajek's networks. networkx's parser merges equal labels, and misreads `*Arcs` with `*Edges`."""

import io
import re

import numpy as np

from engine.errors import InputError
from engine.graphs.graph import MAX_NODES
from engine.graphs.readers.listing import Listing, check_counts
from engine.graphs.readers.reading import Reading
from engine.graphs.readers.user_file import UserFile

_LINKS = ("*arcs", "*edges", "*arcslist", "*edgeslist", "*matrix")
_VERTEX = re.compile(r'\S+\s*(?:"([^"]*)"|(\S*))')


def read_pajek(file: UserFile, reading: Reading) -> Listing:
    check_counts(0, file.text.count("\n") - MAX_NODES)
    labels: list[str] = []
    ends: list[int] = []
    weights: list[str | None] = []
    one_way: list[bool] = []
    section, row, first_mode = "", 0, 0
    for number, line in enumerate(map(str.strip, io.StringIO(file.text)), start=1):
        if not line or line[0] == "%":
            continue
        words = line.split()
        try:
            if line[0] == "*":
                section, row = words[0].lower(), 0
                if labels and section not in _LINKS:
                    reading.say("Ignored", f"Everything from {words[0]!r:.40} on line {number:,}.")
                    break
                if section == "*vertices":
                    check_counts(int(words[1]), 0)
                    labels, first_mode = [""] * int(words[1]), int([*words, "0"][2])
            elif section == "*vertices" and (vertex := _VERTEX.match(line)):
                labels[_place(words[0], labels)] = vertex[1] or vertex[2] or ""
            elif section in _LINKS:
                row += 1
                for source, target, weight in _links(section, words, row, first_mode):
                    ends += _place(source, labels), _place(target, labels)
                    weights.append(weight)
                    one_way.append(not section.startswith("*edges"))
                check_counts(0, len(weights))
        except InputError:
            raise
        except (ValueError, IndexError):
            raise InputError(
                f"Line {number:,} of {file.name} is cut short, or names none of its "
                f"{len(labels):,} vertices: {line!r:.80}"
            ) from None
    if not labels:
        raise InputError(f"{file.name} is no Pajek network: it has no *Vertices.")
    listing = Listing(
        [str(vertex + 1) for vertex in range(len(labels))],
        np.array(ends, dtype=np.int64).reshape(-1, 2),
        {"weight": [weight or "1" for weight in weights]} if any(weights) else {},
        {"label": labels} if any(labels) else {},
        roles={"name_column": "label"} if any(labels) else {},
    )
    return listing.stating(one_way, f"the file lists {'arcs' if any(one_way) else 'only edges'}")


def _links(
    section: str, words: list[str], row: int, first_mode: int
) -> list[tuple[str | int, str | int, str | None]]:
    if section == "*matrix":
        return [(row, n, word) for n, word in enumerate(words, first_mode + 1) if float(word)]
    if section.endswith("list"):
        return [(words[0], target, None) for target in words[1:]]
    if words[0].endswith(":"):  # the number of a relation
        words = words[1:]
    weighted = len(words) > 2 and not words[2].isalpha()
    return [(words[0], words[1], words[2] if weighted else None)]


def _place(vertex: str | int, labels: list[str]) -> int:
    if not 0 < int(vertex) <= len(labels):
        raise IndexError(vertex)
    return int(vertex) - 1
