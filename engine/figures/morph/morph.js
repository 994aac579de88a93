// One disk and its fit, with a slider that eases through runs of rising curvature.

import { eased, everyFrame, setLegend, setText, Surface, themeOf } from "../viewer/canvas.js";
import { chartsFor } from "../viewer/charts.js";
import { colouring } from "../viewer/colours.js";
import { isThinned } from "../viewer/edges.js";
import { Graph, unpack } from "../viewer/graph.js";
import { Look } from "../viewer/look.js";
import { Panel } from "../viewer/panel.js";
import { easeStops, unpackStop } from "./easing.js";

export class Morph {
  static #GLIDE_MS = 450;
  static #MOST_TICKS = 9;
  static #KEYS = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1, Home: -Infinity, End: Infinity };

  /** Where the slider is: a stop's index, or a fraction between two. */
  position = 0;
  stops = [];
  /** Set by the host. Told the stop at which the user lets go. */
  tell = () => {};
  #glide = null;
  #hovered = null;
  #clicks = null;
  /** Once the user has moved the slider, the host moves it only for a new click on the chart. */
  #moved = false;
  #stale = true;
  #fitShows = null;

  constructor(root) {
    this.root = root;
    this.part = (name) => root.querySelector(`.${name}`);
    this.panel = new Panel(this.part("panel"), this);
    this.fit = new Surface(this.part("fit"), () => {
      this.#fitShows = null;
      this.redraw();
    });
    this.look = new Look(root, () => this.redraw());
    const on = (name, type, handle) =>
      this.part(name).addEventListener(type, (event) => {
        handle(event);
        this.redraw();
      });
    on("reset", "click", () => this.panel.lens.reset());
    on("slider", "input", ({ target }) => {
      [this.position, this.#glide, this.#moved] = [Number(target.value), null, true];
    });
    on("slider", "change", () => this.#settleAt(Math.round(this.position)));
    on("slider", "keydown", (event) => {
      if (!(event.key in Morph.#KEYS)) return;
      event.preventDefault();
      this.#settleAt(this.#aim + Morph.#KEYS[event.key]);
    });

    everyFrame(root, (now) => {
      const wanted = this.#stale || this.#glide || this.panel.lens.gliding;
      if (wanted && this.stops.length && this.panel.surface.width > 40) this.#paint(now);
    });
  }

  /** See stops.py, and the viewer's scene.py. */
  show({ scene, stops, picked, clicks, look }) {
    if (scene.graph.digest !== this.scene?.graph.digest || scene.task.target !== this.scene.task.target) {
      // Without a radius, a lens frames curved pictures by their own size, as it does flat ones.
      this.graph = new Graph({ ...scene.graph, radius: 0.002 });
      this.#hovered = null;
      this.panel.lens.reset();
    }
    this.look.offer(this.graph, scene, look);
    this.theme = themeOf(this.root, scene.palette);
    Object.assign(this, { scene, heldOut: new Set(unpack(scene.task.heldOut)), chart: chartsFor({ ...scene, runs: 1 })[0] });

    const before = this.stops, target = stops.findIndex(({ id }) => id === picked);
    this.stops = stops.map(unpackStop);
    if (String(before.map(({ id }) => id)) !== String(stops.map(({ id }) => id))) {
      const from = stops.findIndex(({ c }) => c === before[Math.round(this.position)]?.c);
      [this.position, this.#moved] = [from < 0 ? target : from, false];
      this.#drawTicks();
    }
    if (clicks !== this.#clicks) [this.#clicks, this.#moved] = [clicks, false];
    if (!this.#moved) this.#glideTo(target);
    this.#fitShows = null;
    this.redraw();
  }

  redraw() {
    this.#stale = true;
  }

  hover(node) {
    this.#hovered = node;
  }

  choose(node) {
    this.panel.lens.glideTo({ node });
  }

  get #aim() {
    return this.#glide?.to ?? Math.round(this.position);
  }

  #settleAt(index) {
    this.#moved = true;
    this.#glideTo(Math.min(Math.max(index, 0), this.stops.length - 1));
    this.tell(this.stops[this.#aim]);
  }

  #glideTo(to) {
    this.#glide = to === this.position ? null : { from: this.position, to, began: performance.now() };
  }

  #drawTicks() {
    const last = this.stops.length - 1, stride = Math.ceil((last + 1) / Morph.#MOST_TICKS);
    Object.assign(this.part("slider"), { max: last, disabled: !last });
    const ticks = this.stops.map(({ label }, at) => {
      const tick = Object.assign(document.createElement("span"), { textContent: at % stride ? "·" : label });
      tick.style.left = `${(100 * at) / (last || 1)}%`;
      return tick;
    });
    this.part("ticks").replaceChildren(...ticks);
  }

  #moment() {
    const from = this.stops[Math.floor(this.position)], to = this.stops[Math.ceil(this.position)], t = this.position % 1;
    const nearest = t < 0.5 ? from : to;
    const frame = t ? { ...nearest, remarks: [`Eased between the runs at ${from.label} and ${to.label}`] } : nearest;
    return { frame, ...easeStops(from, to, t) };
  }

  #paint(now) {
    if (this.#glide) {
      const { from, to, began } = this.#glide, t = (now - began) / Morph.#GLIDE_MS;
      this.position = t < 1 ? from + (to - from) * eased(t) : to;
      if (t >= 1) this.#glide = null;
    }
    const { graph, heldOut, theme } = this, moment = this.#moment(), { frame } = moment;
    const colours = colouring(this.look.colour, { ...graph, radius: this.scene.graph.radius }, this.scene, frame.errors);
    const { trueRadii } = this.look, marked = this.#hovered === null ? [] : [this.#hovered];
    this.panel.draw(frame, moment, { graph, heldOut, theme, trueRadii, marked, colouring: colours }, now);
    Object.assign(this.part("slider"), { value: this.position, ariaValueText: frame.label });
    setLegend(this.part("legend"), [...colours.legend, ...(isThinned(graph) ? [["edges thinned", theme.text]] : [])]);
    if (this.#fitShows !== frame.id && this.fit.width) this.#paintFit(frame);
    this.#stale = false;
  }

  #paintFit(stop) {
    const { name, title, note, draw } = this.chart;
    const twins = name === "confusion" || !stop.c ? [] : this.stops.filter(({ c, diverged }) => !c && !diverged);
    draw(this.fit, this.theme, [stop, ...twins]);
    setText(this.part("fit-title"), title);
    setText(this.part("fit-note"), twins.length ? `${note}; orange is flat` : note);
    this.part("fit").ariaLabel = title;
    this.#fitShows = stop.id;
  }
}
