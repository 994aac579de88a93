"""The canvas viewer in a page.

The view is mounted once, outside the timer. A second, tiny component inside the timer hands it
each message, because a component's whole script is sent again whenever its data changes.
"""

import struct

import streamlit as st

from dashboard.widgets.canvases import canvas, now
from dashboard.widgets.choices import Choices
from dashboard.widgets.jobs import keep_in_step, seat_at
from dashboard.widgets.looks import chosen_look, keep_look
from engine.figures import viewer
from engine.figures.viewer import feed
from engine.figures.viewer.scene import scene
from engine.runs.browsing import Replay
from engine.runs.job import Job

_MESSAGE_SECONDS = 0.5
"""Each message holds up both the browser and training, so one carries several frames."""

_UPDATE_VIEW = """
  view.ask = (wishes) => link.ask?.(wishes);
  view.look.tell = (look) => setTriggerValue("look", look);
  view.show(data, data.look);
  if (link.message) view.receive(link.message);
"""
_PASS_MESSAGE = """
export default function ({ data, setTriggerValue }) {
  const link = (window.hyperlens ??= {});
  const sent = new DataView(data.buffer, data.byteOffset).getFloat64(0, true);
  if (sent < link.sent) return;
  Object.assign(link, { sent, message: data.subarray(8) });
  link.ask = (wishes) => setTriggerValue("wishes", wishes);
  link.viewer?.receive(link.message);
}
"""


def live_view(job: Job | Replay, *, busy: bool, choices: Choices) -> None:
    """The page's `choices` keep how the disks are shown."""
    drawn_for = choices.all()
    view = canvas("viewer", "Viewer", viewer.parts(), _UPDATE_VIEW)
    messenger = st.components.v2.component("hyperlens_feed", js=_PASS_MESSAGE)
    view(data=scene(job) | {"look": chosen_look(choices)}, **keep_look(choices, "view"))
    delivered: set[tuple[int, int]] = set()

    def note_wishes() -> None:
        st.session_state["wishes"] = st.session_state["feed"].get("wishes")

    def send() -> None:
        # A control's change can travel with the view's wish, and then no rerun follows it.
        if st.session_state.get("feed", {}).get("wishes") and choices.all() != drawn_for:
            st.rerun()
        wishes = st.session_state.get("wishes") or {}
        wishes = wishes if wishes.get("job") == job.id else {}
        wanted, pair, node = wishes.pop("frames", ()), wishes.get("pair"), wishes.get("node")
        seat = seat_at(job) if isinstance(job, Job) else None
        message = feed.encode(job, wanted, pair, node, seat, delivered)
        sent = struct.pack("<d", now())
        messenger(key="feed", data=sent + message, on_wishes_change=note_wishes, height=0)

    if isinstance(job, Job):
        keep_in_step(job, send, busy=busy, every=_MESSAGE_SECONDS, show_place=False)
    else:
        st.fragment(send)()
