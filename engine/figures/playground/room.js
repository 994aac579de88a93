// A tree whose level n lies on the circle of radius n, and whose nodes are each one unit wide.

import { drawAxes } from "../viewer/axes.js";
import { circle, stroke, write } from "../viewer/canvas.js";
import { circumference, diskRadius, length, ORIGIN, polar, trueRadius } from "../viewer/geometry.js";
import { onRing, Plane } from "./plane.js";
import { fixed, Playground } from "./playground.js";

const MOST_DRAWN = 300, CHART_TOP = 80, CHART_STEPS = 60;

export class View extends Playground {
  paint() {
    const { r, c, b } = this.state, level = Math.floor(r), room = this.#room(level);
    this.#paintTree();
    this.#paintChart();
    this.#paintStrip(level);
    for (const line of this.all("[data-flat], [data-curved]")) line.hidden = "flat" in line.dataset === c > 0;
    this.say({
      b, level, r: fixed(r), room: fixed(room), root: fixed(Math.sqrt(c)), bend: fixed(r * Math.sqrt(c)),
      curvature: c ? fixed(c) : "0 (flat)",
      circumference: fixed(circumference(c, r), 1),
      ring: fixed(circumference(c, level), 1),
      fits: room < 1 ? "" : "✓ fits",
      crowded: room < 1 ? "✗ crowded" : "",
    });
  }

  #room(level) {
    return circumference(this.state.c, level) / this.state.b ** level;
  }

  #colour(level) {
    return level && this.#room(level) < 1 ? this.theme.accent : this.theme.green;
  }

  #paintTree() {
    const { r, c, b } = this.state, { theme, sheets: { main }, facts: { levels } } = this;
    const plane = new Plane(main, theme, c, diskRadius(c, levels + 0.5)), { context } = plane;
    const node = (level, place) => onRing(diskRadius(c, level), place, b ** level);
    plane.ground();
    for (let level = 1; level <= levels; level++) {
      plane.ring(ORIGIN, level);
      stroke(context, theme.text, { alpha: 0.15 });
    }
    for (let level = 0; level <= r; level++) {
      const colour = this.#colour(level);
      if (b ** level > MOST_DRAWN) { // So many merge into a band.
        const [inner, outer] = [-0.5, 0.5].map((side) => diskRadius(c, level + side) * plane.unit);
        circle(context, plane.middle.x, plane.middle.y, (inner + outer) / 2);
        stroke(context, colour, { width: Math.max(outer - inner, 1), alpha: 0.8 });
        continue;
      }
      const nodes = Array.from({ length: b ** level }, (_, place) => node(level, place));
      if (level) plane.lines(nodes.map((p, place) => [node(level - 1, Math.floor(place / b)), p]), theme.text, { alpha: 0.5 });
      for (const p of nodes) {
        plane.ring(p, 0.5);
        plane.fill(colour, 0.4);
      }
    }
    const colour = c ? theme.curved : theme.flat, knob = polar(diskRadius(c, r), 0);
    plane.ring(ORIGIN, r);
    stroke(context, colour, { width: 2 });
    plane.knob(knob, colour, "r");
    const move = (to) => this.change({ r: Number(Math.min(Math.max(trueRadius(c, length(plane.point(to))), 1), levels).toFixed(2)) });
    this.handle(main, "The circle", { from: plane.pixel(knob), move });
  }

  /** Only as far as the circle has been drawn out, so that it gives nothing away. */
  #paintChart() {
    const { r, c, b } = this.state, { theme } = this;
    const across = { from: 0, to: this.facts.levels, title: "Radius" }, up = { from: 0, to: CHART_TOP, least: 20, title: "Circumference" };
    const { context, x, y, trace } = drawAxes(this.sheets.chart, theme, across, up);
    const series = [["flat", 0, theme.flat], ...(c ? [["curved", c, theme.curved]] : [])];
    for (const [, curvature, colour] of series) {
      const radii = Array.from({ length: CHART_STEPS + 1 }, (_, step) => (r * step) / CHART_STEPS);
      const points = radii.map((radius) => [radius, circumference(curvature, radius)]);
      trace(points.filter((_, at) => !at || points[at - 1][1] < CHART_TOP));
      stroke(context, colour, { width: 2.5 });
    }
    for (let level = 1; level <= r && b ** level <= CHART_TOP; level++) {
      circle(context, x(level), y(b ** level), 4);
      Object.assign(context, { fillStyle: this.#colour(level) }).fill();
    }
    [["● nodes", 0, theme.green], ...series].forEach(([name, , colour], row) => {
      write(context, row ? `— ${name}` : name, x(0) + 4, y(CHART_TOP) + 9 + 14 * row, colour, { align: "left" });
    });
  }

  #paintStrip(level) {
    const { strip } = this.sheets, context = strip.begin(this.theme), width = strip.height - 4;
    const apart = Math.max(this.#room(level) * width, 1), colour = this.#colour(level);
    for (let place = 0, x = width / 2 + 1; place < this.state.b ** level && x < strip.width + width; place++, x += apart) {
      circle(context, x, strip.height / 2, width / 2);
      Object.assign(context, { fillStyle: colour, globalAlpha: 0.4 }).fill();
      stroke(context, colour);
    }
  }
}
