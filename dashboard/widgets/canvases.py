"""The canvas views of `engine/figures` as components."""

from string import Template
from typing import Any

import streamlit as st

from engine.figures.assets import Parts

STILL = {"displayModeBar": False}
"""Plotly's configuration for a chart that is only looked at."""

# Streamlit calls this again with each new `data`, and a late call can find its element gone.
_MOUNT = Template("""
export default function ({ data: [data], parentElement, setStateValue, setTriggerValue }) {
  const link = (window.hyperlens ??= {}), root = parentElement.querySelector(".$kind");
  if (!root?.isConnected) return;
  const isNew = link.$kind?.root !== root;
  const view = isNew ? (link.$kind = new $view_class(root)) : link.$kind;
  $update
}
""")


def canvas(kind: str, view_class: str, parts: Parts, update: str, *, variant: str = "") -> Any:
    """A component that keeps its view as `window.hyperlens[kind]`.

    `kind` is also the CSS class of the view's root. `update` is JavaScript that hands `data` to the
    `view`. Views of one kind that have different parts each need a `variant`.
    """
    mount = _MOUNT.substitute(kind=kind, view_class=view_class, update=update)
    component = st.components.v2.component(
        f"hyperlens_{variant or kind}", html=parts.html, css=parts.css, js=parts.js + mount
    )
    # In a list, since Streamlit would import pandas to search a dict for data frames.
    return lambda *, data, **options: component(data=[data], **options)
