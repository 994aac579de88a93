"""Graphs that other libraries hold. None of those is imported: whoever has one has done so."""

import sys
from typing import Any

import numpy as np
import pyarrow as pa
from scipy import sparse

from engine.errors import InputError
from engine.graphs.readers.columns import Column, as_text, distinct, text_array, texts
from engine.graphs.readers.listing import Listing, check_counts, columns_of
from engine.graphs.readers.matrix import matrix_listing
from engine.graphs.readers.reading import Reading
from engine.graphs.readers.table import Table
from engine.graphs.readers.tables import KINDS, read_started_table


def list_object(source: Any, reading: Reading) -> tuple[str, Listing]:
    """What to call it, and what it lists."""
    if is_frame(source):
        return "DataFrame", _from_frame(source, reading)
    if _is(source, "networkx", "Graph"):
        name, listing = "networkx graph", _from_networkx(source)
    elif _is(source, "torch_geometric.data", "Data"):
        name, listing = "PyG graph", _from_pyg(source)
    elif sparse.issparse(source) and source.ndim == 2:
        name, listing = "SciPy matrix", matrix_listing(source, reading)
    else:
        raise InputError(
            "A graph is a name, a path, a networkx graph, a PyG Data, a DataFrame or a SciPy "
            f"sparse matrix, not {type(source).__name__}."
        )
    reading.say("Format", f"A {name}.")
    return name, listing


def is_frame(source: Any) -> bool:
    return _is(source, "pandas", "DataFrame")


def frame_columns(frame: Any) -> dict[str, Column]:
    titles = distinct(texts(frame.columns), range(1, frame.shape[1] + 1))
    return {title: _values(frame.iloc[:, index]) for index, title in enumerate(titles)}


def _is(source: Any, module: str, kind: str) -> bool:
    return isinstance(source, getattr(sys.modules.get(module), kind, ()))


def _values(series: Any) -> Column:
    if isinstance(series.dtype, np.dtype) and series.dtype.kind in "biuf":
        return series.to_numpy()
    return series.astype(object).where(series.notna(), None).tolist()


def _from_frame(frame: Any, reading: Reading) -> Listing:
    if frame.empty:
        raise InputError("The DataFrame is empty: it has no edge.")
    columns = frame_columns(frame)
    labels = texts(frame.index) if len(frame) == len(columns) else []
    # A small edge list without titles has rows and columns 0, 1, 2 as well.
    square = set(labels) == set(columns) and len(labels) > (3 if "0" in labels else 1)
    kind = reading.choose("file_format", list(KINDS), "matrix" if square else None)
    if kind == "matrix":
        columns = {"": texts(frame.index), **frame_columns(frame * 1)}  # True is 1
    elif frame.index.name is not None:
        columns = {str(frame.index.name): _values(frame.index.to_series()), **columns}
    cells = [
        pa.array(column).cast(pa.string())
        if isinstance(column, np.ndarray) and column.dtype.kind in "iu"
        else text_array(column)
        for column in columns.values()
    ]
    lines = np.arange(1, len(frame) + 1)
    table = Table("the DataFrame", cells, lines, "a DataFrame", header=tuple(columns))
    return read_started_table(table, reading, kind)


def _from_networkx(graph: Any) -> Listing:
    check_counts(len(graph), graph.number_of_edges())
    number = {node: index for index, node in enumerate(graph)}
    edges = list(graph.edges(data=True))
    listing = Listing(
        distinct(list(map(as_text, graph)), range(len(graph))),
        np.array([(number[u], number[v]) for u, v, _ in edges], dtype=np.int64).reshape(-1, 2),
        columns_of([data for *_, data in edges]),
        columns_of(list(graph.nodes.values())),
    )
    return listing.stating(graph.is_directed(), f"it is a {type(graph).__name__}")


def _from_pyg(data: Any) -> Listing:
    if data.edge_index is None:
        raise InputError("The PyG graph has no edge_index.")
    count, pairs = int(data.num_nodes), _array(data.edge_index).reshape(2, -1).T.astype(np.int64)
    check_counts(count, len(pairs))
    if len(pairs) and not 0 <= pairs.min() <= pairs.max() < count:
        raise InputError(f"edge_index must hold node numbers from 0 to {count - 1}.")
    listing = Listing(list(map(str, range(count))), pairs)
    nodes = listing.node_columns
    for title, value in data.to_dict().items():
        values = _array(value) if hasattr(value, "detach") else value
        columns, rows = (listing.edge_columns, len(pairs)) if "edge" in title else (nodes, count)
        if title != "edge_index" and isinstance(values, np.ndarray | list) and len(values) == rows:
            columns[title] = values
    if (y := nodes.get("y")) is not None and np.ndim(y) == 1:
        whole = np.asarray(y).dtype.kind != "f"
        listing.roles["class_column" if whole else "value_column"] = "y"
        if np.asarray(y).dtype.kind == "i":
            nodes["y"] = np.where(np.asarray(y) < 0, np.nan, y)
    if "x" in nodes:
        listing.roles["feature_columns"] = "x"
    if "train_mask" in nodes:  # Of several splits, the first.
        parts = [part for part in ("train", "val", "test") if f"{part}_mask" in nodes]
        masks = [np.reshape(nodes.pop(f"{part}_mask"), (count, -1))[:, 0] != 0 for part in parts]
        nodes["masks"], listing.roles["split_column"] = np.select(masks, parts, ""), "masks"
    if not listing.is_symmetric:
        return listing.stating(True, "some edges lack their reverse")
    return listing.folded("every edge has its reverse")


def _array(tensor: Any) -> np.ndarray:
    values = np.atleast_1d(tensor.detach().cpu().to_dense().numpy())
    return values[:, 0] if values.shape[1:] == (1,) else values
