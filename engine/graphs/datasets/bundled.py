"""Real graphs that need no download."""

import csv
from importlib import resources

from engine.graphs.graph import Graph


def karate(name: str) -> Graph:
    import networkx

    club = networkx.karate_club_graph()
    sides = [side for _, side in club.nodes(data="club")]
    return Graph.from_edges(name, list(club.edges), labels=sides, root=0)


def mammals(name: str) -> Graph:
    table = resources.files("engine.graphs").joinpath("data/mammals.tsv").read_text("utf-8")
    rows = list(csv.DictReader(table.splitlines(), delimiter="\t"))
    edges = [
        (node, int(parent)) for node, row in enumerate(rows) for parent in row["parents"].split()
    ]
    names, groups = ([row[column] for row in rows] for column in ("name", "group"))
    return Graph.from_edges(name, edges, names=names, labels=groups, root=0)
