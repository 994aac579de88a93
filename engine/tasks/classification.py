"""What node classification and sign prediction share: a class for each of their examples."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from engine.analysis.confusion import Confusion, confusion_of, macro_f1
from engine.geometry.space import Space
from engine.graphs.graph import NO_CLASS, Graph
from engine.models.encoder import Encoder
from engine.spec import RunSpec
from engine.tasks.own_split import own_split
from engine.tasks.splits import NO_PART, Part, Streams, part_names, random_split, split_by_class
from engine.tasks.task import Columns, Glance, Report, Task


class Classes(NamedTuple):
    names: tuple[str, ...]
    of_examples: NDArray[np.int64]
    """−1 for one without a class."""
    split: NDArray[np.uint8] | None = None
    """The graph's own, if it has one."""

    @property
    def sizes(self) -> NDArray[np.int64]:
        return np.bincount(self.of_examples[self.of_examples >= 0], minlength=len(self.names))


class ClassSplit:
    """Every class split 70/15/15, or a few of each for training. The control shuffles classes."""

    def __init__(self, classes: Classes, spec: RunSpec, seed: int) -> None:
        random, shuffler, *_ = Streams.of(seed)
        labelled = np.flatnonzero(classes.of_examples >= 0)
        self.targets, self._classes = classes.of_examples.copy(), len(classes.names)
        if spec.control:
            self.targets[labelled] = shuffler.permutation(self.targets[labelled])
        self.parts = np.full(len(self.targets), NO_PART, dtype=np.uint8)
        if spec.label_rate or spec.labels_per_class:
            by_rate = np.maximum(spec.label_rate * classes.sizes, 1).round().astype(int)
            each = by_rate if spec.label_rate else spec.labels_per_class
            self.parts[labelled] = split_by_class(self.targets[labelled], each, random)
        elif classes.split is not None:
            self.parts[labelled] = own_split(classes.split[labelled], random)
        else:
            for label, size in enumerate(classes.sizes):
                self.parts[self.targets == label] = random_split(size, random)

    def judge(
        self, part: Part, predicted: NDArray[np.int64]
    ) -> tuple[Confusion, NDArray[np.float32]]:
        """The part's confusion matrix, and which of all the examples are wrong."""
        chosen = self.parts == part
        errors = np.where(self.targets >= 0, predicted != self.targets, np.nan)
        confusion = confusion_of(self.targets[chosen], predicted[chosen], self._classes)
        return (confusion, errors.astype(np.float32))


class Classification(Task):
    """Cross-entropy, or a hinge on each wrong class that comes within a margin of the true one."""

    metrics = ("macro_f1", "accuracy")
    watched = "macro_f1"
    settings = frozenset({"loss", "margin", "balance"})
    keeps_centre = False

    def __init__(self, graph: Graph, encoder: Encoder, seeds: list[int]) -> None:
        super().__init__(graph, encoder, seeds)
        self._spec = spec = encoder.plan.spec
        classes = self.classes(graph, spec)
        self.head = self._head(encoder, len(classes.names))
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
        self.examples, self.targets = (
            hold(watched[:, None]),
            hold(targets[:, None, : self._trained]),
        )
        weights = np.ones(train.shape, dtype=np.float32)
        if spec.balance:
            weights /= [np.bincount(row)[row] for row in targets[:, : self._trained]]
        self.weights = hold(weights / weights.sum(axis=1, keepdims=True))
        is_val = np.arange(watched.shape[1]) >= self._trained
        self.rows = hold((is_val * len(classes.names) + targets) * len(classes.names))
        """Where each watched example's row starts, in a run's two confusion matrices laid flat."""

    @classmethod
    def classes(cls, graph: Graph, spec: RunSpec) -> Classes:
        raise NotImplementedError

    @classmethod
    def memory(cls, graph: Graph, specs: Sequence[RunSpec], device: torch.device) -> int:
        names, examples, _ = cls.classes(graph, specs[0])
        rows = 3 * len(examples) + 4 * len(graph.edges) * (specs[0].model == "gat")
        return len(specs) * (200 * len(examples) + 24 * len(names) * rows)

    def forward(self, points: Tensor, space: Space) -> tuple[Tensor, Tensor]:
        logits = self._logits(points, space, self.examples)
        return self._loss(logits[..., : self._trained]), self._scores(logits.detach())

    def loss(self, points: Tensor, space: Space) -> Tensor:
        return self._loss(self._logits(points, space, self.examples[..., : self._trained]))

    def scores(self, points: Tensor, space: Space) -> Tensor:
        return self._scores(self._logits(points, space, self.examples))

    def glance(self, points: Tensor, space: Space, runs: list[int]) -> list[Glance]:
        return self._glances(Part.VAL, points, space, runs)

    def report(self, points: Tensor, space: Space, runs: list[int]) -> list[Report]:
        val, test = (self._glances(part, points, space, runs) for part in (Part.VAL, Part.TEST))
        return [Report(seen.fit, {}, unseen) for seen, unseen in zip(val, test, strict=True)]

    def predictions(self, points: Tensor, space: Space, run: int) -> Columns:
        split, names = self.splits[run], self.classes(self.graph, self._spec).names
        named = np.array([*names, NO_CLASS], dtype=object)
        return self._examples_named() | {
            "part": part_names(split.parts),
            "true": named[split.targets],
            "predicted": named[self.head(points, space)[run].max(dim=0).indices.cpu().numpy()],
        }

    def _examples_named(self) -> Columns:
        return {"node": np.arange(self.graph.nodes)}

    def _head(self, encoder: Encoder, classes: int) -> nn.Module:
        """Maps (points, space) to `(runs, classes, examples)`."""
        raise NotImplementedError

    def _node_errors(self, errors: NDArray[np.float32]) -> NDArray[np.float32]:
        return errors

    def _glances(self, part: Part, points: Tensor, space: Space, runs: list[int]) -> list[Glance]:
        predicted = self.head(points, space).max(dim=1).indices.cpu().numpy()
        judged = (self.splits[run].judge(part, predicted[run]) for run in runs)
        return [Glance(confusion, self._node_errors(errors)) for confusion, errors in judged]

    def _logits(self, points: Tensor, space: Space, examples: Tensor) -> Tensor:
        logits = self.head(points, space)
        return logits.gather(-1, examples.expand(-1, logits.shape[1], -1))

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
