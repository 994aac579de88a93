"""Node classification (`nc`): predict each node's class."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from engine.analysis.confusion import confusion_of, macro_f1
from engine.errors import InputError
from engine.geometry.space import Space
from engine.graphs.graph import Graph
from engine.models.encoder import Encoder
from engine.spec import RunSpec
from engine.tasks.task import (
    MIN_EXAMPLES,
    Glance,
    Part,
    Report,
    Streams,
    Task,
    random_split,
    split_by_class,
)

MAX_CLASSES = 100


class Classes(NamedTuple):
    names: tuple[str, ...]
    of_nodes: NDArray[np.int64]
    """−1 for a node without a class."""

    @property
    def sizes(self) -> NDArray[np.int64]:
        return np.bincount(self.of_nodes[self.of_nodes >= 0], minlength=len(self.names))


@lru_cache(maxsize=4)
def classes_of(graph: Graph, kind: str) -> Classes:
    """By `labels` or by `depth`. A node alone in its class, as a tree's root is, has none."""
    labels = graph.labels or [""] * graph.nodes
    if kind == "depth":
        labels = [f"depth {depth}" if depth > 0 else "" for depth in graph.depths.tolist()]
    shared = [label for label, size in Counter(labels).items() if label and size > 1]
    names = tuple(sorted(shared, key=lambda name: re.sub(r"\d+", lambda n: n[0].zfill(9), name)))
    numbers = {name: number for number, name in enumerate(names)}
    return Classes(names, np.array([numbers.get(label, -1) for label in labels]))


class ClassSplit:
    """Every class split 70/15/15, or a few training nodes of each. The control shuffles classes."""

    def __init__(self, classes: Classes, spec: RunSpec, seed: int) -> None:
        random, shuffler, *_ = Streams.of(seed)
        labelled = np.flatnonzero(classes.of_nodes >= 0)
        self.targets, self._classes = classes.of_nodes.copy(), len(classes.names)
        if spec.control:
            self.targets[labelled] = shuffler.permutation(self.targets[labelled])
        self.parts = np.full(len(self.targets), len(Part), dtype=np.uint8)
        if spec.labels_per_class:
            targets = self.targets[labelled]
            self.parts[labelled] = split_by_class(targets, spec.labels_per_class, random)
        else:
            for label, size in enumerate(classes.sizes):
                self.parts[self.targets == label] = random_split(size, random)

    def glance(self, part: Part, predicted: NDArray[np.int64]) -> Glance:
        chosen = self.parts == part
        errors = np.where(self.targets >= 0, predicted != self.targets, np.nan)
        confusion = confusion_of(self.targets[chosen], predicted[chosen], self._classes)
        return Glance(confusion, errors.astype(np.float32))


