"""A stage drawn by one of the views in `engine/figures/playground`."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from dashboard.lessons.lesson import Screen
from dashboard.widgets.canvases import canvas
from engine.figures import playground

_UPDATE_VIEW = """
  view.tell = (moved) => setStateValue("moved", moved);
  view.show(data);
"""


class CanvasStage:
    """Declare each choice that the view can change, which checks and gives it; then `show`."""

    def __init__(self, screen: Screen, view: str) -> None:
        self._screen, self._view = screen, view
        self._state: dict[str, Any] = {}
        self._ranges: dict[str, dict[str, float]] = {}

    def slider(self, name: str, least: float, most: float, step: float) -> Any:
        """The nearest stop. With a whole step, it takes whole numbers only."""
        [value] = self._screen.numbers(name, least, most, count=1, whole=isinstance(step, int))
        self._ranges[name] = {"min": least, "max": most, "step": step}
        return self._state.setdefault(name, round(round(value / step) * step, 6))

    def numbers(self, name: str, least: float, most: float, **kind: Any) -> list[Any]:
        return self._state.setdefault(name, self._screen.numbers(name, least, most, **kind))

    def point(self, name: str) -> list[float]:
        return self.numbers(name, -1, 1, count=2)

    def option(self, name: str, options: Sequence[str]) -> str:
        return self._state.setdefault(name, self._screen.choices.one_of(name, options))

    def switch(self, name: str) -> bool:
        on = self._screen.choices.one_of(name, ["true", "false"]) == "true"
        return self._state.setdefault(name, on)

    def show(self, **facts: Any) -> None:
        """`facts` are the engine's results for the view to draw."""
        key, parts = f"playground-{self._view}", playground.parts(self._view)

        def moved() -> dict[str, Any]:
            return st.session_state.get(key, {}).get("moved") or {"turn": 0, "state": {}}

        view = canvas("playground", "View", parts, _UPDATE_VIEW, variant=self._view)
        data = {"state": self._state, "ranges": self._ranges, "facts": facts}
        view(
            key=key,
            data=data | {"turn": moved()["turn"]},
            on_moved_change=lambda: self._screen.choices.change(**moved()["state"]),
        )
