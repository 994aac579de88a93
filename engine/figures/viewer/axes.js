// The frame of a live chart. An axis is {from, to, title}, and may have `log` or a `least` step.

import { figure, roundStep, stroke, write } from "./canvas.js";

export const PAD = { left: 54, right: 12, top: 8, bottom: 38 };

/** Draws the axes, and gives a function that traces points in their units. */
export function drawAxes(surface, theme, across, up) {
  const context = surface.begin(theme), { width, height } = surface;
  const share = ({ from, to, log }, value) => (log ? Math.log(value / from) / Math.log(to / from) : (value - from) / (to - from));
  const x = (value) => PAD.left + share(across, value) * (width - PAD.left - PAD.right);
  const y = (value) => height - PAD.bottom - Math.min(Math.max(share(up, value), 0), 1) * (height - PAD.top - PAD.bottom);
  const trace = (points) => {
    context.beginPath();
    for (const [a, b] of points) if (b !== null) context.lineTo(x(a), y(b));
  };
  const faint = { alpha: 0.7 };
  for (const tick of ticks(across)) write(context, String(Number(tick.toPrecision(6))), x(tick), height - PAD.bottom + 11, theme.text, faint);
  for (const tick of ticks(up)) {
    trace([[across.from, tick], [across.to, tick]]);
    stroke(context, theme.text, { alpha: 0.1 });
    write(context, figure(tick), PAD.left - 6, y(tick), theme.text, { align: "right", ...faint });
  }
  write(context, across.title, (PAD.left + width - PAD.right) / 2, height - 8, theme.text, faint);
  context.save();
  context.rotate(-Math.PI / 2);
  write(context, up.title, -(PAD.top + height - PAD.bottom) / 2, 7, theme.text, faint);
  context.restore();
  return { context, x, y, trace };
}

function ticks({ from, to, log, least = 1 }) {
  const decades = log && Math.log10(to / from);
  const step = log ? Math.ceil(decades / 6) : Math.max(roundStep((to - from) / 8), least);
  const first = Math.ceil((log ? Math.log10(from) : from) / step) * step, marks = [];
  for (let at = first; (log ? 10 ** at : at) <= to * 1.001; at += step) marks.push(log ? 10 ** at : at);
  return marks;
}