class NodeClassification(Task):
    """Cross-entropy, or a hinge on each wrong class that comes within a margin of the true one."""

    title = "Node classification"
    description = "Predict each node's class from those of some others."
    target = "class"
    metrics = ("macro_f1", "accuracy")
    watched = "macro_f1"
    settings = frozenset({"loss", "margin", "balance", "classes", "labels_per_class"})
    keeps_centre = False

    def __init__(self, graph: Graph, encoder: Encoder, seeds: list[int]) -> None:
        super().__init__(graph, encoder, seeds)
        self._spec = spec = encoder.plan.spec
        classes = classes_of(graph, spec.classes)
        self.head = encoder.readout(len(classes.names))
        self.splits = [ClassSplit(classes, spec, seed) for seed in seeds]

        def hold(values: np.ndarray) -> Tensor:
            return nn.Buffer(torch.from_numpy(values), persistent=False)

        # A part is as large for one seed as for another, so the runs' lists stack.
        train, val = (
            np.stack([np.flatnonzero(split.parts == part) for split in self.splits])
            for part in (Part.TRAIN, Part.VAL)
        )
        watched, self._trained = np.hstack([train, val]), train.shape[1]
        targets = np.take_along_axis(np.stack([s.targets for s in self.splits]), watched, axis=1)
        self.nodes, self.targets = hold(watched[:, None]), hold(targets[:, None, : self._trained])
        weights = np.ones(train.shape, dtype=np.float32)
        if spec.balance:
            weights /= [np.bincount(row)[row] for row in targets[:, : self._trained]]
        self.weights = hold(weights / weights.sum(axis=1, keepdims=True))
        is_val = np.arange(watched.shape[1]) >= self._trained
        self.rows = hold((is_val * len(classes.names) + targets) * len(classes.names))
        """Where each watched node's row starts, in a run's two confusion matrices laid flat."""

    @classmethod
    def memory(cls, graph: Graph, specs: Sequence[RunSpec], device: torch.device) -> int:
        classes = len(classes_of(graph, specs[0].classes).names)
        rows = 3 * graph.nodes + 4 * len(graph.edges) * (specs[0].model == "gat")
        return len(specs) * (120 * graph.nodes + 24 * classes * rows)

    @classmethod
    def check(cls, graph: Graph, spec: RunSpec) -> None:
        classes, each = classes_of(graph, spec.classes), spec.labels_per_class
        if spec.classes == "labels" and graph.labels is None:
            raise InputError(f"{graph.name} has no labels. Set classes to depth, or change task.")
        if not 2 <= len(classes.names) <= MAX_CLASSES:
            raise InputError(
                f"{cls.title} takes from 2 to {MAX_CLASSES} classes of two nodes or more; by "
                f"{spec.classes}, {graph.name} has {len(classes.names):,}."
            )
        sizes = classes.sizes
        if not each:
            cls.need(graph, "nodes of one class", int(sizes.max()), MIN_EXAMPLES)
        elif sizes.min() <= each:
            raise InputError(
                f"labels_per_class is {each}, and the class {classes.names[sizes.argmin()]!r:.60} "
                f"has only {sizes.min()} nodes, so none would be left to test on."
            )

    @classmethod
    def remarks(cls, graph: Graph, spec: RunSpec) -> list[str]:
        classes, remarks = classes_of(graph, spec.classes), []
        if spec.classes == "depth":
            remarks.append("A node's class is its depth.")
        if spec.labels_per_class:
            remarks.append(f"Only {spec.labels_per_class} nodes of each class are trained on.")
        elif small := int((classes.sizes < MIN_EXAMPLES).sum()):
            remarks.append(f"Classes of under {MIN_EXAMPLES} nodes ({small}) are never tested on.")
        if spec.classes == "labels" and (without := int((classes.of_nodes < 0).sum())):
            remarks.append(f"Nodes with no class, or alone in theirs, are left out ({without:,}).")
        return remarks

    def forward(self, points: Tensor, space: Space) -> tuple[Tensor, Tensor]:
        logits = self._logits(points, space, self.nodes)
        return self._loss(logits[..., : self._trained]), self._scores(logits.detach())

    def loss(self, points: Tensor, space: Space) -> Tensor:
        return self._loss(self._logits(points, space, self.nodes[..., : self._trained]))

    def scores(self, points: Tensor, space: Space) -> Tensor:
        return self._scores(self._logits(points, space, self.nodes))

    def glance(self, points: Tensor, space: Space, runs: list[int]) -> list[Glance]:
        predicted = self._predict(points, space)
        return [self.splits[run].glance(Part.VAL, predicted[run]) for run in runs]

    def report(self, points: Tensor, space: Space, runs: list[int]) -> list[Report]:
        predicted = self._predict(points, space)
        glances = (
            [self.splits[run].glance(part, predicted[run]) for part in (Part.VAL, Part.TEST)]
            for run in runs
        )
        return [Report(val.fit, {}, test) for val, test in glances]

    def _logits(self, points: Tensor, space: Space, nodes: Tensor) -> Tensor:
        logits = self.head(points, space)
        return logits.gather(-1, nodes.expand(-1, logits.shape[1], -1))

    def _loss(self, logits: Tensor) -> Tensor:
        leads, margin = logits - logits.gather(1, self.targets), self._spec.margin
        if self._spec.loss == "margin":
            losses = (torch.relu(leads + margin).sum(dim=1) - margin) / logits.shape[1]
        else:
            losses = leads.logsumexp(dim=1)
        return (losses * self.weights).sum(dim=-1)

    def _scores(self, logits: Tensor) -> Tensor:
        runs, classes, _ = logits.shape
        counts = logits.new_zeros(runs, 2 * classes**2)
        cells = self.rows + logits.max(dim=1).indices
        counts.scatter_add_(1, cells, torch.ones_like(logits[:, 0]))
        return macro_f1(counts.view(runs, 2, classes, classes)).T

    def _predict(self, points: Tensor, space: Space) -> NDArray[np.int64]:
        return self.head(points, space).max(dim=1).indices.cpu().numpy()
