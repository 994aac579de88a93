// Draws one embedding as a lens sees it.

import { circle, figure, roundStep, stroke, write } from "./canvas.js";
import { drawEdges, traceGeodesic } from "./edges.js";
import { drawNodes } from "./nodes.js";

const MOST_NAMES = 22, NAMES_TRIED = 6 * MOST_NAMES;

export function drawDisk(surface, lens, scene, masses) {
  const { graph, theme, marked, pair, path, neighbourhoods } = scene, context = surface.begin(theme);
  const finishNodes = drawNodes(context, lens, scene, masses);
  drawRings(context, lens, theme);
  drawEdges(context, lens, scene, path ? 0.25 : 0.6);
  finishNodes();
  if (neighbourhoods) drawNeighbourhoods(context, surface, lens, theme, neighbourhoods);
  if (path) {
    context.beginPath();
    path.slice(1).forEach((node, at) => traceGeodesic(context, lens, path[at], node));
    stroke(context, theme.text, { width: 2 });
  }
  if (pair) {
    context.beginPath();
    traceGeodesic(context, lens, ...pair);
    stroke(context, theme.accent, { width: 2.5, dash: [7, 4] });
  }
  for (const node of marked) {
    circle(context, lens.pixels[node].x, lens.pixels[node].y, 7);
    stroke(context, theme.text, { width: 2 });
  }
  drawNames(context, surface, lens, graph, theme, marked);
}

function drawRings(context, lens, theme) {
  const { x, y } = lens.middle, rim = lens.rim * lens.unit;
  if (rim < 1e6) {
    circle(context, x, y, rim);
    stroke(context, theme.text, { alpha: 0.55 });
  }
  const step = roundStep(Math.min(lens.reach / 6 / lens.zoom ** (lens.rim < Infinity ? 0 : 1), lens.rim));
  const outermost = Math.min(rim, lens.size * lens.zoom + 1);
  for (let ring = 1, last = 0; ring <= 40; ring++) {
    const radius = lens.ringRadius(ring * step);
    if (radius - last < 3 || radius > outermost || radius > 1e6) break;
    circle(context, x, y, radius);
    stroke(context, theme.text, { alpha: 0.11 });
    if (radius - last > 12) write(context, figure(ring * step), x + 3, y - radius + 7, theme.text, { align: "left", alpha: 0.45 });
    last = radius;
  }
}

/** The rest fades. A node in several neighbourhoods gets a ring for each. */
function drawNeighbourhoods(context, { width, height }, lens, theme, groups) {
  Object.assign(context, { fillStyle: theme.background, globalAlpha: 0.7 });
  context.fillRect(0, 0, width, height);
  context.globalAlpha = 1;
  const rings = new Map();
  for (const { nodes, colour } of groups) {
    context.fillStyle = colour;
    for (const node of nodes) {
      const inside = rings.get(node) ?? 0;
      rings.set(node, inside + 1);
      circle(context, lens.pixels[node].x, lens.pixels[node].y, 3.5 + 2.5 * inside);
      if (inside) stroke(context, colour, { width: 2 });
      else context.fill();
    }
  }
}

/** The marked nodes' names, then those of prominent nodes wherever there is room. */
function drawNames(context, surface, lens, graph, theme, marked) {
  const boxes = [];
  for (const node of new Set([...marked, ...(graph.hasWords ? mostProminent(lens, graph) : [])])) {
    const { x, y } = lens.pixels[node], name = graph.names[node].slice(0, 48);
    if (x < 0 || y < 0 || x > surface.width || y > surface.height) continue;
    const width = context.measureText(name).width + 6;
    const box = { width, left: Math.min(Math.max(x - width / 2, 0), surface.width - width), top: y < 26 ? y + 8 : y - 22 };
    const overlaps = (other) =>
      Math.abs(other.top - box.top) < 18 && box.left < other.left + other.width + 6 && other.left < box.left + width + 6;
    if (!marked.includes(node) && (boxes.length >= MOST_NAMES || boxes.some(overlaps))) continue;
    boxes.push(box);
    Object.assign(context, { fillStyle: theme.background, globalAlpha: 0.72 });
    context.fillRect(box.left, box.top, width, 15);
    write(context, name, box.left + width / 2, box.top + 8, theme.text);
  }
}

/** Of the nodes in sight. The bar rises as it goes, so that a large graph is never sorted whole. */
function mostProminent(lens, { prominences }) {
  const best = (entries) => entries.sort((a, b) => b.prominence - a.prominence).slice(0, NAMES_TRIED);
  let found = [], bar = 0.1;
  lens.pixels.forEach(({ x, y }, node) => {
    const prominence = lens.magnification(node) * prominences[node];
    if (prominence <= bar || x < 0 || y < 0 || x > lens.width || y > lens.height) return;
    if (found.push({ node, prominence }) < 2 * NAMES_TRIED) return;
    found = best(found);
    bar = found.at(-1).prominence;
  });
  return best(found).map(({ node }) => node);
}
