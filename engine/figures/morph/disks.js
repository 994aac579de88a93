// Disks side by side, over charts. Each disk eases to the next picture that it is shown.

import { eased, everyFrame, setLegend, setText, Surface, themeOf } from "../viewer/canvas.js";
import { colouring } from "../viewer/colours.js";
import { Graph, unpack } from "../viewer/graph.js";
import { Panel } from "../viewer/panel.js";
import { easeStops, unpackStop } from "./easing.js";
import { drawMarks } from "./marks.js";
import { drawSeeds } from "./seeds.js";

export class Disks {
  static #EASE_MS = 600;

  /** Set by the host, if it has a use for the node that is clicked. */
  tell = null;
  /** What each panel shows, or is easing to. */
  disks = [];
  panels = [];
  #before = [];
  #began = 0;
  #surfaces = [];
  #hovered = null;
  #stale = false;

  constructor(root) {
    this.root = root;
    this.part = (name) => root.querySelector(`.${name}`);
    everyFrame(root, (now) => {
      const laidOut = this.panels.every(({ surface }) => Math.min(surface.width, surface.height) > 40);
      if (this.#stale && laidOut) this.#paint(now);
    });
  }

  /** See `Exhibit` in disks.py, and the viewer's scene.py. */
  show({ scene, disks, charts, colour }) {
    const now = performance.now(), same = scene.graph.digest === this.scene?.graph.digest;
    const next = disks.map(unpackStop);
    this.#before = same ? this.disks.map((_, at) => this.#frozen(at, now)) : next;
    this.#began = same ? now : -Infinity;
    if (!same) {
      // Only the links that the model sees, and not their signs.
      const hidden = new Set(unpack(scene.task.heldOut)), edges = unpack(scene.graph.edges).filter((_, end) => !hidden.has(end >> 1));
      this.graph = new Graph({ ...scene.graph, edges, negative: [] });
      this.#hovered = null;
      this.panels = this.#fill("panels", disks).map((element) => new Panel(element, this));
      this.#surfaces = this.#fill("charts", charts).map((element) => new Surface(element.querySelector("canvas"), () => this.redraw()));
    }
    this.theme = themeOf(this.root, scene.palette);
    Object.assign(this, { scene, disks: next, charts, colouring: colouring(colour, this.graph, scene) });
    charts.forEach(({ title, series }, at) => {
      const element = this.part("charts").children[at];
      setText(element.querySelector("b"), title);
      setLegend(element.querySelector(".legend"), series.map(({ name, colour }) => [name, colour]));
      element.querySelector("canvas").ariaLabel = title;
    });
    this.redraw();
  }

  /** Whether all that it was last shown has been painted. */
  get settled() {
    return this.disks.length > 0 && !this.#stale;
  }

  redraw() {
    this.#stale = true;
  }

  hover(node) {
    this.#hovered = node;
  }

  choose(node) {
    if (this.tell) this.tell(node);
    else this.panels.forEach(({ lens }) => lens.glideTo({ node }));
  }

  #fill(name, items) {
    const elements = items.map(() => this.part(`${name}-template`).content.firstElementChild.cloneNode(true));
    this.part(name).replaceChildren(...elements);
    return elements;
  }

  #share(now) {
    return eased((now - this.#began) / Disks.#EASE_MS);
  }

  /** The picture as it stands, so that a new one can interrupt the easing. */
  #frozen(at, now) {
    const { curvature, position } = easeStops(this.#before[at], this.disks[at], this.#share(now));
    const picture = this.graph.names.flatMap((_, node) => Object.values(position(node)));
    return unpackStop({ curvature, picture });
  }

  #paint(now) {
    const { graph, theme, colouring } = this, share = this.#share(now);
    this.panels.forEach((panel, at) => {
      const disk = this.disks[at], moment = { frame: disk, ...easeStops(this.#before[at], disk, share) };
      const marked = [...(disk.marked ?? []), this.#hovered].filter((node) => node !== null);
      // A lens makes room for half the graph's radius, and else frames a picture by its own size.
      graph.radius = disk.wholeRim ? 12 / Math.sqrt(moment.curvature) : 0.002;
      panel.draw(disk, moment, { graph, theme, colouring, marked, heldOut: new Set(), neighbourhoods: disk.groups, path: disk.faintLinks && [] }, now);
      drawMarks(panel.surface.context, panel.lens, theme, share < 1 ? { ...disk, lines: [] } : disk);
    });
    this.#surfaces.forEach((surface, at) => surface.width && drawSeeds(surface, theme, this.charts[at]));
    this.#stale = share < 1 || this.panels.some(({ lens }) => lens.gliding);
  }
}
