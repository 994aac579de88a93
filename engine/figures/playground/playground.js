// What the lessons' views share: a state that inputs and handles change, and that the page keeps.

import { setText, Surface } from "../viewer/canvas.js";

const KEY_STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const KEY_PIXELS = 8;
const COLOUR_NAMES = ["background", "curved", "flat", "neutral", "accent", "green", "violet"];

/**
 * A view defines `paint()`, from `state`, `facts` and `theme`. In its HTML, an input's name is its
 * entry in the state, a canvas's class is its name in `sheets`, and `data-say` marks a live number.
 */
export class Playground {
  paints = 0;
  /** Set by the page. Told the state as text, with a turn that comes back in the page's answer. */
  tell = () => {};
  #turn = 0;
  #untold = false;
  #frame = null;
  #handles = new Map();

  constructor(root) {
    this.root = root;
    this.all = (selector) => [...root.querySelectorAll(selector)];
    const surface = (canvas) => new Surface(canvas, () => this.redraw());
    this.sheets = Object.fromEntries(this.all("canvas").map((canvas) => [canvas.className, surface(canvas)]));
    root.addEventListener("input", ({ target: { name, type, value, checked } }) => {
      this.change({ [name]: type === "range" ? Number(value) : type === "checkbox" ? checked : value });
    });
    root.addEventListener("change", () => this.settle());
    root.querySelector(".reset").addEventListener("click", () => this.#send(() => null));
  }

  /** See canvas_stage.py. An answer to an earlier turn is dropped, and never undoes a later move. */
  show({ turn, state, ranges, facts }) {
    if (turn < this.#turn) return;
    [this.#turn, this.facts] = [turn, facts];
    if (!this.#untold) this.state = state;
    for (const input of this.all("input")) Object.assign(input, ranges[input.name]);
    this.redraw();
  }

  change(values) {
    if (Object.entries(values).every(([name, value]) => String(value) === String(this.state[name]))) return;
    Object.assign(this.state, values);
    this.#untold = true;
    this.redraw();
  }

  /** Tell the page of any changes. Never during a drag: its answer costs several frames. */
  settle() {
    if (this.#untold) this.#send(String);
  }

  redraw() {
    this.#frame ??= requestAnimationFrame(() => {
      this.#frame = null;
      if (this.state && this.root.isConnected) this.#paint();
    });
  }

  say(texts) {
    for (const slot of this.all("[data-say]")) {
      if (slot.dataset.say in texts) setText(slot, String(texts[slot.dataset.say]));
    }
  }

  /** While painting: let what is drawn at `grip.from` on a sheet be taken hold of. See `follow`. */
  handle(sheet, label, grip) {
    if (!this.#handles.has(label)) {
      const element = Object.assign(document.createElement("button"), { className: "handle", ariaLabel: label });
      sheet.canvas.parentElement.append(element);
      this.#handles.set(label, { element });
      this.follow(element, sheet, () => this.#handles.get(label).grip);
    }
    const handle = Object.assign(this.#handles.get(label), { grip, painted: this.paints });
    handle.element.style.translate = `${grip.from.x * sheet.scale}px ${grip.from.y * sheet.scale}px`;
  }

  /**
   * Let a pointer or the arrow keys drag an element. `take()` gives {from, move(to), drop(), step(by)}
   * in the sheet's units. The last two are optional: `step` is for what moves in jumps.
   */
  follow(element, sheet, take) {
    let held = null;
    const finish = (grip) => {
      grip.drop?.();
      this.settle();
      this.redraw();
    };
    element.addEventListener("pointerdown", ({ pointerId, clientX, clientY, button }) => {
      if (button || held) return;
      element.setPointerCapture(pointerId);
      held = { grip: take(), pointerId, clientX, clientY };
    });
    element.addEventListener("pointermove", ({ pointerId, clientX, clientY }) => {
      if (pointerId !== held?.pointerId) return;
      const { from, move } = held.grip;
      move({ x: from.x + (clientX - held.clientX) / sheet.scale, y: from.y + (clientY - held.clientY) / sheet.scale });
      this.redraw();
    });
    element.addEventListener("lostpointercapture", ({ pointerId }) => {
      if (pointerId !== held?.pointerId) return;
      finish(held.grip);
      held = null;
    });
    element.addEventListener("keydown", (event) => {
      if (event.key === "Enter") return finish(take());
      if (!(event.key in KEY_STEPS)) return;
      event.preventDefault();
      event.stopPropagation();
      const [x, y] = KEY_STEPS[event.key], { from, move, step } = take();
      if (step) step(x - y);
      else move({ x: from.x + KEY_PIXELS * x, y: from.y + KEY_PIXELS * y });
      this.#paint(); // The next key may come before the next frame, and starts from this picture.
    });
    element.addEventListener("keyup", () => this.settle());
  }

  #send(written) {
    this.#untold = false;
    this.tell({ turn: ++this.#turn, state: Object.fromEntries(Object.entries(this.state).map(([name, value]) => [name, written(value)])) });
  }

  #paint() {
    const style = getComputedStyle(this.root);
    const colours = COLOUR_NAMES.map((name) => [name, style.getPropertyValue(`--${name}`)]);
    this.theme = { text: style.color, font: style.fontFamily, ...Object.fromEntries(colours) };
    if (!Object.values(this.sheets).every(({ width }) => width > 40)) return;
    for (const input of this.all("input")) {
      const value = this.state[input.name];
      if (input.type === "range") input.value = value;
      else input.checked = input.type === "radio" ? input.value === value : value;
    }
    this.paints++;
    this.paint();
    for (const { element, painted } of this.#handles.values()) element.hidden = painted !== this.paints;
    this.root.classList.add("painted");
  }
}

/** With a true minus sign, and none before a zero. */
export const fixed = (value, places = 2) => value.toFixed(places).replace(/^-(?=[0.]*$)/, "").replace("-", "−");
export const degrees = (angle) => `${fixed((180 * angle) / Math.PI, 1)}°`;

/** A point as the state has it: short enough for a link, and finer than a pixel. */
export const asPair = ({ x, y }) => [x, y].map((value) => Number(value.toFixed(3)));
export const fromPair = ([x, y]) => ({ x, y });
