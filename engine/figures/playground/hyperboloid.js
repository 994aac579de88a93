// The unit hyperboloid seen from outside, above the disk that it projects to from t = −1.

import { between, diskRadius, ORIGIN, polar, toHyperboloid } from "../viewer/geometry.js";
import { Plane } from "./plane.js";

const EYE = { t: -1, x: 0, y: 0 }, SHEET_RADIUS = 1.75, RINGS = 7, SPOKES = 16, STEPS = 48;
const REACH = 2.85, MIDDLE_HEIGHT = 1.45;

/** The mesh that both models show, as lines of disk points. */
export const MESH = (() => {
  const line = (at) => Array.from({ length: STEPS + 1 }, (_, step) => at(step / STEPS));
  const point = (out, round) => polar(diskRadius(1, SHEET_RADIUS * out), 2 * Math.PI * round);
  return {
    rim: line((round) => polar(1, 2 * Math.PI * round)),
    rings: Array.from({ length: RINGS }, (_, ring) => line((round) => point((ring + 1) / RINGS, round))),
    spokes: Array.from({ length: SPOKES }, (_, spoke) => line((out) => point(out, spoke / SPOKES))),
    along: (p, q) => line((t) => between(1, p, q, t)),
  };
})();

export class Hyperboloid {
  /** `flatten`, from 0 to 1, slides the sheet down its rays onto the disk. Angles are in degrees. */
  constructor(sheet, theme, angles, flatten) {
    [this.turn, this.tilt] = angles.map((angle) => (angle * Math.PI) / 180);
    Object.assign(this, { theme, flatten, plane: new Plane(sheet, theme, 0, REACH) });
    const { plane } = this;
    plane.lines([MESH.rim.map((p) => this.#onDisk(p))], theme.text, { alpha: 0.6 });
    plane.fill(theme.curved, 0.1);
    for (const ring of MESH.rings) {
      plane.trace([ring.map((p) => this.#onSheet(p))]);
      plane.fill(theme.curved, 0.035);
    }
    const mesh = [...MESH.rings, ...MESH.spokes].map((line) => line.map((p) => this.#onSheet(p)));
    plane.lines(mesh, theme.curved, { alpha: 0.75, width: plane.hairline });
    plane.dot(this.#seen(EYE), theme.text, 3);
    plane.label(this.#seen(EYE), "t = −1", theme.text, 0, 30);
    plane.dot(this.#onSheet(ORIGIN), theme.text, 2);
  }

  /** A geodesic on the sheet, and its shadow on the disk. */
  geodesic(p, q, colour, pen) {
    const line = MESH.along(p, q);
    this.plane.lines([line.map((point) => this.#onDisk(point))], colour, { ...pen, width: 1.2 });
    this.plane.lines([line.map((point) => this.#onSheet(point))], colour, pen);
  }

  /** A point on the sheet, its shadow, and the ray through both. */
  point(p, colour, name) {
    const { plane } = this, above = this.#onSheet(p);
    plane.lines([[this.#seen(EYE), above]], colour, { alpha: 0.7, dash: [2, 3] });
    plane.dot(this.#onDisk(p), colour, 3);
    plane.dot(above, colour, 5);
    plane.label(above, name, colour);
  }

  /** A velocity at p: a straight arrow in the plane that touches the sheet there. */
  tangent(p, v, colour) {
    const { plane } = this, { t, x, y } = toHyperboloid(1, p), rise = x * v.x + y * v.y, sink = this.flatten;
    // Carried from the apex to p, v gains `rise` in t. Pressed flat, it is the disk's own arrow.
    const lift = (u, at) => (1 - sink) * (u + (at * rise) / (1 + t)) + (sink * u) / (1 + t);
    const from = this.#lowered(p), tail = this.#seen(from);
    const tip = this.#seen({ t: from.t + (1 - sink) * rise, x: from.x + lift(v.x, x), y: from.y + lift(v.y, y) });
    plane.lines([[tail, tip]], colour, { width: 2 });
    plane.arrowhead(tip, Math.atan2(tip.y - tail.y, tip.x - tail.x), colour);
    plane.label(tip, "v", colour);
  }

  #lowered(p) {
    const { t, x, y } = toHyperboloid(1, p), kept = 1 - this.flatten;
    return { t: kept * t, x: p.x + kept * (x - p.x), y: p.y + kept * (y - p.y) };
  }

  #onSheet(p) {
    return this.#seen(this.#lowered(p));
  }

  #onDisk(p) {
    return this.#seen({ t: 0, ...p });
  }

  #seen({ t, x, y }) {
    const cos = Math.cos(this.turn), sin = Math.sin(this.turn);
    return { x: x * cos - y * sin, y: (t - MIDDLE_HEIGHT) * Math.cos(this.tilt) + (x * sin + y * cos) * Math.sin(this.tilt) };
  }
}
