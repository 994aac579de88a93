"""Training a lesson's runs, and showing them as they go. It imports torch: see `start_engine`."""

from collections.abc import Callable
from dataclasses import asdict

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard.lessons.lesson import Screen
from dashboard.widgets.canvases import canvas
from dashboard.widgets.jobs import (
    current_job,
    is_busy,
    keep_in_step,
    results_of,
    seat_at,
    show_problems,
    transport_buttons,
)
from engine.figures import morph
from engine.figures.lessons.explanation import Explanation
from engine.figures.morph.disks import Exhibit
from engine.figures.viewer.scene import scene
from engine.graphs.catalogue import load_named
from engine.runs.job import Job, Watching
from engine.runs.progress import RunProgress
from engine.runs.sweeps import SWEEP_FRAMES
from engine.studies.lessons import LESSON_RUNS

_SECONDS_A_PICTURE = 0.6
"""As long as the disks take to ease to it."""
_UPDATE_DISKS = """
  if (isNew) {
    const page = parentElement.host.closest("[data-testid=stMain]");
    const fit = () => {
      const above = root.getBoundingClientRect().top + page.scrollTop;
      root.style.setProperty("--taken", `calc(${above}px + ${data.below}rem + 2rem)`);
    };
    const watcher = new ResizeObserver(() => {
      root.isConnected ? requestAnimationFrame(fit) : watcher.disconnect();
    });
    watcher.observe(parentElement.host.closest(".st-key-lesson-stage"));
  }
  view.tell = data.picks ? (node) => setTriggerValue("node", { node }) : null;
  view.show(data);
"""


class Training:
    """A lesson's jobs, which train one after another. That of the batch `shown` goes first."""

    def __init__(self, screen: Screen, buttons: DeltaGenerator, *, shown: int = 0) -> None:
        self._screen, batches = screen, LESSON_RUNS[screen.choices["lesson"]]
        if epochs := screen.choices["epochs"]:
            batches = [batch.but(epochs=epochs) for batch in batches]
        # Continue and Train again go to the first job that is looked up, so it must be theirs.
        steered, jobs = st.session_state.get("lesson-steered"), {}
        for place in sorted(range(len(batches)), key=lambda place: place != steered):
            graph, specs = load_named(batches[place].graph), batches[place].specs
            watching = Watching(SWEEP_FRAMES, _SECONDS_A_PICTURE)
            jobs[place] = current_job(f"learn-{place}", graph, specs, "auto", watching)
        self.jobs = [jobs[place] for place in range(len(batches))]
        self._shown = jobs[shown]
        self.graph = self._shown.graph

        unfinished = [place for place in (shown, *jobs) if not _is_done(jobs[place])]
        st.session_state["lesson-steered"] = steered = [*unfinished, shown][0]
        self._steered = jobs[steered].start()
        self._busy = is_busy(self._steered)
        with buttons:
            transport_buttons(self._steered, unit="lesson")
        with st.container(gap=None):
            show_problems(self._steered)
        self.done = not unfinished

    def runs(self, place: int = 0) -> list[RunProgress]:
        """Of one batch, as far as this viewer has watched them."""
        seat = seat_at(self.jobs[place])
        return seat.runs if seat else self.jobs[place].runs

    def show(
        self, exhibit: Callable[[], Exhibit], *, picks: bool = False, below: float = 0
    ) -> None:
        """Fill the screen but for so many rem `below`. With `picks`, a click chooses the `node`."""
        disks = canvas("disks", "Disks", morph.parts("disks"), _UPDATE_DISKS)
        lasting = {"scene": scene(self._shown), "picks": picks, "below": below}
        choices = self._screen.choices

        def draw() -> None:
            data = asdict(exhibit()) | lasting
            told = disks(key=f"disks-{choices['lesson']}", data=data, on_node_change=lambda: None)
            if told.node:
                choices.change(node=told.node["node"])
                st.rerun()

        keep_in_step(self._steered, draw, busy=self._busy, every=_SECONDS_A_PICTURE)

    def explain(self, explanation: Callable[[], Explanation]) -> None:
        """Once every run has ended well."""
        if not self.done:
            return
        if advice := [r.advice for job in self.jobs for r in results_of(job) if r.advice]:
            st.warning(f"A run diverged, so this lesson has no answer. {advice[0]}")
            return
        answer, text, formula = explanation()
        self._screen.explain(answer, text, formula=formula)


def _is_done(job: Job) -> bool:
    return job.state == "done" and bool(results_of(job))
