// Draws points, geodesics and circles of the disk on a sheet.

import { circle, stroke, traceArrowHead, write } from "../viewer/canvas.js";
import { bearing, circleAbout, geodesicArc, length, negated, polar, scaled, translate } from "../viewer/geometry.js";

const MARGIN = 12, STRAIGHT_FROM = 2e4, FAR = 20;

export const within = (p, radius) => scaled(p, Math.min(radius / length(p), 1));

/** Where a node goes when each level of a tree is spread evenly round a circle. */
export const onRing = (radius, place, count) => polar(radius, (2 * Math.PI * (place + 0.5)) / count + Math.PI / 2);

export class Plane {
  /** Clears the sheet, and frames disk coordinates as far as `reach`: in all of it, or in a box. */
  constructor(sheet, theme, c, reach, box = null) {
    const { left = 0, top = 0, width, height } = box ?? sheet;
    Object.assign(this, { theme, c, context: box ? sheet.context : sheet.begin(theme) });
    this.context.lineJoin = this.context.lineCap = "round";
    this.middle = { x: left + width / 2, y: top + height / 2 };
    this.unit = Math.max(Math.min(width, height) / 2 - (box ? 0 : MARGIN), 1) / reach;
    this.rim = 1 / Math.sqrt(c);
    /** Far quicker to draw than any wider line. */
    this.hairline = 1 / (sheet.scale * devicePixelRatio);
  }

  pixel({ x, y }) {
    return { x: this.middle.x + x * this.unit, y: this.middle.y - y * this.unit };
  }

  point({ x, y }) {
    return { x: (x - this.middle.x) / this.unit, y: (this.middle.y - y) / this.unit };
  }

  /** The disk itself, tinted so that it can be told from what lies beyond its rim. */
  ground() {
    circle(this.context, this.middle.x, this.middle.y, Math.min(this.rim, FAR) * this.unit);
    this.fill(this.c ? this.theme.curved : this.theme.flat, 0.06);
    stroke(this.context, this.theme.text, { alpha: 0.6, width: 1.2 });
  }

  fill(colour, alpha = 1) {
    Object.assign(this.context, { fillStyle: colour, globalAlpha: alpha }).fill();
    this.context.globalAlpha = 1;
  }

  /** Begins a path of geodesics. Each list of points is joined up. */
  trace(chains, c = this.c) {
    const { context, unit } = this;
    context.beginPath();
    for (const chain of chains) {
      chain.forEach((q, at) => {
        const { x, y } = this.pixel(q);
        if (!at) return context.moveTo(x, y);
        const { corner, radius } = geodesicArc(c, chain[at - 1], q), turn = this.pixel(corner);
        if (radius * unit < STRAIGHT_FROM) context.arcTo(turn.x, turn.y, x, y, radius * unit);
        context.lineTo(x, y);
      });
    }
  }

  lines(chains, colour, pen, c = this.c) {
    this.trace(chains, c);
    stroke(this.context, colour, pen);
  }

  /** The geodesic through p and q, out to the rim or out of sight, as a chain for `trace`. */
  wholeLine(p, q) {
    const far = polar(Math.min(this.rim, FAR), bearing(translate(this.c, negated(p), q)));
    return [translate(this.c, p, negated(far)), p, translate(this.c, p, far)];
  }

  /** Begins a path: the circle of true radius r about p. */
  ring(p, r) {
    const { centre, radius } = circleAbout(this.c, p, r), { x, y } = this.pixel(centre);
    circle(this.context, x, y, radius * this.unit);
  }

  dot(p, colour, radius = 4) {
    const { x, y } = this.pixel(p);
    circle(this.context, x, y, radius);
    this.fill(colour);
  }

  /** Something to take hold of. */
  knob(p, colour, letter = "") {
    const { x, y } = this.pixel(p);
    this.dot(p, colour, 12);
    stroke(this.context, this.theme.background, { width: 1.5 });
    this.context.font = `bold 15px ${this.theme.font}`;
    write(this.context, letter, x, y + 0.5, colour === this.theme.text ? this.theme.background : "white");
  }

  /** Text with a halo, `away` pixels from p on the given bearing. */
  label(p, text, colour, heading = Math.PI / 2, away = 16) {
    const { context } = this, at = this.pixel(p), { x, y } = polar(away, heading);
    Object.assign(context, { font: `600 15px ${this.theme.font}`, textAlign: "center", strokeStyle: this.theme.background, lineWidth: 3 });
    context.setLineDash([]);
    context.strokeText(text, at.x + x, at.y - y);
    write(context, text, at.x + x, at.y - y, colour);
  }

  arrowhead(p, heading, colour) {
    this.context.beginPath();
    traceArrowHead(this.context, this.pixel(p), -heading, 12);
    this.fill(colour);
  }
}
