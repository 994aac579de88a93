"""Replay a training step as one CUDA graph. Small models otherwise wait on kernel launches."""

import threading
from collections.abc import Callable, Sequence

import torch

_WARM_UP_STEPS = 3
_capturing = threading.Lock()  # CUDA allows a process one capture at a time.


class Captured:
    """Calls `step` as it is a few times, which sets up its lazy state, and then replays it.

    It keeps no hold on `step`, so that a stack's memory is freed as soon as the stack is let go.
    """

    def __init__(self, generators: Sequence[torch.Generator]) -> None:
        self._generators = generators
        self._stream = torch.cuda.Stream()
        self._calls = 0
        self._graph: torch.cuda.CUDAGraph | None = None

    def __call__(self, step: Callable[[], None]) -> None:
        self._calls += 1
        if self._calls <= _WARM_UP_STEPS:
            self._on_own_stream(step)
            return
        if self._graph is None:
            self._graph = torch.cuda.CUDAGraph()
            for generator in self._generators:
                self._graph.register_generator_state(generator)
            with (
                _capturing,
                torch.cuda.graph(
                    self._graph, stream=self._stream, capture_error_mode="thread_local"
                ),
            ):
                step()
        self._graph.replay()

    def _on_own_stream(self, work: Callable[[], None]) -> None:
        self._stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(self._stream):
            work()
        torch.cuda.current_stream().wait_stream(self._stream)
