// The live charts of each task. Every number in them comes from the engine.

import { drawAxes, PAD } from "./axes.js";
import { circle, stroke, write } from "./canvas.js";
import { drawConfusion } from "./confusion.js";

const SHARE = { from: 0, to: 1, least: 0.2 };
const FALSE_POSITIVES = { key: "false_positive_rate", title: "Share of non-edges accepted" };
const RECALL = { key: "recall", title: "Recall: share of edges found" };
const PRECISION = { key: "precision", title: "Precision" };

/** [{name, title, note, draw(surface, theme, series, playhead)}] */
export function chartsFor({ task, runs, palette }) {
  const chart = (name, title, note, draw) => ({ name, title, note, draw });
  const learning = chart("learning", "Learning curves", "bold validation, faint training", (...view) => drawLearning(...view, task));
  if (task.target === "link") {
    const level = (series) => [0, 1].map((recall) => [recall, series[0].fit.constant.ap]);
    return [
      chart("roc", "ROC curve", "dashed is a guess", (surface, theme, series) =>
        drawShares(surface, theme, series, [FALSE_POSITIVES, RECALL], [[0, 0], [1, 1]])),
      chart("precision", "Precision against recall", "dashed is a guess", (surface, theme, series) =>
        drawShares(surface, theme, series, [RECALL, PRECISION], level(series))),
      learning,
    ];
  }
  if (task.classNames) {
    const matrix = (run) =>
      chart("confusion", run ? "The flat twin's" : "Confusion matrix", "shaded by row", (surface, theme, series) =>
        drawConfusion(surface, theme, series[run], task.classNames, task.target === "sign" ? [palette.accent, palette.missing] : palette.categorical));
    return [...Array(runs).keys()].map(matrix).concat(learning);
  }
  const fit = (surface, theme, series) => drawFit(surface, theme, series, task);
  return [chart("fit", "Predicted against true", "mean ± one deviation; dashed is perfect", fit), learning];
}

/** Mean and spread of the prediction at each true value, with the least-squares line. */
function drawFit(surface, theme, series, { target, unit }) {
  const values = series.flatMap(({ fit }) => fit.true), inHops = unit === "hops";
  const low = inHops ? 0 : Math.min(...values), high = Math.max(...values), span = high - low || Math.abs(high) || 1;
  const margin = inHops ? 0.5 : 0.04 * span, from = inHops ? 0 : low - margin, to = high + margin;
  const named = unit ? `${target} (${unit})` : target, least = inHops ? 1 : 0;
  const { context, x, y, trace } = drawAxes(
    surface, theme,
    { from, to, least, title: `True ${named}` },
    { from: inHops ? 0 : from - 0.15 * span, to: to + 0.15 * span, least, title: `Predicted ${named}` },
  );
  trace([[from, from], [to, to]]);
  stroke(context, theme.text, { alpha: 0.5, dash: [4, 4] });
  const dense = inHops ? high > 20 : series[0].fit.true.length > 15;
  series.forEach(({ fit, colour }, index) => {
    const aside = (index - (series.length - 1) / 2) * (inHops ? Math.min(0.02 * span, 0.3) : 0.01 * span);
    trace([fit.true[0], fit.true.at(-1)].map((value) => [value, fit.slope * value + fit.intercept]));
    stroke(context, colour, { width: 1.5, alpha: 0.8 });
    context.fillStyle = colour;
    fit.true.forEach((value, at) => {
      const mean = fit.mean[at], spread = fit.deviation[at];
      trace([[value + aside, mean - spread], [value + aside, mean + spread]]);
      stroke(context, colour, { width: dense ? 2 : 5, alpha: 0.4 });
      circle(context, x(value + aside), y(mean), dense ? 2 : 3.5);
      context.fill();
    });
  });
}

/** One share against another, with what guessing gives as a dashed line. */
function drawShares(surface, theme, series, [across, up], guess) {
  const { context, trace } = drawAxes(surface, theme, { ...SHARE, title: across.title }, { ...SHARE, title: up.title });
  trace(guess);
  stroke(context, theme.text, { alpha: 0.5, dash: [4, 4] });
  for (const { fit, colour } of series) {
    trace(fit[across.key].map((value, at) => [value, fit[up.key][at]]));
    stroke(context, colour, { width: 2 });
  }
}

/** The watched score by epoch: solid on validation data, faint on training data. */
function drawLearning(surface, theme, series, { epoch, lastEpoch }, { watched, rises, target }) {
  const constant = series[0].constant;
  const values = [constant, ...series.flatMap(({ history }) => [...history.val, ...history.train])].filter((value) => value > 0);
  const usual = constant || 1, highest = Math.min(Math.max(...values, usual), 1e4 * usual);
  const lowest = Math.max(Math.min(...values, highest / 10), 1e-8 * usual);
  const up = rises
    ? { ...SHARE, from: Math.floor(Math.min(...values, 1) * 9.9) / 10, least: 0.1, title: watched }
    : target === "target"
      ? { from: 0, to: 1.15 * Math.min(highest, 2 * usual), least: 0, title: watched }
      : { from: 10 ** Math.floor(Math.log10(lowest)), to: highest * 1.2, log: true, title: `${watched} (log scale)` };
  const { context, x, y, trace } = drawAxes(surface, theme, { from: 0, to: lastEpoch, title: "Epoch" }, up);
  const bottom = surface.height - PAD.bottom, settled = series[0].settledFrom;
  if (settled) {
    Object.assign(context, { fillStyle: theme.text, globalAlpha: 0.05 });
    context.fillRect(x(0), PAD.top, x(settled) - x(0), bottom - PAD.top);
    write(context, "with spare dimensions", x(settled) - 6, rises ? bottom - 9 : PAD.top + 9, theme.text, { align: "right", alpha: 0.6 });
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
