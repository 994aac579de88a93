// Which colour each node has, and the legend that says why.

const MOST_IN_LEGEND = 9;

/** {colours, of: node → index into them, legend: [text, colour][]}. The last colour means "none". */
export function colouring(mode, graph, palette, errors) {
  const { categorical, sequential, missing } = palette;
  if (mode === "label" || mode === "branch") {
    const classes = mode === "label" ? graph.labels : graph.branches;
    const named = mode === "label" && graph.labelNames.length <= MOST_IN_LEGEND;
    return {
      colours: [...categorical, missing],
      of: (node) => (classes[node] < 0 ? categorical.length : classes[node] % categorical.length),
      legend: named ? graph.labelNames.map((name, at) => [name, categorical[at % categorical.length]]) : [],
    };
  }
  const byDepth = mode === "depth";
  const values = byDepth ? graph.depths : errors;
  // Errors keep one scale, so that the two disks and all epochs can be compared.
  const top = byDepth ? values.reduce((a, b) => Math.max(a, b), 1) : Math.max(1, Math.round(graph.radius / 2));
  const step = (value) => Math.round(Math.min(value / top, 1) * (sequential.length - 1));
  const marks = byDepth && top < 7 ? [...Array(top + 1).keys()] : [0, byDepth ? Math.round(top / 2) : top / 2, top];
  const words = (value) => (byDepth ? `depth ${value}` : `${value === top ? "≥ " : ""}${value} hops off`);
  return {
    colours: [...sequential, missing],
    of: (node) => (values[node] >= 0 ? step(values[node]) : sequential.length),
    legend: marks.map((value) => [words(value), sequential[step(value)]]),
  };
}

/** Labels where they tell several groups apart; otherwise a tree's branches. */
export function firstColouring(graph) {
  const isTree = graph.edges.length / 2 < graph.size;
  return graph.labelNames.length > (isTree ? 2 : 0) ? "label" : "branch";
}
