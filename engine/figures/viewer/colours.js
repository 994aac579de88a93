// Which colour each node has, and the legend that says why.

import { figure } from "./canvas.js";

const MOST_IN_LEGEND = 9;

/** {colours, of: node → index into them, legend: [text, colour][]}. The last colour means "none". */
export function colouring(mode, graph, { task, palette }, errors) {
  const { categorical, sequential, missing } = palette;
  if (mode === "label" || mode === "branch") {
    const classes = mode === "label" ? task.labels : graph.branches;
    const named = mode === "label" && task.labelNames.length <= MOST_IN_LEGEND;
    return {
      colours: [...categorical, missing],
      of: (node) => (classes[node] < 0 ? categorical.length : classes[node] % categorical.length),
      legend: named ? task.labelNames.map((name, at) => [name, categorical[at % categorical.length]]) : [],
    };
  }
  const values = mode === "depth" ? graph.depths : errors;
  const { top, marks, words } = mode === "depth" ? depthScale(graph) : errorScale(graph, task);
  const step = (value) => Math.round(Math.min(value / top, 1) * (sequential.length - 1));
  return {
    colours: [...sequential, missing],
    of: (node) => (values[node] >= 0 ? step(values[node]) : sequential.length),
    legend: marks.map((value) => [`${value === top && mode === "error" && top > 1 ? "≥ " : ""}${words(value)}`, sequential[step(value)]]),
  };
}

function depthScale({ depths }) {
  const top = depths.reduce((a, b) => Math.max(a, b), 1);
  return { top, marks: top < 7 ? [...Array(top + 1).keys()] : [0, Math.round(top / 2), top], words: (value) => `depth ${value}` };
}

/** Errors keep one scale, so that the two disks and all epochs can be compared. */
export function errorScale({ radius }, { target }) {
  if (target === "class") return { top: 1, marks: [0, 1], words: (value) => (value ? "wrong" : "right") };
  if (target === "sign") return { top: 1, marks: [0, 0.5, 1], words: (value) => `${Math.round(100 * value)}% of signs wrong` };
  if (target === "link") {
    return { top: 1, marks: [0, 0.5, 1], words: (value) => `outranked by ${Math.round(100 * value)}%` };
  }
  const top = Math.max(1, Math.round(radius / 2));
  return { top, marks: [0, top / 2, top], words: (value) => `${figure(value)} hops off` };
}

/** Labels where they tell several groups apart; otherwise a tree's branches. */
export function firstColouring(graph, task) {
  if (task.target === "depth") return "depth";
  if (task.target === "class") return "label";
  const isTree = graph.edges.length / 2 < graph.size;
  return task.labelNames.length > (isTree ? 2 : 0) ? "label" : "branch";
}
