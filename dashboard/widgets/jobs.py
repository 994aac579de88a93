"""A page's job: finding it, steering it, and keeping the page in step with it.

Sessions hold no job. They look theirs up on the board, which can therefore let it go.
"""

import uuid
import weakref
from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import Any

import streamlit as st

from dashboard.widgets.messages import as_text, show_error
from dashboard.widgets.ownership import viewer_rights
from dashboard.widgets.viewer_id import is_connected, viewer_id
from engine.graphs.graph import Graph
from engine.results import RunResult
from engine.runs.board import Board
from engine.runs.job import Job, Watching
from engine.runs.ownership import ClassStore
from engine.runs.postings import Posting, Seat, W, Work
from engine.runs.queued_job import Request
from engine.runs.store import Store
from engine.spec import RunSpec

_VIEWERS_AT_FULL_RATE, _SLOWEST_SECONDS, _WAITING_SECONDS = 4, 1.25, 3.0
_drawings: weakref.WeakKeyDictionary[Seat[Any], Callable[[], None]] = weakref.WeakKeyDictionary()


@st.cache_resource(show_spinner=False)
def _board() -> Board:
    return Board(is_connected).keep_tidy()


def current_job(
    page: str, graph: Graph, specs: Sequence[RunSpec], device: str, watching: Watching
) -> Job:
    """The job for these resolved specs, whose `start` puts it in line. The page's last is let go.

    A job of the Sweep page waits behind live runs.
    """
    board, rights, request = _board(), viewer_rights(), Request.of(graph, specs, device)
    restart = st.session_state.pop("restart", None)
    post = partial(
        request.post, board, rights, watching, live=page != "sweep", again=restart == "afresh"
    )
    before = _seat_on(page)
    seat = _sit(page, request, post, revive=bool(restart))
    seat.watching, job = watching, seat.work
    if before and before.work is not job:
        rights.leave(before.work.store)
    rights.join(
        job.store, graph.digest, [r.run_id for r in job.runs if r.result and r.result.cached]
    )
    return job.start() if restart else job


def current_work(page: str, key: Hashable, make: Callable[[Store], W], *, start: bool = False) -> W:
    """Other long work, in line as a sweep is, and shared by the viewers who give the same key.

    `make` builds it unstarted, and gives its jobs that store. It goes in line with `start`, or at
    the Start of `transport_buttons`; never call its own `start`.
    """
    store, restart = viewer_rights().own_store(), st.session_state.pop("restart", None)
    work = _sit(page, key, lambda: Posting(key, make(store)), revive=bool(restart)).work
    if start or restart:
        _board().start(work)
    return work


def _sit(page: str, key: Hashable, post: Callable[[], Posting[W]], *, revive: bool) -> Seat[W]:
    person = st.session_state["secret"]
    return _board().sit(viewer_id(), page, key, post, person=person, revive=revive)


def seat_at(work: Work) -> Seat[Any] | None:
    """None for a job that is not on the board."""
    return next((seat for seat in _board().seats_of(viewer_id()) if seat.work is work), None)


def _seat_on(page: str) -> Seat[Any] | None:
    return next((seat for seat in _board().seats_of(viewer_id()) if seat.page == page), None)


def is_busy(work: Work) -> bool:
    """Whether the page will change without another word from this viewer."""
    seat = seat_at(work)
    return seat is not None and seat.busy


def results_of(job: Job) -> list[RunResult]:
    """Empty until the job has ended, and this viewer's playhead has reached its end."""
    seat = seat_at(job)
    over = job.ended and (seat is None or seat.playhead is None)
    return [run.result for run in job.runs if run.result] if over else []


