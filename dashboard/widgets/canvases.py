"""The canvas views of `engine/figures` as components.

Streamlit calls a component after an `import()`, and a browser answers imports that wait for one
module in any order. So data carries the time, and a call that is outdated is ignored.
"""

import time
from string import Template
from typing import Any

import streamlit as st

from engine.figures.assets import Parts

STILL = {"displayModeBar": False}
"""Plotly's configuration for a chart that is only looked at."""
_CLOCK_START = time.time() - time.monotonic()

# Streamlit calls this again with each new `data`, and a late call can find its element gone.
_MOUNT = Template("""
export default function ({ data: [data, made], parentElement, setStateValue, setTriggerValue }) {
  const link = (window.hyperlens ??= {}), root = parentElement.querySelector(".$kind");
  if (!root?.isConnected) return;
  const isNew = link.$kind?.root !== root;
  const view = isNew ? (link.$kind = new $view_class(root)) : link.$kind;
  if (made < view.made) return;
  view.made = made;
  $update
}
""")


def now() -> float:
    """By a clock that never runs back, and goes on across a restart of the server."""
    return _CLOCK_START + time.monotonic()


def canvas(kind: str, view_class: str, parts: Parts, update: str, *, variant: str = "") -> Any:
    """A component that keeps its view as `window.hyperlens[kind]`.

    `kind` is also the CSS class of the view's root. `update` is JavaScript that hands `data` to the
    `view`. Views of one kind that have different parts each need a `variant`.
    """
    mount = _MOUNT.substitute(kind=kind, view_class=view_class, update=update)
    component = st.components.v2.component(
        f"hyperlens_{variant or kind}", html=parts.html, css=parts.css, js=parts.js + mount
    )

    def show(*, key: str, data: dict[str, Any], **options: Any) -> Any:
        # Unchanged data keeps its time, so that Streamlit need not send it again.
        if st.session_state.get(f"{kind}-shown", [None])[0] != data:
            st.session_state[f"{kind}-shown"] = [data, now()]
        # A dict here would have Streamlit import pandas, to search it for data frames.
        return component(key=key, data=st.session_state[f"{kind}-shown"], **options)

    return show
