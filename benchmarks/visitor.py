"""A real session of the dashboard without a browser: it speaks Streamlit's websocket protocol."""

import asyncio
import secrets
import time
from typing import Any

from streamlit.proto.Alert_pb2 import Alert
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import ClientConnection, connect

from dashboard.widgets.viewer_id import COOKIE

_PATIENCE_SECONDS = 120
_CONTROLS = ("button", "selectbox", "number_input", "slider")


class Visitor:
    """Keeps a page's controls and runs its timers, as a browser does, and paints nothing."""

    def __init__(self, address: str, errors: list[str]) -> None:
        self._url, self._errors = address.replace("http", "ws") + "/_stcore/stream", errors
        self._cookie = f"{COOKIE}={secrets.token_hex(32)}"
        self._socket: ClientConnection | None = None
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self._settled = asyncio.Event()
        self._drawn: dict[str, Any] = {}
        self.page = self.query = self._page_hash = ""
        self.controls: dict[str, Any] = {}
        """By label; only those that can be used."""
        self.waits: list[tuple[float, str]] = []
        """Seconds from each action until its page was whole, and that page."""
        self.pictures = 0
        """Messages for the live view."""

    async def open(self, page: str, query: str) -> None:
        """Load a page afresh, in a new session."""
        await self.close()
        self._socket = await connect(
            self._url,
            additional_headers={"Cookie": self._cookie},
            max_size=None,
            open_timeout=_PATIENCE_SECONDS,
            ping_interval=None,
            proxy=None,
        )
        self._tasks["listening"] = asyncio.create_task(self._listen(self._socket))
        self.page, self.query, self._page_hash = page, query, ""
        await self._act()

    async def use(self, label: str, **value: Any) -> None:
        await self._act(WidgetState(id=self.controls[label].id, **value))

    async def close(self) -> None:
        while self._tasks:
            self._tasks.popitem()[1].cancel()
        if self._socket:
            await self._socket.close()

    async def _act(self, *changed: WidgetState) -> None:
        began = time.perf_counter()
        self._settled.clear()
        await self._rerun(widget_states={"widgets": changed})
        try:
            await asyncio.wait_for(self._settled.wait(), _PATIENCE_SECONDS)
        except TimeoutError:
            self._errors.append(f"No answer at {self.page}?{self.query}")
        self.waits.append((time.perf_counter() - began, f"/{self.page}?{self.query}"))

    async def _rerun(self, **details: Any) -> None:
        assert self._socket
        page = {"page_name": self.page, "page_script_hash": self._page_hash}
        state: Any = page | {"query_string": self.query} | details
        await self._socket.send(BackMsg(rerun_script=state).SerializeToString())

    async def _tick(self, fragment: str, seconds: float) -> None:
        while True:
            await asyncio.sleep(seconds)
            await self._rerun(fragment_id=fragment, is_auto_rerun=True)

    async def _listen(self, socket: ClientConnection) -> None:
        try:
            while True:
                self._take(ForwardMsg.FromString(await socket.recv(decode=False)))
        except Exception as error:
            self._errors.append(f"The connection broke: {error!r}")

    def _take(self, message: ForwardMsg) -> None:
        match message.WhichOneof("type"):
            case "new_session" if not message.metadata.run.fragment_ids:
                self._drawn = {}
                for fragment in set(self._tasks) - {"listening"}:
                    self._tasks.pop(fragment).cancel()
            case "navigation":
                self._page_hash = message.navigation.page_script_hash
            case "auto_rerun" if message.auto_rerun.fragment_id not in self._tasks:
                fragment, seconds = message.auto_rerun.fragment_id, message.auto_rerun.interval
                self._tasks[fragment] = asyncio.create_task(self._tick(fragment, seconds))
            case "page_info_changed":
                self.query = message.page_info_changed.query_string
            case "script_finished" if message.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY:
                self.controls = self._drawn
                self._settled.set()
            case "delta" if kind := message.delta.new_element.WhichOneof("type"):
                self._see(kind, getattr(message.delta.new_element, kind))

    def _see(self, kind: str, element: Any) -> None:
        if kind in _CONTROLS and not element.disabled:
            self._drawn[element.label] = element
        elif kind == "bidi_component":
            self.pictures += element.component_name == "hyperlens_feed"
        elif kind == "exception":
            self._errors.append(f"{element.type}: {element.message} at {self.page}?{self.query}")
        elif kind == "alert" and element.format == Alert.ERROR:
            self._errors.append(f"{element.body} at {self.page}?{self.query}")
