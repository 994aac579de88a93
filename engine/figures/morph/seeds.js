// A chart of medians and their seeds at a few named places, one of which is in the disks.

import { drawAxes } from "../viewer/axes.js";
import { circle, roundStep, stroke, write } from "../viewer/canvas.js";

/** See `Chart` in disks.py. */
export function drawSeeds(surface, theme, { names, across, up, top, series, current, joined, level }) {
  const ends = [-0.45, names.length - 0.55];
  const { context, x, y, trace } = drawAxes(
    surface, theme,
    { from: ends[0], to: ends[1], names, title: across },
    { from: 0, to: top, least: roundStep(top / 6), title: up },
  );
  Object.assign(context, { fillStyle: theme.text, globalAlpha: 0.08 });
  context.fillRect(x(current - 0.35), y(top), x(0.7) - x(0), y(0) - y(top));
  if (level) {
    trace(ends.map((end) => [end, level.value]));
    stroke(context, theme.text, { alpha: 0.5, dash: [4, 4] });
    write(context, level.name, x(ends[0]) + 4, y(level.value) - 8, theme.text, { align: "left", alpha: 0.7 });
  }
  series.forEach(({ colour, medians, seeds }, index) => {
    const aside = joined ? 0 : 0.3 * (index - (series.length - 1) / 2);
    const dot = (place, value, radius, globalAlpha) => {
      if (value === null) return;
      Object.assign(context, { fillStyle: colour, globalAlpha });
      circle(context, x(place + aside), y(value), radius);
      context.fill();
    };
    if (joined) {
      trace(medians.map((value, place) => [place, value]));
      stroke(context, colour, { width: 2.5 });
    }
    seeds.forEach((values, place) => values.forEach((value) => dot(place + (joined ? 0.1 : 0.07), value, 2.5, 0.45)));
    medians.forEach((value, place) => dot(place, value, place === current ? 6 : 4, 1));
  });
  context.globalAlpha = 1;
}
