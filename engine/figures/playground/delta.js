// Four nodes of a tree with shortcuts. The engine has found the paths, sums and δ for wherever one
// drag can lead.

import { write } from "../viewer/canvas.js";
import { bearing, length, polar } from "../viewer/geometry.js";
import { onRing, Plane } from "./plane.js";
import { Playground } from "./playground.js";

const LETTERS = ["A", "B", "C", "D"], LEAF_RADIUS = 0.87, PIN_PIXELS = 27, SNAP_PIXELS = 22, FEW_EDGES = 30;
/** Shortcuts bow inwards as if at this curvature, so as not to run through other nodes. */
const BOW = 0.7;

export class View extends Playground {
  /** The last that the engine gave, which stay until it has answered a jump. */
  #measures = { pairings: [], own: "…" };
  /** The letter being carried, {place, at}, and the edge being drawn, {node, at}. */
  #carried = null;
  #drawn = null;

  constructor(root) {
    super(root);
    root.querySelector(".worst").addEventListener("click", () => {
      if (this.#graph.worst) this.change({ four: this.#graph.worst });
      this.settle();
    });
  }

  get #graph() {
    return this.facts.graphs[this.state.fill];
  }

  paint() {
    const { theme, state: { fill, four }, sheets: { main }, facts: { depths, measures } } = this;
    this.#measures = measures[[fill, ...four]] ?? this.#measures;
    const { pairings, own } = this.#measures, { added, delta = "…" } = this.#graph;
    const deepest = Math.max(...depths), count = (depth) => depths.lastIndexOf(depth) - depths.indexOf(depth) + 1;
    this.points = depths.map((depth, node) => onRing((LEAF_RADIUS * depth) / deepest, node - depths.indexOf(depth), count(depth)));
    const inset = PIN_PIXELS + 14, box = { left: inset, top: inset, width: main.width - 2 * inset, height: main.height - 2 * inset };
    main.begin(theme);
    const plane = new Plane(main, theme, 0, LEAF_RADIUS, box);
    this.#paintEdges(plane, 1.5);
    for (const path of pairings[0]?.paths ?? []) this.#paintPath(plane, path, theme.accent, { width: 6, alpha: 0.4 });
    this.points.forEach((_, node) => this.#paintNode(plane, node));
    this.state.four.forEach((node, place) => this.#paintLetter(plane, node, place));
    this.#paintSums(pairings);
    this.say({ added: added.length, largest: pairings[0]?.sum ?? "…", second: pairings[1]?.sum ?? "…", own, delta });
  }

  #paintEdges(plane, width) {
    const { theme, facts: { edges } } = this, { added } = this.#graph, ends = (edge) => edge.map((node) => this.points[node]);
    // Many edges are faint hairlines, which hide less.
    const many = added.length > FEW_EDGES;
    plane.lines(added.map(ends), theme.curved, many ? { width: plane.hairline, alpha: 0.35 * width } : { width }, BOW);
    plane.lines(edges.map(ends), theme.neutral, { width });
  }

  #paintPath(plane, path, colour, pen) {
    path.slice(1).forEach((node, at) => {
      plane.lines([[this.points[path[at]], this.points[node]]], colour, pen, holds(this.facts.edges, node, path[at]) ? 0 : BOW);
    });
  }

  #nearest(at, nodes) {
    const apart = (node) => length({ x: this.points[node].x - at.x, y: this.points[node].y - at.y });
    const node = nodes.reduce((best, other) => (apart(other) < apart(best) ? other : best));
    return { node, apart: apart(node) };
  }

  /** An edge is made by a drag between two nodes, or by a tap or Enter on each. */
  #paintNode(plane, node) {
    const { theme } = this, p = this.points[node], drawn = this.#drawn?.node === node ? this.#drawn : null;
    if (drawn?.at) plane.lines([[p, drawn.at]], theme.curved, { width: 2, dash: [5, 4] }, 0);
    const isEnd = this.#graph.added.some((edge) => edge.includes(node)); // A shortcut may only pass over it.
    plane.dot(p, drawn || isEnd ? theme.curved : theme.neutral, drawn ? 9 : 6);
    let at = p;
    const move = (to) => {
      at = plane.point(to);
      if (this.#nearest(at, [node]).apart * plane.unit > SNAP_PIXELS) this.#drawn = { node, at };
    };
    const drop = () => {
      const first = this.#drawn?.node, end = this.#nearest(at, [...this.points.keys()]);
      this.#drawn = first === undefined ? { node } : null;
      if (first !== undefined && first !== end.node && end.apart * plane.unit < SNAP_PIXELS) this.#toggle(first, end.node);
    };
    this.handle(this.sheets.main, `Node ${node}`, { from: plane.pixel(p), move, drop, step: () => {} });
  }

  #toggle(u, v) {
    if (holds(this.facts.edges, u, v)) return;
    const { edges } = this.state, pairs = edges.flatMap((node, at) => (at % 2 ? [] : [[node, edges[at + 1]]]));
    this.change({ edges: (holds(pairs, u, v) ? pairs.filter((pair) => !holds([pair], u, v)) : [...pairs, [u, v]]).flat() });
  }

  #paintLetter(plane, node, place) {
    const { theme } = this, p = this.points[node], out = polar(PIN_PIXELS / plane.unit, node ? bearing(p) : Math.PI / 2);
    const pin = this.#carried?.place === place ? this.#carried.at : { x: p.x + out.x, y: p.y + out.y };
    plane.lines([[p, pin]], theme.text, { width: 2 });
    plane.dot(p, theme.text, 6);
    plane.knob(pin, theme.text, LETTERS[place]);
    const free = [...this.points.keys()].filter((other) => other === node || !this.state.four.includes(other));
    const put = (other) => this.change({ four: this.state.four.with(place, other) });
    this.handle(this.sheets.main, `Letter ${LETTERS[place]}`, {
      from: plane.pixel(pin),
      move: (to) => {
        this.#carried = { place, at: plane.point(to) };
        put(this.#nearest(this.#carried.at, free).node);
      },
      drop: () => (this.#carried = null),
      step: (by) => put(free.at((free.indexOf(node) + by) % free.length)),
    });
  }

  /** A row for each pairing, largest first: its two paths, and their lengths end to end. */
  #paintSums(pairings) {
    const { theme, sheets: { sums } } = this, context = sums.begin(theme), colours = [theme.accent, theme.green, theme.violet];
    const height = sums.height / 3, size = Math.min(height - 6, 0.46 * sums.width), left = size + 10;
    const hop = (sums.width - left - 2) / (4 * Math.max(...this.facts.depths));
    pairings.forEach(({ names, paths, sum }, row) => {
      const plane = new Plane(sums, theme, 0, 0.95, { top: row * height, width: size, height }), { y } = plane.middle;
      this.#paintEdges(plane, 0.6);
      for (const path of paths) {
        this.#paintPath(plane, path, colours[row], { width: 2.5 });
        for (const end of [path[0], path.at(-1)]) plane.dot(this.points[end], theme.text, 2.5);
      }
      const hops = paths.map((path) => path.length - 1);
      context.font = `600 14px ${theme.font}`;
      write(context, names.join(" + "), left, y - 19, theme.text, { align: "left" });
      write(context, `${hops.join(" + ")} = ${sum}`, left, y - 3, colours[row], { align: "left" });
      for (let at = 0; at < sum; at++) context.fillRect(left + at * hop, y + 9, hop - 1.5, 11);
    });
  }
}

const holds = (edges, u, v) => edges.some((edge) => edge.includes(u) && edge.includes(v));
