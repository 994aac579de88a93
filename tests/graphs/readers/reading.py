"""Reading the files that a test writes."""

import io

import openpyxl

from engine.graphs.readers.assembly import read_graph
from engine.graphs.readers.reading import Reading
from engine.graphs.readers.user_file import UserFile


def user_file(content, name):
    return UserFile.unpacking(content.encode() if isinstance(content, str) else content, name)


def read(content, name="graph", nodes=None, **options):
    table = nodes and user_file(nodes, "nodes.csv")
    return read_graph(user_file(content, name), Reading(**options), table)


def links(graph):
    """Arcs as `a>b`, and edges as `a-b` with their ends in order."""
    pairs = [[graph.names[end] for end in pair] for pair in graph.links]
    return {">".join(pair) if graph.directed else "-".join(sorted(pair)) for pair in pairs}


def lengths(graph):
    names = ("-".join(sorted(graph.names[end] for end in edge)) for edge in graph.edges)
    return dict(zip(names, graph.lengths.tolist(), strict=True))


def told(graph):
    return " ".join(graph.notes)


def workbook(**sheets):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(saved)
    return saved.getvalue()
