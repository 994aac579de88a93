// The frame of a live chart. An axis is {from, to, title}, and may have `log` or a `least` step.
// One that runs across may have `names` for its whole numbers.

import { rounded, roundStep, stroke, write } from "./canvas.js";

export const PAD = { left: 54, right: 12, top: 8, bottom: 38 };

/** Draws the axes, and gives a function that traces points in their units. */
export function drawAxes(surface, theme, across, up) {
  const context = surface.begin(theme), { width, height } = surface;
  const share = ({ from, to, log }, value) => (log ? Math.log(value / from) / Math.log(to / from) : (value - from) / (to - from));
  const widest = (marks) => Math.max(...marks.map((tick) => context.measureText(label(tick)).width));
  const left = Math.max(PAD.left, widest(ticks(up)) + 24), room = width - left - PAD.right;
  const x = (value) => left + share(across, value) * room;
  const y = (value) => height - PAD.bottom - Math.min(Math.max(share(up, value), 0), 1) * (height - PAD.top - PAD.bottom);
  const trace = (points) => {
    context.beginPath();
    for (const [a, b] of points) if (b !== null) context.lineTo(x(a), y(b));
  };
  const faint = { alpha: 0.7 };
  for (const tick of ticks(across, Math.min(room / (widest(ticks(across)) + 8), 8))) {
    write(context, across.names?.[tick] ?? label(tick), x(tick), height - PAD.bottom + 11, theme.text, faint);
  }
  for (const tick of ticks(up)) {
    trace([[across.from, tick], [across.to, tick]]);
    stroke(context, theme.text, { alpha: 0.1 });
    write(context, label(tick), left - 6, y(tick), theme.text, { align: "right", ...faint });
  }
  write(context, across.title, (left + width - PAD.right) / 2, height - 8, theme.text, faint);
  context.save();
  context.rotate(-Math.PI / 2);
  write(context, up.title, -(PAD.top + height - PAD.bottom) / 2, 7, theme.text, faint);
  context.restore();
  return { context, x, y, trace };
}

const label = (tick) => rounded(tick, 12);

function ticks({ from, to, log, least = 1 }, most = 8) {
  const [low, high] = log ? [Math.log10(from), Math.log10(to)] : [from, to];
  const step = log ? Math.ceil((high - low) / 6) : Math.max(roundStep((high - low) / most), least);
  const first = Math.ceil(low / step - 1e-6), count = Math.floor(high / step + 1e-6) - first + 1;
  return Array.from({ length: count }, (_, at) => (log ? 10 ** ((first + at) * step) : (first + at) * step));
}
