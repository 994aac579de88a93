import pytest

from engine import train
from engine.errors import InputError
from engine.runs.board import Board
from engine.runs.controls import Controls
from engine.runs.frame_budget import FrameBudget
from engine.runs.job import Watching
from engine.runs.line import Line
from engine.runs.ownership import Rights
from engine.runs.postings import Posting
from engine.runs.queued_job import Request
from engine.runs.store import Store
from engine.training.resolve import resolve
from tests.helpers import plain
from tests.runs.sweeping import wait_until

ENDLESS = plain(epochs=100_000)


class Chore:
    """Work that needs no thread."""

    def __init__(self):
        self.controls, self.begun, self.finished = Controls(), False, False

    @property
    def ended(self):
        return self.finished or (self.begun and self.controls.stopped)

    @property
    def going(self):
        return self.begun and not self.ended and not self.controls.paused

    def start(self):
        self.begun = True

    def discard(self):
        self.controls.stop()


class Room:
    """A board with a clock and connections that a test sets."""

    def __init__(self, **limits):
        self.now, self.gone = 0.0, set()
        self.board = Board(lambda viewer: viewer not in self.gone, clock=lambda: self.now, **limits)

    def chore(self, viewer, key=None, *, live=True, memory=0, person=None):
        key = key or viewer
        seat = self.board.sit(
            viewer,
            "page",
            key,
            lambda: Posting(key, Chore(), live, memory),
            person=person or viewer,
        )
        self.board.start(seat.work)
        return seat

    def job(self, viewer, graph, spec, rights=None, again=False):
        request = Request.of(graph, [resolve(graph, spec)], "cpu")
        rights, watching = rights or Rights(Store.default()), Watching(interval=0)
        seat = self.board.sit(
            viewer,
            "page",
            request,
            lambda: request.post(self.board, rights, watching, live=True, again=again),
            revive=again,
        )
        seat.watching = watching
        seat.work.start()
        return seat

    def after(self, seconds):
        self.board.tidy()
        self.now += seconds
        self.board.tidy()


def epoch(seat):
    seat.work.request_frames()
    frames = seat.runs[0].frames
    return frames[-1].epoch if frames else -1


def test_live_runs_go_ahead_of_a_sweep_and_the_rest_know_their_places():
    room = Room()
    sweep, later_sweep = (room.chore(name, live=False) for name in ("sweep", "later"))
    live = [room.chore("a")]
    assert (sweep.work.going, live[0].work.going, later_sweep.work.begun) == (True, True, False)
    live += [room.chore(name) for name in "bcde"]
    assert [seat.work.going for seat in (*live, sweep)] == [True] * 4 + [False] * 2
    assert [seat.posting.place for seat in (live[4], sweep, later_sweep)] == [1, 2, 3]
    assert (live[4].state, live[4].busy) == ("waiting", True)
    assert "number 2 in line" in sweep.place_in_line
    for seat in live[:4]:
        seat.work.finished = True
    room.after(1)
    assert (live[4].work.going, sweep.work.going, later_sweep.posting.place) == (True, True, 1)


def test_long_runs_take_turns_and_a_pause_frees_a_slot():
    room = Room()
    seats = [room.chore(name) for name in "abcdef"]
    room.after(30)
    assert [seat.work.going for seat in seats] == [True, True, False, False, True, True]
    room.board.wish(seats[0], "pause")
    assert [seat.work.going for seat in seats] == [False, True, True, False, True, True]


def test_work_waits_for_memory():
    room = Room(line=Line(memory=100))
    huge, small = room.chore("a", memory=150), room.chore("b", memory=10)
    assert (huge.work.going, small.work.begun) == (True, False)
    room.board.wish(huge, "stop")
    assert small.work.going


def test_a_full_line_refuses_unless_a_deserted_sweep_can_give_way():
    room = Room(line=Line(most=2))
    sweep, _, third = room.chore("sweep", live=False), room.chore("a"), room.chore("b")
    assert (third.posting.refused, third.state, third.work.begun) == (True, "ready", False)
    room.gone.add("sweep")
    room.after(600)
    assert sweep.work.going
    assert not room.chore("b").posting.refused
    assert (sweep.work.ended, third.work.going) == (True, True)


