"""A page's choices. The URL holds them, so that a link or a reload restores the page."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import streamlit as st

from engine.errors import InputError

LOOKS = {
    "disk": ["disk", "radii"],
    "colour": ["label", "branch", "depth", "target", "error"],
    "slow": ["true", "false"],
}
"""Choices of how disks are shown, which are no settings of a run."""
_KEPT_BY_STREAMLIT = ("present", "details", "theory", "theory_of", "robust")
"""The keys of widgets that are bound to the URL, which nothing else may then write."""


def linked_choices() -> dict[str, str]:
    return {k: v for k, v in st.query_params.to_dict().items() if k not in _KEPT_BY_STREAMLIT}


def note_visit(page: str) -> None:
    """Call it as a page starts to load, since the viewer may turn back before it has `Choices`."""
    if st.session_state.get("page") != page:
        st.session_state["page"] = None


class Choices:
    """Text values by name. Only those that differ from the page's defaults are kept.

    Streamlit's own URL binding drops a bad value in silence; here it reaches the engine's checks.
    """

    def __init__(self, page: str, defaults: dict[str, str]) -> None:
        self.page, self._defaults = page, defaults
        self._made: dict[str, str] = st.session_state.setdefault(f"{page}-choices", {})
        arriving = st.session_state.get("page") != page
        st.session_state["page"] = page
        if (linked := linked_choices()) or not arriving:
            self._made.clear()
            self._made.update(linked)
        elif self._made:  # A change of page empties the URL.
            st.query_params.from_dict(self._made)

    def __getitem__(self, name: str) -> str:
        return self._made.get(name, self._defaults.get(name, ""))

    def one_of(self, name: str, options: Sequence[str]) -> str:
        if self[name] not in options:
            raise InputError(f"{name} must be one of {', '.join(options)}, not {self[name]!r:.60}.")
        return self[name]

    def all(self, *, without: tuple[str, ...] = ()) -> dict[str, str]:
        chosen = self._defaults | self._made
        return {k: v for k, v in chosen.items() if k not in without and k not in LOOKS}

    def change(self, **values: Any) -> None:
        """None returns a choice to its default."""
        for name, value in values.items():
            text = f"{value:.10g}" if isinstance(value, float) else str(value)
            self._made[name] = text.lower() if isinstance(value, bool) else text
            if value is None or self._made[name] == self._defaults.get(name):
                del self._made[name]
        st.query_params.from_dict(self._made)

    def start_over(self, **values: Any) -> None:
        self._made.clear()
        self.change(**values)

    def bind(
        self,
        name: str,
        value: Any,
        on_change: Callable[[Any], None] | None = None,
        *,
        among: Iterable[Any] | None = None,
    ) -> dict[str, Any]:
        """Arguments for a widget that shows `value`, and by default changes the choice `name`.

        `among` has the options of a select box.
        """
        key, shown = f"{self.page}-{name}", st.session_state.setdefault("shown-values", {})
        apply = on_change or (lambda new: self.change(**{name: new}))
        # A timer's tick can carry a change, and the rerun just behind it then cuts the callback
        # short or brings back the old URL. Only the widget has moved then, so it is heard again.
        if key in shown and shown.pop(key) == value != st.session_state.get(key, value):
            apply(st.session_state[key])
            st.rerun()
        shown[key] = value
        # Setting it again would overwrite a click or keystroke that is on its way from the browser.
        if key not in st.session_state or st.session_state[key] != value:
            st.session_state[key] = value
        # The browser is told of a set value only once. A widget whose code loads after that starts
        # from its default, and would report the default as the user's choice.
        options = list(among or ())
        default = {"options": options, "index": options.index(value)} if among else {"value": value}
        return {"key": key, "on_change": lambda: apply(st.session_state[key]), **default}
