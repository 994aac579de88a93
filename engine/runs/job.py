"""A set of runs that train in a background thread, or come from the store."""

import atexit
import threading
import time
import uuid
import weakref
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import torch

from engine.errors import InputError
from engine.graphs.graph import Graph
from engine.results import RunResult
from engine.runs.controls import Controls
from engine.runs.planning import Wave, plan_waves
from engine.runs.progress import RunProgress
from engine.runs.store import Store, run_id
from engine.runs.trainee import Trainee
from engine.spec import RunSpec
from engine.training.device import choose_device, cpu_tuned_for, device_name
from engine.training.memory import estimate_memory
from engine.training.resolve import resolve

JobState = Literal["ready", "training", "paused", "done", "stopped", "failed"]

_WATCHED_SECONDS = 2.0
_WATCHING_SHARE = 0.15
"""Of the time, that frames on request may take."""


@dataclass(frozen=True)
class Watching:
    """How closely a job is watched. None of it changes a result."""

    frames: int = 40
    """Snapshots spread evenly over the epochs, for replays."""
    interval: float = 1.0
    """Seconds between further snapshots, while somebody asks for them."""
    least_seconds: float = 0.0
    """Hold training back so that it lasts this long and the eye can follow."""


class Job:
    """Building one checks everything and starts nothing; `start` or `wait` does.

    With `again`, stored runs are trained afresh.
    """

    def __init__(
        self,
        graph: Graph,
        specs: Sequence[RunSpec],
        *,
        device: str = "auto",
        store: Store | None = None,
        again: bool = False,
        watching: Watching | None = None,
    ) -> None:
        self.id = uuid.uuid4().hex
        self.graph, self.store = graph, store or Store.default()
        self.watching = watching or Watching()
        self.controls = Controls()
        self._device = choose_device(device)
        self.device_name = device_name(self._device)

        resolved = dict.fromkeys(resolve(graph, spec) for spec in specs)
        self._runs = {spec: RunProgress(run_id(graph, spec), spec) for spec in resolved}
        for spec, run in self._runs.items():
            if not again and (stored := self.store.finished(run.run_id)):
                self._runs[spec] = RunProgress.of(replace(stored, graph_name=graph.name))
        missing = [spec for spec, run in self._runs.items() if run.result is None]
        self.replay = not missing
        """Whether every run came from the store."""
        self._waves = plan_waves(graph, missing, self._device)
        self._epochs_taken = dict.fromkeys(missing, 0)

        self.error: Exception | None = None
        self.store_problem: str | None = None
        """Why a result could not be kept. The result itself is still here."""
        self._keep_unfinished, self._watched_until = True, 0.0
        self._thread = threading.Thread(target=self._work, name="hyperlens-training", daemon=True)
        self._ended = threading.Event()
        if self.replay:
            self._ended.set()

    @property
    def runs(self) -> list[RunProgress]:
        return list(self._runs.values())

    @property
    def state(self) -> JobState:
        if not self.ended:
            if self._thread.ident is None:
                return "ready"
            return "paused" if self.controls.paused and not self.controls.stopped else "training"
        if self.error is not None:
            return "failed"
        whole = all(run.result and run.result.status != "stopped" for run in self.runs)
        return "done" if whole else "stopped"

    @property
    def ended(self) -> bool:
        return self._ended.is_set()

    @property
    def busy(self) -> bool:
        """Whether anything will change without another word from a watcher."""
        return self._thread.ident is not None and not self.ended and not self.controls.at_rest

    @property
    def fraction_done(self) -> float:
        total = sum(spec.epochs for spec in self._epochs_taken)
        taken = sum(
            spec.epochs if self._runs[spec].result else min(epochs, spec.epochs)
            for spec, epochs in self._epochs_taken.items()
        )
        return taken / total if total else 1.0

    def start(self) -> "Job":
        with _starting:
            if self.state == "ready":
                _started.add(self)
                self._thread.start()
        return self

    def request_frames(self) -> None:
        """Have fresh snapshots for the next moments. None are spent on an absent viewer."""
        self._watched_until = time.perf_counter() + _WATCHED_SECONDS

    def discard(self) -> None:
        """Stop, and neither evaluate nor store what is unfinished."""
        self._keep_unfinished = False
        self.controls.stop()

    def wait(self, on_progress: Callable[[float], object] | None = None) -> list[RunResult]:
        """Train to the end. Ctrl-C stops the job, stores what it has, and is raised again."""
        self.start()
        try:
            while not self._ended.wait(0.1):
                if on_progress:
                    on_progress(self.fraction_done)
        except KeyboardInterrupt:
            self.controls.stop()
            self._ended.wait()
            raise
        if self.error is not None:
            raise self.error
        return [run.result for run in self.runs if run.result]

    def _work(self) -> None:
        try:
            for wave in self._waves:
                if not self.controls.stopped:
                    with cpu_tuned_for(estimate_memory(self.graph, wave[0], self._device)):
                        self._train(wave)
        except (torch.OutOfMemoryError, MemoryError):
            self.error = InputError("Memory ran out. Train fewer runs at once, or a smaller model.")
        except Exception as error:  # Handed to whoever watches; a thread has nobody to raise it to.
            self.error = error
        finally:
            self._ended.set()

    def _train(self, wave: Wave) -> None:
        trainees = [Trainee(self.graph, specs, self._runs, self._device) for specs in wave]
        epochs = max(trainee.stack.spec.epochs for trainee in trainees)
        stride = max(epochs // self.watching.frames, 1)
        epoch, frame_due, turn_due = 0, 0.0, 0.0

        def take_snapshots() -> None:
            nonlocal frame_due
            began = time.perf_counter()
            for trainee in trainees:
                trainee.take_snapshots()
            cost = time.perf_counter() - began
            frame_due = began + max(self.watching.interval, cost / _WATCHING_SHARE)

        while trainees:
            overdue = epoch == 0 or epoch - trainees[0].last_frame_epoch >= stride
            if overdue or frame_due <= time.perf_counter() < self._watched_until:
                take_snapshots()
            self.controls.rest(turn_due - time.perf_counter())
            if not self.controls.await_turn(before_pause=take_snapshots):
                break
            turn_due = time.perf_counter() + self.watching.least_seconds / epochs
            epoch += 1
            for trainee in trainees:
                self._keep(trainee.advance())
                self._epochs_taken.update(dict.fromkeys(trainee.stack.specs, epoch))
            trainees = [trainee for trainee in trainees if trainee.unfinished]
        for trainee in trainees if self._keep_unfinished else []:
            self._keep(trainee.stop())

    def _keep(self, results: list[RunResult]) -> None:
        for result in results:
            self._runs[result.spec] = RunProgress.of(result)
            try:
                self.store.save(self.graph, result)
            except OSError as error:
                self.store_problem = (
                    f"The result could not be stored in {self.store.folder} ({error.strerror}). "
                    "Set HYPERLENS_CACHE to a folder that can be written."
                )


_starting = threading.Lock()
_started: weakref.WeakSet[Job] = weakref.WeakSet()


@atexit.register
def _end_jobs() -> None:
    """Python aborts if it exits while a thread is inside torch."""
    for job in list(_started):
        job.discard()
        job._thread.join(timeout=30)
