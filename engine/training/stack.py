"""The training loop: many runs along one tensor axis, each with its own stop and checkpoint."""

import operator
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from enum import IntEnum

import numpy as np
import torch
from torch import Tensor

from engine.analysis.metrics import METRICS
from engine.geometry.space import Space
from engine.graphs.graph import Graph
from engine.spec import RunSpec
from engine.training.cuda_graph import Captured
from engine.training.network import Network
from engine.training.optimiser import Optimiser
from engine.training.schedule import learning_rates, settled_from, spare_widths

MIN_EPOCHS = 100
"""Early stopping never comes sooner, as in the paper."""
_BLOW_UP, _BLOWN_EPOCHS = 100.0, 25
"""A run has diverged once its loss stays this many times above its start for so many epochs."""


class State(IntEnum):
    TRAINING = 0
    DONE = 1
    DIVERGED = 2


class Stack:
    """Trains resolved specs of one `stack_kind`.

    All bookkeeping stays on the device, so a step never waits for it and CUDA can replay the step
    as one graph. A run that has ended is carried along; its checkpoint no longer changes.
    """

    def __init__(self, graph: Graph, specs: Sequence[RunSpec], device: torch.device) -> None:
        self.specs, self.spec, self.device = tuple(specs), specs[0], device
        self.network = Network(graph, specs, device)
        self.epoch = 0
        """Updates made so far."""
        self._optimiser = Optimiser(self.network)
        self._rates, self._widths = learning_rates(self.spec), spare_widths(self.spec)
        self.settled_from = settled_from(self.spec)
        self._schedule = torch.tensor(np.stack([self._rates, self._widths], axis=1), device=device)

        runs = len(specs)
        self._clock = torch.zeros(1, dtype=torch.int64, device=device)
        self._history = torch.zeros(
            self.spec.epochs + 1, 2, runs, dtype=torch.float32, device=device
        )
        self._ledger = torch.zeros(4, runs, dtype=torch.int64, device=device)
        self._states, self._last_epochs, self._kept_epochs, self._blown_for = self._ledger
        self._best = self._history.new_full((runs,), torch.inf)
        self._first_loss = self._history.new_zeros(runs)
        self._sign = METRICS[self.network.task.watched].sign
        self._parameters = [parameter.data for parameter in self.network.parameters()]
        self._kept = [parameter.clone() for parameter in self._parameters]
        self._ahead: tuple[Tensor, Space] | None = None
        generators = self.network.randomness.for_dropout
        self._call = Captured(generators) if device.type == "cuda" else operator.call

    @property
    def exhausted(self) -> bool:
        """Whether the last epoch has been evaluated."""
        return self.epoch > self.spec.epochs

    def step(self) -> None:
        """Evaluate the present weights, then update them."""
        self.network.draw_examples()
        self._call(self._step)
        self._optimiser.step_on_manifolds(float(self._rates[self.epoch]))
        self.epoch += 1

    def ledger(self) -> list[tuple[State, int, int]]:
        """Each run's state, last epoch and checkpoint's epoch. Waits for the device."""
        return [(State(state), last, kept) for state, last, kept in self._ledger[:3].T.tolist()]

    def history(self) -> np.ndarray:
        """`(runs, epochs evaluated, 2)`: the watched score on training and validation data."""
        return self._history[: self.epoch].permute(2, 0, 1).cpu().numpy()

    def present_points(self) -> tuple[Tensor, Space]:
        """The points as they are now, with spare coordinates for as long as there are any."""
        width = self._schedule[self.epoch, 1]
        if self.spec.dropout or self.device.type == "cuda":
            with self.evaluating() as network:
                points, space = network.embed(width)
        else:  # The next step starts with this very pass, so a look costs it nothing.
            points, space = self._ahead = self.network.embed(width)
        dims = self.spec.dim + self.spec.extra_dims * (self.epoch < self.settled_from)
        return points[:, :dims].detach(), space

    @contextmanager
    def evaluating(self) -> Iterator[Network]:
        self.network.eval()
        try:
            with torch.no_grad():
                yield self.network
        finally:
            self.network.train()

    @contextmanager
    def at_checkpoints(self) -> Iterator[Network]:
        """The network with each run's best weights, for evaluation."""
        self._ahead = None
        present = [parameter.clone() for parameter in self._parameters]
        _copy(self._parameters, self._kept)
        try:
            with self.evaluating() as network:
                yield network
        finally:
            _copy(self._parameters, present)

    def _step(self) -> None:
        rate, width = self._schedule.index_select(0, self._clock)[0]
        task, embedded = self.network.task, self._ahead or self.network.embed(width)
        self._ahead = None
        if self.spec.dropout:
            loss = task.loss(*embedded)
            with self.evaluating() as network, torch.inference_mode():
                scores = task.scores(*network.embed(width))
        else:
            loss, scores = task(*embedded)
        loss = self.network.regularised(loss, *embedded)
        self._record(loss.detach().float(), scores)
        self._optimiser.step(loss, rate.float())
        self.network.curvature.keep_in_bounds()
        self._clock += 1

    def _record(self, loss: Tensor, scores: Tensor) -> None:
        """Update each run's history, checkpoint and state from this epoch's evaluation."""
        epoch, (train, val) = self._clock, scores * self._sign
        self._history.index_copy_(0, epoch, scores.unsqueeze(0))
        training = self._states == State.TRAINING.value
        finite = (loss + train + val).isfinite()

        better = training & finite & ((val < self._best) | (epoch == self.settled_from))
        self._best.copy_(torch.where(better, val, self._best))
        self._kept_epochs.copy_(torch.where(better, epoch, self._kept_epochs))
        self._last_epochs.copy_(torch.where(training, epoch, self._last_epochs))
        self._keep(better)

        torch.where(epoch == 0, loss.clamp(min=1), self._first_loss, out=self._first_loss)
        blown = loss > _BLOW_UP * self._first_loss
        self._blown_for.add_(1).mul_(blown)
        done = epoch == self.spec.epochs
        diverged = ~finite | (self._blown_for >= _BLOWN_EPOCHS) | (blown & done)
        if self.spec.patience:
            stale = epoch - self._kept_epochs >= self.spec.patience
            done = done | (stale & (epoch >= max(MIN_EPOCHS, self.settled_from)))
        ending = torch.where(diverged, State.DIVERGED.value, done * State.DONE.value)
        self._states += ending * training

    def _keep(self, runs: Tensor) -> None:
        for kept, parameter in zip(self._kept, self._parameters, strict=True):
            torch.where(runs.view(-1, *[1] * (kept.dim() - 1)), parameter, kept, out=kept)


def _copy(targets: list[Tensor], sources: list[Tensor]) -> None:
    for target, source in zip(targets, sources, strict=True):
        target.copy_(source)
