// Keys that work anywhere on a page, unless a control has a better claim to them.

const TYPED_IN = "textarea, [contenteditable], [role=dialog], input:not([type=range], [type=checkbox], [type=radio])";
const MOVED_BY_ARROWS = "[type=range], [role=slider]";
const PRESSED = "a, button, input, select, summary";

/**
 * `actions` are by the key's name, in lower case. One that returns false passes its key on, from the
 * document to the window. They are heard for as long as `owner` is on the page.
 */
export function listenForKeys(target, owner, actions) {
  const ending = new AbortController(), { signal } = ending;
  // A click leaves the focus on its button, but only someone who tabbed there means to press it.
  let tabbed = false;
  target.addEventListener("pointerdown", () => (tabbed = false), { signal, capture: true });
  target.addEventListener("keydown", (event) => {
    if (!owner.isConnected) return ending.abort();
    const key = event.key?.toLowerCase(), [focused] = event.composedPath();
    tabbed ||= key === "tab";
    if (!Object.hasOwn(actions, key) || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    const isArrow = key.startsWith("arrow"), within = (selector) => focused.closest?.(selector);
    if (within(TYPED_IN) || (isArrow && within(MOVED_BY_ARROWS))) return;
    if (tabbed && (isArrow ? within("select, [type=radio]") : key === " " && within(PRESSED) && !within(MOVED_BY_ARROWS))) return;
    if ((event.repeat && !isArrow) || actions[key]() !== false) event.preventDefault();
  }, { signal });
}