def transport_buttons(work: Work, *, unit: str, single_steps: bool = False) -> None:
    """Start, pause, step and stop. `unit` is "run", "sweep" or the name of other work."""
    if (seat := seat_at(work)) is None:
        return
    page, state = seat.page, seat.state

    def button(label: str, help_text: str, action: str, **look: Any) -> None:
        st.button(label, help=help_text, on_click=_act, args=[page, action], **look)

    lead = partial(button, type="primary")
    if state == "ready":
        lead("Start", f"Train this {unit}.", "missing")
    elif state in ("training", "waiting"):
        lead("Pause", "Hold training, unless others are watching it (Space).", "pause", key="pause")
    elif state == "paused":
        lead("Resume", "Go on training (Space).", "go", key="resume")
    elif seat.playhead is not None or (state != "done" and unit != "run"):
        lead("Continue", "Go on with the runs that did not finish.", "missing")
    elif isinstance(work, Job):
        again = f"Train this {unit} afresh. {_replacing(work)}"
        lead("Train again", again, "afresh", key="backstage-again")
    inactive = state not in ("waiting", "training", "paused")
    if single_steps:
        step = "Pause, and take one epoch; behind other viewers, one frame (→)."
        unready = inactive or not seat.posting.started
        button("Step", step, "step", disabled=unready, key="backstage-step")
    stop = "End here, and score the best epoch so far. If others are watching, it goes on for them."
    button("Stop", stop, "stop", disabled=inactive, key="backstage-stop")


def _replacing(job: Job) -> str:
    if isinstance(job.store, ClassStore):
        return "A stored run is replaced only if it is yours alone."
    return "It replaces the stored one."


def _act(page: str, action: Any) -> None:
    if action in ("missing", "afresh"):
        st.session_state["restart"] = action
    elif seat := _seat_on(page):
        _board().step(seat) if action == "step" else _board().wish(seat, action)


def keep_in_step(
    work: Work, draw: Callable[[], None], *, busy: bool, every: float, show_place: bool = True
) -> None:
    """Call `draw` on a timer while the work goes on, and rerun the page when its state changes.

    `busy` is what the page above was drawn for.
    """
    if (seat := seat_at(work)) is None:
        return st.fragment(lambda: draw())()
    _drawings[seat] = draw
    page, state, ticking = seat.page, seat.state, seat.busy
    if busy and work.ended:
        st.rerun()
    interval = _interval(seat, every)

    def tick() -> None:
        seat = _seat_on(page)
        if seat is None or seat not in _drawings or (seat.state, seat.busy) != (state, ticking):
            st.rerun()
        if "restart" in st.session_state:  # A click can travel with this fragment's own message.
            st.rerun()
        if ticking and not 0.5 < _interval(seat, every) / interval < 2:
            st.rerun()
        if show_place and state == "waiting":
            st.info(seat.place_in_line)
        _drawings[seat]()
        if isinstance(seat.work, Job):
            seat.work.request_frames()

    # A tick from the last timer, arriving just as a page ends, makes Streamlit lose the rest of
    # that page. It is ignored if its fragment is gone, and fragments go by their function's name.
    tick.__qualname__ += uuid.uuid4().hex * ticking
    st.fragment(tick, run_every=interval if ticking else None)()


def _interval(seat: Seat[Any], least: float) -> float:
    """Browsers tick whether or not the server keeps up, so a crowd must tick less often."""
    slowing = max(_board().crowd / _VIEWERS_AT_FULL_RATE, 1)
    if seat.state == "waiting":
        return max(least, min(slowing, _WAITING_SECONDS))
    return max(least, min(least * slowing, _SLOWEST_SECONDS))


def show_problems(job: Work) -> None:
    seat = seat_at(job)
    if seat and seat.posting.refused:
        st.error(
            f"The queue is full: the server has {_board().line.most} runs and sweeps to finish. "
            "Press Start in a minute. Stored runs still open."
        )
    if seat and seat.posting.wanted and seat.wish != "go":
        done = "stopped" if seat.wish == "stop" else "paused"
        st.caption(f"You have {done} here. Training goes on for the others who are watching.")
    if not isinstance(job, Job):
        return
    show_error(job.error)
    if job.store_problem:
        st.warning(as_text(job.store_problem))
