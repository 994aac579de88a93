"""Presenting: any page with its controls put away, and its type and marks enlarged.

A page puts away a control of its own by giving it, or its container, a key that starts `backstage`.
"""

from pathlib import Path

import streamlit as st

from engine.figures.assets import script

_SWITCH, _PRESENTING = (
    Path(__file__).with_name(name).read_text("utf-8") for name in ("switch.css", "presenting.css")
)
# A button's own `shortcut` would take the arrows from a slider, and Space from a replay.
_LISTEN = """
export default function ({ parentElement }) {
  if (parentElement.listening) return;
  parentElement.listening = true;
  // Streamlit's switches keep Space to themselves for as long as they have the focus.
  addEventListener("pointerup", () => setTimeout(() => {
    document.querySelector(".stCheckbox :focus")?.blur();
  }));
  const press = (selector) => () => {
    const control = document.querySelector(`${selector}:enabled`);
    return control ? control.click() : false;
  };
  listenForKeys(window, parentElement, {
    " ": press(":is(.st-key-pause, .st-key-resume) button"),
    arrowright: press(".st-key-backstage-step button"),
    p: press(".st-key-present input"),
    escape: press(".st-key-present input:checked"),
  });
}
"""


def presentation_switch() -> None:
    """And the keys of every page. Call it before the page: Streamlit then keeps it in the URL."""
    if st.query_params.get("present", "true").lower() not in ("true", "false"):
        st.toast("In a link, present must be true or false.", icon=":material/error:")
    with st.container(key="presentation", width="content", gap=None):
        presenting = st.toggle("Present", key="present", bind="query-params")
        keys = st.components.v2.component("hyperlens_keys", js=script("viewer/keys.js") + _LISTEN)
        keys(key="shortcuts", height=0)
    st.html(f"<style>{_SWITCH}{_PRESENTING * presenting}</style>")
