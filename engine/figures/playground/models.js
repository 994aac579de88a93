// Two points in the disk and on the hyperboloid at once, at c = 1.

import { angleAt, bearing, between, distance, expMap, logMap, ORIGIN, scaled, toHyperboloid, translate } from "../viewer/geometry.js";
import { Hyperboloid, MESH } from "./hyperboloid.js";
import { Plane, within } from "./plane.js";
import { asPair, degrees, fixed, fromPair, Playground } from "./playground.js";

const FURTHEST = 0.95, PIXELS_A_DEGREE = 2;
const tuple = (point) => `(${Object.values(point).map((value) => fixed(value)).join(", ")})`;

export class View extends Playground {
  constructor(root) {
    super(root);
    const { solid } = this.sheets;
    this.follow(solid.canvas, solid, () => ({
      from: scaled(fromPair(this.state.angles), PIXELS_A_DEGREE),
      move: (to) => {
        const { x, y } = scaled(to, 1 / PIXELS_A_DEGREE);
        this.change({ angles: [x % 360, Math.min(Math.max(y, -10), 90)].map(Math.round) });
      },
    }));
  }

  paint() {
    const { state, theme, sheets: { main, solid } } = this;
    const [a, b] = [state.a, state.b].map((pair) => within(fromPair(pair), FURTHEST));
    this.disk = new Plane(main, theme, 1, 1);
    this.solid = new Hyperboloid(solid, theme, state.angles, state.flatten);
    this.disk.ground();
    this.disk.lines([...MESH.rings, ...MESH.spokes.map((line) => [line[0], line.at(-1)])], theme.curved, { alpha: 0.22, width: 0.8 }, 0);

    if (state.step === "add") this.#paintSums(a, b);
    else this.#geodesic(a, b, theme.text, { width: 2 });
    if (state.step === "maps") this.#paintVelocity(a, b);
    for (const [name, p, colour] of [["a", a, theme.accent], ["b", b, theme.green]]) {
      this.solid.point(p, colour, name);
      this.#knob(p, colour, name, (to) => this.#place(name, to));
    }

    const [u, w] = [a, b].map((p) => toHyperboloid(1, p));
    for (const part of this.all("[data-step]")) part.hidden = part.dataset.step !== state.step;
    this.say({
      a: tuple(a), lifted: tuple(u), apart: fixed(distance(1, a, b), 3),
      onSheet: fixed(Math.acosh(Math.max(u.t * w.t - u.x * w.x - u.y * w.y, 1)), 3),
    });
  }

  #place(name, p) {
    this.change({ [name]: asPair(within(p, FURTHEST)) });
  }

  #knob(p, colour, name, moveTo) {
    const { disk } = this;
    disk.knob(p, colour, name);
    this.handle(this.sheets.main, `Point ${name}`, { from: disk.pixel(p), move: (to) => moveTo(disk.point(to)) });
  }

  #geodesic(p, q, colour, pen) {
    this.disk.lines([[p, q]], colour, pen);
    this.solid.geodesic(p, q, colour, pen);
  }

  #paintVelocity(a, b) {
    const { disk, theme: { violet } } = this, v = logMap(1, a, b);
    const shrink = (1 - a.x * a.x - a.y * a.y) / 2; // How long one unit at a looks in the disk.
    const tip = { x: a.x + shrink * v.x, y: a.y + shrink * v.y };
    disk.lines([[a, tip]], violet, { width: 2.5 }, 0);
    this.solid.tangent(a, v, violet);
    this.#knob(tip, violet, "v", (to) => this.#place("b", expMap(1, a, scaled({ x: to.x - a.x, y: to.y - a.y }, 1 / shrink))));
    this.say({ v: tuple(v), reached: tuple(expMap(1, a, v)) });
  }

  /** A step has its point's colour, wherever it is taken from. */
  #paintSums(a, b) {
    const { disk, theme } = this, ab = translate(1, a, b), ba = translate(1, b, a), turn = angleAt(1, ORIGIN, ab, ba);
    disk.ring(ORIGIN, distance(1, ORIGIN, ab));
    disk.fill(theme.text, 0.04);
    for (const [from, to, colour] of [[ORIGIN, a, theme.accent], [a, ab, theme.green], [ORIGIN, b, theme.green], [b, ba, theme.accent]]) {
      this.#geodesic(from, to, colour, { width: 2.5, dash: from === ORIGIN ? [] : [5, 5] });
      const head = between(1, from, to, 0.6);
      disk.arrowhead(head, bearing(logMap(1, head, to)), colour);
    }
    for (const [sum, name, colour, side] of [[ab, "a ⊕ b", theme.curved, -1], [ba, "b ⊕ a", theme.flat, 1]]) {
      disk.dot(sum, colour, 5);
      disk.label(sum, name, colour, bearing(sum) + 1.1 * side * (Math.sign(turn) || 1), 30);
      this.solid.point(sum, colour, "");
    }
    this.say({
      ab: tuple(ab), ba: tuple(ba), gap: fixed(distance(1, ab, ba)), turn: degrees(Math.abs(turn)),
      abOut: fixed(distance(1, ORIGIN, ab), 3), baOut: fixed(distance(1, ORIGIN, ba), 3),
    });
  }
}