def test_changing_a_control_or_closing_the_tab_leaves_nothing_behind():
    room = Room()
    room.chore("other", key=1)
    works = [room.chore("a", key=number).work for number in range(1, 100)]
    assert [work for work in works if not work.ended] == [works[0], works[-1]]
    room.gone.add("a")
    room.after(1)
    assert (works[-1].going, works[-1].ended) == (False, False)
    room.after(60)
    assert (works[0].going, works[-1].ended, room.board.seats_of("a")) == (True, True, [])


def test_a_page_that_overtakes_itself_keeps_one_seat():
    room, first = Room(), []

    def slowly():
        if not first:
            first.append(room.chore("a", "sooner"))
        return Posting("later", Chore())

    seat = room.board.sit("a", "page", "later", slowly)
    assert room.board.seats_of("a") == [seat]
    assert first[0].work.ended


def test_a_reload_keeps_a_pause_that_a_stranger_does_not_inherit():
    room = Room()
    seat = room.chore("tab", "run", person="me")
    room.board.wish(seat, "pause")
    room.gone.add("tab")
    assert room.chore("stranger", "run").state == "training"
    assert room.chore("reloaded", "run", person="me") is seat
    assert seat.state == "paused"


def test_a_run_that_one_viewer_stopped_starts_afresh_for_the_next():
    room = Room()
    first = room.chore("a", "run")
    room.board.wish(first, "stop")
    assert room.chore("b", "run").work.going
    assert room.chore("a", "run").state == "stopped"


def test_viewers_share_a_run_with_a_playhead_each(small_tree, cache):
    room = Room()
    board = room.board
    first, second = (room.job(viewer, small_tree, ENDLESS) for viewer in "ab")
    assert first.work is second.work
    wait_until(lambda: epoch(first) > 0)
    board.wish(first, "pause")
    held = first.playhead
    wait_until(lambda: epoch(second) > held + 5 and second.runs[0].frames[-2].epoch > held)
    assert (epoch(first), first.state, first.busy) == (held, "paused", False)
    assert len(first.runs[0].history) == held + 1
    board.step(first)
    assert held < epoch(first) < epoch(second)

    board.wish(first, "stop")
    assert (first.state, second.state) == ("stopped", "training")
    board.wish(second, "pause")
    wait_until(lambda: not second.busy)
    alone = epoch(second)
    board.step(second)
    wait_until(lambda: not second.busy)
    assert epoch(second) == alone + 1

    room.chore("b")
    wait_until(lambda: first.work.ended)
    assert not cache.exists()


def test_replays_past_the_cap_are_let_go_idlest_first(small_tree):
    train(small_tree, spec := plain(epochs=5))
    size = Room().job("a", small_tree, spec).work.runs[0].nbytes
    room = Room(budget=FrameBudget(most_bytes=2 * size))
    for viewer in "abcd":
        room.job(viewer, small_tree, spec)
        room.after(1)
    with pytest.raises(InputError, match="as many snapshots"):
        room.job("e", small_tree, spec)
    kept_elsewhere = room.board.seats_of("a")[0].work
    room.after(20)
    room.after(1)
    assert [len(room.board.seats_of(viewer)) for viewer in "abcd"] == [0, 0, 1, 1]
    assert kept_elsewhere.replay


def test_training_again_in_a_class_spares_anothers_run(small_tree, cache):
    room, store, spec = Room(), Store(cache), plain(epochs=5)
    maker, other = Rights(store, "maker"), Rights(store, "other")

    def trained_by(rights):
        (result,) = room.job(rights.secret, small_tree, spec, rights, again=True).work.wait()
        return result

    first = trained_by(maker)
    assert trained_by(other).train_seconds != first.train_seconds
    assert store.load(first.run_id).train_seconds == first.train_seconds
    assert (maker.may_delete_run(first.run_id), other.may_delete_run(first.run_id)) == (True, False)
    assert trained_by(maker).train_seconds == store.load(first.run_id).train_seconds


def test_a_paused_viewer_keeps_nobody_out():
    room = Room(line=Line(memory=10))
    room.board.wish(room.chore("a", memory=9), "pause")
    second, third = room.chore("b", memory=9), room.chore("c", memory=9)
    assert (second.work.going, third.work.going) == (True, False)


def test_a_passer_by_does_not_end_a_sweep_that_was_left_running():
    room = Room()
    sweep = room.chore("a", "sweep", live=False).work
    room.gone.add("a")
    for room.now in (1, 100):
        room.board.tidy()
    room.chore("b", "sweep", live=False)
    room.chore("b", "another", live=False)
    assert not sweep.ended
