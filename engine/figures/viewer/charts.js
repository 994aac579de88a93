// The two live charts. Every number in them comes from the engine.

import { circle, figure, roundStep, stroke, write } from "./canvas.js";

const PAD = { left: 54, right: 12, top: 8, bottom: 38 };

/** Draws the axes, and gives a function that traces points in their units. */
function drawAxes(surface, theme, across, up) {
  const context = surface.begin(theme), { width, height } = surface;
  const share = ({ from, to, log }, value) => (log ? Math.log(value / from) / Math.log(to / from) : (value - from) / (to - from));
  const x = (value) => PAD.left + share(across, value) * (width - PAD.left - PAD.right);
  const y = (value) => height - PAD.bottom - Math.min(Math.max(share(up, value), 0), 1) * (height - PAD.top - PAD.bottom);
  const trace = (points) => {
    context.beginPath();
    for (const [a, b] of points) if (b !== null) context.lineTo(x(a), y(b));
  };
  const faint = { alpha: 0.7 };
  for (const tick of ticks(across)) write(context, String(tick), x(tick), height - PAD.bottom + 11, theme.text, faint);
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

function ticks({ from, to, log }) {
  const decades = log && Math.log10(to / from);
  const step = log ? Math.ceil(decades / 6) : Math.max(roundStep((to - from) / 8), 1);
  const first = Math.ceil((log ? Math.log10(from) : from) / step) * step, marks = [];
  for (let at = first; (log ? 10 ** at : at) <= to * 1.001; at += step) marks.push(log ? 10 ** at : at);
  return marks;
}

/** Mean and spread of the prediction at each true value, with the least-squares line. */
export function drawFit(surface, theme, series, target) {
  const top = Math.max(...series.map(({ fit }) => fit.true.at(-1)));
  const { context, x, y, trace } = drawAxes(
    surface, theme,
    { from: 0, to: top + 0.5, title: `True ${target} (hops)` },
    { from: 0, to: top * 1.15 + 0.5, title: `Predicted ${target} (hops)` },
  );
  trace([[0, 0], [top + 0.5, top + 0.5]]);
  stroke(context, theme.text, { alpha: 0.5, dash: [4, 4] });
  series.forEach(({ fit, colour }, index) => {
    const aside = (index - (series.length - 1) / 2) * Math.min(0.02 * top, 0.3);
    trace([fit.true[0], fit.true.at(-1)].map((value) => [value, fit.slope * value + fit.intercept]));
    stroke(context, colour, { width: 1.5, alpha: 0.8 });
    context.fillStyle = colour;
    fit.true.forEach((value, at) => {
      const mean = fit.mean[at], spread = fit.deviation[at];
      trace([[value + aside, mean - spread], [value + aside, mean + spread]]);
      stroke(context, colour, { width: top > 20 ? 2 : 5, alpha: 0.4 });
      circle(context, x(value + aside), y(mean), top > 20 ? 2 : 3.5);
      context.fill();
    });
  });
}

/** Stress by epoch: solid on validation data, faint on training data. */
export function drawLearning(surface, theme, series, epoch, lastEpoch) {
  const constant = series[0].constant;
  const values = [constant, ...series.flatMap(({ history }) => [...history.val, ...history.train])].filter((value) => value > 0);
  const highest = Math.min(Math.max(...values, 0.1), 1e4), lowest = Math.max(Math.min(...values, highest / 10), 1e-8);
  const { context, x, y, trace } = drawAxes(
    surface, theme,
    { from: 0, to: lastEpoch, title: "Epoch" },
    { from: 10 ** Math.floor(Math.log10(lowest)), to: highest * 1.2, log: true, title: "Stress ↓ (log scale)" },
  );
  const bottom = surface.height - PAD.bottom, settled = series[0].settledFrom;
  if (settled) {
    Object.assign(context, { fillStyle: theme.text, globalAlpha: 0.05 });
    context.fillRect(x(0), PAD.top, x(settled) - x(0), bottom - PAD.top);
    write(context, "with spare dimensions", x(settled) - 6, PAD.top + 9, theme.text, { align: "right", alpha: 0.6 });
  }
  if (constant > 0) {
    trace([[0, constant], [lastEpoch, constant]]);
    stroke(context, theme.text, { alpha: 0.5, dash: [4, 4] });
    write(context, "best constant", x(lastEpoch) - 2, Math.max(y(constant) - 8, 8), theme.text, { align: "right", alpha: 0.7 });
  }
  for (const { history, colour } of series) {
    for (const [part, style] of [["train", { alpha: 0.4 }], ["val", { width: 2 }]]) {
      trace(history.epochs.map((at, index) => [at, history[part][index]]));
      stroke(context, colour, style);
    }
  }
  context.fillStyle = theme.text;
  context.fillRect(x(epoch) - 0.5, PAD.top, 1, bottom - PAD.top);
}
