"""A set of runs that train in the background, or come from the store."""

import atexit
import threading
import time
import uuid
import weakref
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing
from functools import partial
from typing import Literal

from engine.graphs.graph import Graph
from engine.results import RunResult
from engine.runs.controls import Controls
from engine.runs.crew import Crew, attempt
from engine.runs.job_plan import JobPlan
from engine.runs.messages import Order, Outcome, Watching
from engine.runs.planning import Wave
from engine.runs.progress import RunProgress
from engine.runs.shift import Shift
from engine.runs.store import Store
from engine.runs.tally import Tally
from engine.spec import RunSpec
from engine.training.resolve import resolve

JobState = Literal["ready", "training", "paused", "done", "stopped", "failed"]

_WATCHED_SECONDS, _NEWS_SECONDS = 2.0, 0.05
_RUN_AND_TWIN = 2


class Job:
    """Building one checks everything and starts nothing; `start` or `wait` does.

    With `again`, stored runs are trained afresh. A sweep is cut for so many `workers`: by default
    this machine's cores or GPUs, or the workers of the Dask `scheduler` at that address.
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
        workers: int | None = None,
        scheduler: str | None = None,
    ) -> None:
        self.id = uuid.uuid4().hex
        self.graph, self.store = graph, store or Store.default()
        self.watching = watching or Watching()
        self.controls = Controls()

        resolved = list(dict.fromkeys(resolve(graph, spec) for spec in specs))
        self._tally = Tally(graph, resolved, self.store, again=again)
        self.replay = not self._tally.missing
        """Whether every run came from the store."""
        live = len(resolved) <= _RUN_AND_TWIN
        self.plan = JobPlan(graph, self._tally.missing, device, workers, scheduler, live=live)
        self.device_name = self.plan.name

        self.error: Exception | None = None
        self._keep_unfinished, self._watched_until = True, 0.0
        self._thread = threading.Thread(target=self._work, name="hyperlens-training", daemon=True)
        self._ended = threading.Event()
        if self.replay:
            self._ended.set()

    @property
    def runs(self) -> list[RunProgress]:
        return self._tally.runs

    @property
    def store_problem(self) -> str | None:
        """Why a result could not be kept. The result itself is still here."""
        return self._tally.store_problem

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
        return self._tally.fraction_done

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
            if self.plan.crew:
                self._oversee(self.plan.crew())
            else:
                self._train_here()
            self._tally.check_memory_sufficed()
        except Exception as error:  # Handed to whoever watches; a thread has nobody to raise it to.
            self.error = error
        finally:
            self._ended.set()

    def _order(self) -> Order:
        if self.controls.stopped:
            return Order("stop" if self._keep_unfinished else "discard")
        watched = time.perf_counter() < self._watched_until
        return Order("go", self.watching.interval if watched else None)

    def _train_here(self) -> None:
        waves = list(self.plan.waves)
        while waves and not self.controls.stopped:
            wave = waves.pop(0)
            outcome = attempt(partial(self._train_epoch_by_epoch, wave))
            waves[:0] = self._tally.left_of(wave, outcome)

    def _train_epoch_by_epoch(self, wave: Wave) -> Outcome:
        shift = Shift(self.graph, self.plan.assignment(wave, self.watching), self.plan.device)
        turn_due = 0.0

        def look() -> None:
            shift.look()
            self._tally.hear(shift.news())

        with shift.set_up():
            while shift.unfinished:
                if shift.frame_is_due(self._order().interval):
                    look()
                self.controls.rest(turn_due - time.perf_counter())
                if self.controls.await_turn(before_pause=look):
                    turn_due = time.perf_counter() + self.watching.least_seconds / shift.epochs
                    shift.advance()
                elif self._keep_unfinished:
                    shift.stop()
                else:
                    break
                self._tally.hear(shift.news())
        return "over"

    def _oversee(self, crew: Crew) -> None:
        """Pass orders on, and take the news in. Nothing reaches `runs` during a pause."""
        waves, pending = list(self.plan.waves), dict[Future[Outcome], Wave]()
        with closing(crew):
            while waves or pending:
                going = self.controls.await_turn(before_pause=lambda: crew.tell(Order("hold")))
                crew.tell(self._order())
                if going:
                    assignments = (self.plan.assignment(wave, self.watching) for wave in waves)
                    pending |= {crew.submit(each): each.wave for each in assignments}
                else:
                    pending = {f: w for f, w in pending.items() if not self._called_off(f, w)}
                waves, done = [], wait(pending, _NEWS_SECONDS, FIRST_COMPLETED).done
                for news in crew.news():
                    self._tally.hear(news)
                for future in done:
                    waves += self._tally.left_of(pending.pop(future), crew.outcome(future))

    def _called_off(self, future: Future[Outcome], wave: Wave) -> bool:
        """After a stop, only a wave with something to hand in is waited for."""
        return not (self._keep_unfinished and self._tally.begun(wave)) and future.cancel()


_starting = threading.Lock()
_started: weakref.WeakSet[Job] = weakref.WeakSet()


@atexit.register
def _end_jobs() -> None:
    """Python aborts if it exits while a thread is inside torch."""
    for job in list(_started):
        job.discard()
        job._thread.join(timeout=30)
