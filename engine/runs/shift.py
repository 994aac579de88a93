"""One wave in training, wherever that is."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import cached_property

import torch

from engine.graphs.graph import Graph
from engine.results import RunResult
from engine.runs.messages import Assignment, Glimpse, News, Order
from engine.runs.trainee import Trainee
from engine.training.device import cpu_tuned_for
from engine.training.memory import estimate_memory

_SPELL_SECONDS = 0.2
"""Of training, between one order and the next."""
_WATCHING_SHARE = 0.15
"""Of the time, that frames on request may take."""


class Shift:
    """Its stacks are built on first use, which has to be within `set_up`."""

    def __init__(self, graph: Graph, assignment: Assignment, device: torch.device) -> None:
        self._graph, self._assignment, self._device = graph, assignment, device
        self._memory = estimate_memory(graph, assignment.wave[0], device)
        self.epochs = max(stack[0].epochs for stack in assignment.wave)
        self._stride = max(self.epochs // assignment.frames, 1)
        self._epoch, self._frame_epoch = 0, -self._stride
        self._looked_at = self._cost_of_looking = 0.0
        self._glimpses: list[Glimpse] = []
        self._results: list[RunResult] = []

    @cached_property
    def unfinished(self) -> list[Trainee]:
        return [Trainee(self._graph, stack, self._device) for stack in self._assignment.wave]

    @contextmanager
    def set_up(self) -> Iterator[None]:
        """Ready the calling thread."""
        on_device = torch.cuda.device(self._device) if self._device.type == "cuda" else None
        with cpu_tuned_for(self._memory, self._assignment.cores), on_device or nullcontext():
            yield

    def follow(self, order: Order) -> News:
        """Train for a moment, or stop."""
        with self.set_up():
            if order.action == "stop":
                self.stop()
            until = time.perf_counter() + _SPELL_SECONDS
            while self.unfinished:
                if self.frame_is_due(order.interval):
                    self.look()
                self.advance()
                if time.perf_counter() >= until:
                    break
            return self.news()

    def frame_is_due(self, interval: float | None) -> bool:
        if self._epoch - self._frame_epoch >= self._stride:
            return True
        waited = time.perf_counter() - self._looked_at
        return interval is not None and waited >= max(
            interval, self._cost_of_looking / _WATCHING_SHARE
        )

    def look(self) -> None:
        trainees, self._looked_at = self.unfinished, time.perf_counter()
        for trainee in trainees:
            self._glimpses += trainee.glimpses()
        self._frame_epoch = self._epoch
        self._cost_of_looking = time.perf_counter() - self._looked_at

    def advance(self) -> None:
        for trainee in self.unfinished:
            self._results += trainee.advance()
        self.unfinished = [trainee for trainee in self.unfinished if trainee.unfinished]
        self._epoch += 1

    def stop(self) -> None:
        for trainee in self.unfinished:
            self._results += trainee.stop()
        self.unfinished = []

    def news(self) -> News:
        epochs = {t.ids[run]: self._epoch for t in self.unfinished for run in t.unfinished}
        news = News(epochs, self._glimpses, self._results)
        self._glimpses, self._results = [], []
        return news
