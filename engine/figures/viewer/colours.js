// Which colour each node has, and the legend that says why.

import { figure, rounded, roundStep } from "./canvas.js";
import { unpack } from "./graph.js";

const MOST_IN_LEGEND = 9;

/** {colours, of: node → index into them, legend: [text, colour][]}. The last colour means "none". */
export function colouring(mode, graph, { task, palette }, errors) {
  const { categorical, sequential, missing } = palette;
  if (mode === "label" || mode === "branch") {
    const classes = mode === "label" ? unpack(task.labels) : graph.branches;
    const named = mode === "label" && task.labelNames.length <= MOST_IN_LEGEND;
    return {
      colours: [...categorical, missing],
      of: (node) => (classes[node] < 0 ? categorical.length : classes[node] % categorical.length),
      legend: named ? task.labelNames.map((name, at) => [name, categorical[at % categorical.length]]) : [],
    };
  }
  const scale = mode === "depth" ? depthScale(graph) : mode === "target" ? targetScale(task) : errorScale(graph, task);
  const { values = errors, bottom = 0, least = 0, top, marks, words, openEnded } = scale;
  const step = (value) => Math.round(Math.min(Math.max((value - bottom) / (top - bottom) || 0, 0), 1) * (sequential.length - 1));
  const bound = (value) => (!openEnded ? "" : value === top ? "≥ " : value === bottom && value > least ? "≤ " : "");
  return {
    colours: [...sequential, missing],
    of: (node) => (values[node] >= least ? step(values[node]) : sequential.length),
    legend: marks.map((value) => [bound(value) + words(value), sequential[step(value)]]),
  };
}

function depthScale({ depths: values, deepest: top }) {
  return { values, top, marks: top < 7 ? [...Array(top + 1).keys()] : [0, Math.round(top / 2), top], words: (value) => `depth ${value}` };
}

export function targetScale({ targets: { values, low, high }, unit }) {
  // Enough digits to tell the ends apart, however far from zero they lie.
  const digits = 3 + Math.max(Math.floor(Math.log10(Math.max(-low, high) / (high - low || 1))), 0);
  const words = (value) => `${rounded(value, digits)} ${unit}`.trim();
  return { values: unpack(values), least: -Infinity, bottom: low, top: high, marks: [low, (low + high) / 2, high], words, openEnded: true };
}

/** Errors keep one scale, so that the two disks and all epochs can be compared. */
export function errorScale({ radius }, { target, targets, unit }) {
  if (target === "class") return { top: 1, marks: [0, 1], words: (value) => (value ? "wrong" : "right") };
  if (target === "sign") return { top: 1, marks: [0, 0.5, 1], words: (value) => `${Math.round(100 * value)}% of signs wrong` };
  if (target === "link") {
    return { top: 1, marks: [0, 0.5, 1], words: (value) => `outranked by ${Math.round(100 * value)}%` };
  }
  const top = targets && target !== "distance" ? roundStep(targets.spread) : Math.max(1, Math.round(radius / 2));
  return { top, marks: [0, top / 2, top], words: (value) => [figure(value), unit, "off"].filter(Boolean).join(" "), openEnded: true };
}

/** Labels where they tell several groups apart; otherwise a tree's branches. */
export function firstColouring(graph, task) {
  if (task.target === "depth" || task.target === "target") return task.targets ? "target" : "depth";
  if (task.target === "class") return "label";
  const isTree = graph.edges.length / 2 < graph.size;
  return task.labelNames.length > (isTree ? 2 : 0) ? "label" : "branch";
}
