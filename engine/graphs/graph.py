"""A graph with named nodes. Its edges are undirected; a directed one has arcs as well."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from scipy.sparse import csgraph

from engine.errors import InputError
from engine.graphs import attributes
from engine.graphs.central_node import central_node
from engine.graphs.folds import Fold

if TYPE_CHECKING:
    from torch_geometric.data import Data

MAX_NODES, MAX_EDGES = 500_000, 5_000_000
NO_CLASS = ""
_HUBS_TRIED = 8


@dataclass(frozen=True, eq=False)
class Graph:
    """Build one with `Graph.from_edges`."""

    name: str
    names: tuple[str, ...]
    edges: NDArray[np.int64]
    """`(edges, 2)`: distinct pairs i < j, sorted."""
    features: NDArray[np.float32] | None
    """`(nodes, columns)`, or None where the graph came without."""
    labels: tuple[str, ...] | None
    """Each node's class; `NO_CLASS`, the empty text, where a node has none."""
    root: int
    """What depth is counted from: the anchor of node regression."""
    remarks: tuple[str, ...] = ()
    """What reading the graph dropped or ignored."""
    arcs: NDArray[np.int64] | None = None
    """`(arcs, 2)`: distinct pairs (from, to) without self-loops, sorted; None when undirected."""
    signs: NDArray[np.int8] | None = None
    """+1 or −1 for each arc, or None."""
    folds: tuple[Fold, ...] = ()
    """Published splits of the arcs."""
    lengths: NDArray[np.float64] | None = None
    """One for each edge, in units of their median; None where distances are hops."""
    targets: NDArray[np.float64] | None = None
    """A number to predict for each node, NaN where it has none; None to predict depth."""
    split: NDArray[np.uint8] | None = None
    """The user's own split of the nodes: each one's place in `attributes.PART_NAMES`."""
    arguments: tuple[str, ...] = ()
    """What loads it on the command line, where that is more than its name."""

    @classmethod
    def from_edges(
        cls,
        name: str,
        edges: ArrayLike,
        *,
        names: Sequence[str] | None = None,
        features: ArrayLike | None = None,
        labels: Sequence[str] | None = None,
        root: int | None = None,
        remarks: Sequence[str] = (),
        directed: bool = False,
        signs: ArrayLike | None = None,
        lengths: ArrayLike | None = None,
        targets: ArrayLike | None = None,
        split: Sequence[str] | None = None,
    ) -> "Graph":
        """From pairs of node numbers. Repeats and self-loops are dropped.

        `signs` has one for each pair of a `directed` graph; a repeated arc keeps its first.
        `lengths` has one for each pair too; a repeated edge keeps its shortest.
        `split` has "train", "val", "test" or "" for each node.
        Without a `root`, a central node of the largest component is taken.
        """
        pairs = _checked_pairs(edges)
        count = len(names) if names is not None else int(pairs.max(initial=-1)) + 1
        check_size(count, len(pairs))
        if len(pairs) and not 0 <= pairs.min() <= pairs.max() < count:
            raise InputError(f"Edges must join node numbers from 0 to {count - 1}.")
        if signs is not None and not directed:
            raise InputError("Signs belong to arcs, so a signed graph must be directed.")
        names = tuple(map(str, range(count) if names is None else names))
        if len(set(names)) < count:
            raise InputError("Every node needs a name of its own.")
        if labels is not None and len(labels) != count:
            raise InputError(f"There are {len(labels)} labels for {count} nodes.")
        if root is not None and not 0 <= root < count:
            raise InputError(f"The root must be a node number from 0 to {count - 1}, not {root}.")

        arcs = arc_signs = None
        if directed:
            rows = _distinct_rows(pairs, count)
            arcs = pairs.take(rows, axis=0)
            if signs is not None:
                arc_signs = attributes.checked_signs(signs, len(pairs))[rows]
        given = None if lengths is None else attributes.checked_lengths(lengths, pairs, names)
        if given is not None:
            pairs, given = pairs[np.argsort(given)], np.sort(given)
        pairs = np.column_stack([np.minimum(*pairs.T), np.maximum(*pairs.T)])
        rows = _distinct_rows(pairs, count)
        pairs = pairs.take(rows, axis=0)
        if not len(rows):
            raise InputError(f"{name} has no edge between two different nodes.")
        scaled, on_lengths = (None, []) if given is None else attributes.scaled_lengths(given[rows])
        return cls(
            name=name,
            names=names,
            edges=pairs,
            features=None if features is None else attributes.checked_features(features, names),
            labels=None if labels is None else tuple(map(str, labels)),
            root=central_node(_adjacency(pairs, count)) if root is None else root,
            remarks=(*remarks, *on_lengths),
            arcs=arcs,
            signs=arc_signs,
            lengths=scaled,
            targets=None if targets is None else attributes.checked_targets(targets, names),
            split=None if split is None else attributes.checked_split(split, names),
        )

    def remarking(self, remark: str) -> "Graph":
        return replace(self, remarks=(*self.remarks, remark))

    def undirected(self) -> "Graph":
        """The graph without direction, signs and folds. No array is copied."""
        if not self.directed:
            return self
        arguments = (*(self.arguments or [self.name]), "--undirected")
        return replace(self, arcs=None, signs=None, folds=(), arguments=arguments)

    @property
    def links(self) -> NDArray[np.int64]:
        """The arcs of a directed graph, or else the edges."""
        return self.edges if self.arcs is None else self.arcs

    @property
    def directed(self) -> bool:
        return self.arcs is not None

    @property
    def nodes(self) -> int:
        return len(self.names)

    @cached_property
    def adjacency(self) -> sparse.csr_array:
        return _adjacency(self.edges, self.nodes)

    @property
    def degrees(self) -> NDArray[np.int32]:
        """Each node's neighbours, whatever the direction."""
        return np.diff(self.adjacency.indptr)

    @property
    def is_tree(self) -> bool:
        return len(self.edges) == self.nodes - 1 and not self.components.any()

    @cached_property
    def components(self) -> NDArray[np.int32]:
        """Each node's component number."""
        return csgraph.connected_components(self.adjacency, directed=False)[1]

    @cached_property
    def depths(self) -> NDArray[np.int64]:
        """Hops from the root; −1 in other components."""
        hops = _hops_from(self.adjacency, self.root)
        return np.where(np.isfinite(hops), hops, -1).astype(np.int64)

    @cached_property
    def centre(self) -> int:
        """The middle of a picture: the root, unless a hub is nearer to the other nodes."""
        degrees = np.where(self.depths >= 0, self.degrees, 0)
        hubs = np.argsort(-degrees, kind="stable")[:_HUBS_TRIED]
        candidates = [self.root, *hubs[degrees[hubs] > 0]]
        totals = _hops_from(self.adjacency, candidates)[:, self.depths >= 0].sum(axis=1)
        return int(candidates[totals.argmin()])

    @cached_property
    def radius(self) -> int:
        """Hops from the centre to the furthest node it reaches."""
        return int(_hops_from(self.adjacency, self.centre)[self.depths >= 0].max())

    @cached_property
    def hops(self) -> NDArray[np.uint16]:
        """`(nodes, nodes)` shortest-path lengths; 0 between components."""
        hops = np.empty((self.nodes, self.nodes), dtype=np.uint16)
        for rows in np.array_split(np.arange(self.nodes), self.nodes // 512 + 1):
            hops[rows] = np.nan_to_num(_hops_from(self.adjacency, rows), posinf=0)
        return hops

    @cached_property
    def notes(self) -> tuple[str, ...]:
        """What a user should know before reading results on this graph."""
        notes = list(self.remarks)
        if (count := int(self.components.max()) + 1) > 1:
            notes.append(
                f"The graph has {count:,} components. Distances and depths across components do "
                "not exist, and are left out."
            )
        return tuple(notes)

    @cached_property
    def digest(self) -> str:
        """A hash of the content, whatever the graph is called."""
        shape = None if self.features is None else self.features.shape
        header: list[object] = [self.names, self.labels, self.root, len(self.edges), shape]
        if self.arcs is not None:
            header.append(len(self.arcs))
        parts = [pairs for fold in self.folds for pairs in vars(fold).values()]
        header += map(len, parts)
        own = {n: a for n in ("lengths", "targets", "split") if (a := getattr(self, n)) is not None}
        header += list(own)
        digest = hashlib.sha256(json.dumps(header).encode())
        for array in (self.edges, self.features, self.arcs, self.signs, *parts, *own.values()):
            if array is not None:
                digest.update(array.tobytes())
        return digest.hexdigest()[:24]

    def to_pyg(self) -> "Data":
        """The graph as PyTorch Geometric holds it, with each edge in both directions."""
        import torch
        from torch_geometric.data import Data
        from torch_geometric.utils import to_undirected

        return Data(
            x=None if self.features is None else torch.tensor(self.features),
            edge_index=to_undirected(torch.tensor(self.edges.T), num_nodes=self.nodes),
            num_nodes=self.nodes,
        )


def check_size(nodes: int, edges: int) -> None:
    if nodes > MAX_NODES or edges > MAX_EDGES:
        raise InputError(
            f"A graph may have {MAX_NODES:,} nodes and {MAX_EDGES:,} edges; "
            f"this one has {nodes:,} and {edges:,}."
        )


def _checked_pairs(edges: ArrayLike) -> NDArray[np.int64]:
    pairs = np.asarray(edges)
    if pairs.size and (pairs.shape[1:] != (2,) or pairs.dtype.kind not in "iu"):
        raise InputError("Edges must be pairs of whole numbers, one pair a row.")
    return pairs.astype(np.int64).reshape(-1, 2)


def _distinct_rows(pairs: NDArray[np.int64], nodes: int) -> NDArray[np.intp]:
    """Where each pair that is no self-loop first occurs, in the pairs' sorted order."""
    # Sorting numbers is far quicker than a stable argsort, and the limits leave room for the row.
    (rows,) = np.nonzero(pairs[:, 0] != pairs[:, 1])
    keys = np.sort((pairs[:, 0] * nodes + pairs[:, 1])[rows] * len(pairs) + rows)
    keys, rows = np.divmod(keys, max(len(pairs), 1))
    return rows[np.diff(keys, prepend=-1) > 0]


def _adjacency(edges: NDArray[np.int64], nodes: int) -> sparse.csr_array:
    # With each row's earlier neighbours first, sorted edges leave SciPy nothing to sort.
    low, high = edges.T.astype(np.int32)
    ends = np.concatenate([high, low]), np.concatenate([low, high])
    return sparse.csr_array((np.ones(2 * len(edges)), ends), shape=(nodes, nodes))


def _hops_from(adjacency: sparse.csr_array, sources: ArrayLike) -> NDArray[np.float64]:
    return csgraph.dijkstra(adjacency, indices=sources, unweighted=True)
