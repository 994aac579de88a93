// Sarkar's construction. The engine has drawn and measured it at every stop of the slider.

import { drawAxes } from "../viewer/axes.js";
import { circle, stroke, write } from "../viewer/canvas.js";
import { diskRadius, polar } from "../viewer/geometry.js";
import { Plane } from "./plane.js";
import { fixed, Playground } from "./playground.js";

const percent = (distortion) => distortion && 100 * (distortion - 1);

export class View extends Playground {
  paint() {
    const { state: { edge }, facts: { lengths, distortions, radii } } = this;
    const stop = lengths.findIndex((length) => length > edge - 1e-6), radius = Math.max(...radii[stop]);
    const exact = distortions.exact[stop], rounded = (name) => (distortions[name][stop] ? fixed(distortions[name][stop], 3) : "given out");
    this.#paintTree(stop, radius);
    this.#paintChart(stop);
    this.say({
      edge: fixed(edge), exact: fixed(exact, 3), least: fixed(edge / exact, 3), radius: fixed(radius, 1),
      float32: rounded("float32"), float64: rounded("float64"), digits: digitsOfDiskRadius(radius),
    });
  }

  get #precisions() {
    return [["float64", this.theme.violet], ["float32", this.theme.flat]];
  }

  #paintTree(stop, outermost) {
    const { theme, facts: { edges, radii, angles, limits } } = this, inDisk = this.state.view === "disk";
    const plane = new Plane(this.sheets.main, theme, inDisk ? 1 : 0, inDisk ? 1 : outermost);
    const points = radii[stop].map((r, node) => polar(inDisk ? diskRadius(1, r) : r, angles[stop][node]));
    const passed = this.#precisions.filter(([name]) => limits[name] <= outermost);
    if (inDisk) plane.ground();
    for (const [name, colour] of inDisk ? [] : passed) {
      circle(plane.context, plane.middle.x, plane.middle.y, limits[name] * plane.unit);
      stroke(plane.context, colour, { width: 1.5, dash: [5, 4] });
      plane.label(polar(limits[name], -Math.PI / 2), `${name} ends`, colour, Math.PI / 2, 12);
    }
    plane.lines(edges.map((ends) => ends.map((node) => points[node])), theme.curved, { width: 1.5 });
    const spots = new Set(points.map((p) => Object.values(plane.pixel(p)).map(Math.round).join()));
    const unseen = points.length - spots.size;
    this.say({ unseen: unseen ? `${unseen} of ${points.length} nodes hide behind others.` : "" });
    points.forEach((p, node) => {
      const [, lost] = passed.find(([name]) => radii[stop][node] >= limits[name]) ?? [];
      plane.dot(p, lost ?? theme.curved, inDisk ? 2.5 + 3 / Math.cosh(radii[stop][node] / 2) : 3.5);
    });
  }

  /** Only as far as the slider, so that it gives nothing away. */
  #paintChart(stop) {
    const { theme, facts: { lengths, distortions } } = this;
    const across = { from: 0, to: lengths.at(-1), title: "Edge length τ" }, up = { from: 1, to: 1000, log: true, title: "Distortion − 1, in % ↓" };
    const { context, x, y, trace } = drawAxes(this.sheets.chart, theme, across, up);
    for (const [name, colour, width] of [["exact", theme.curved, 6], ["float64", theme.violet, 3], ["float32", theme.flat, 1.5]]) {
      const points = distortions[name].slice(0, stop + 1).map((value, at) => [lengths[at], percent(value)]);
      const end = points.findIndex(([, value]) => value === null), [length, value] = points.at(end < 0 ? -1 : end - 1);
      trace((end < 0 ? points : points.slice(0, end)).filter(([, value]) => value <= up.to));
      stroke(context, colour, { width, alpha: name === "exact" ? 0.45 : 1 });
      if (end >= 0) write(context, "✕", x(length), y(value), colour);
    }
    circle(context, x(lengths[stop]), y(percent(distortions.exact[stop])), 5);
    Object.assign(context, { fillStyle: theme.curved }).fill();
    [["exact", theme.curved], ...this.#precisions].forEach(([name, colour], row) => {
      write(context, `— ${name}`, x(across.to) - 56, y(up.to) + 9 + 14 * row, colour, { align: "left" });
    });
  }
}

/** tanh(r / 2) to two digits past its nines, however many more those are than a number holds. */
function digitsOfDiskRadius(r) {
  const gap = 2 / (Math.exp(r) + 1), nines = Math.floor(-Math.log10(gap));
  const rest = Math.floor(100 * (1 - gap * 10 ** nines));
  return `0.${"9".repeat(nines)}${String(rest).padStart(2, "0")}…${nines > 3 ? ` (${nines} nines)` : ""}`;
}
