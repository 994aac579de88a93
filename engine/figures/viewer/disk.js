// Draws one embedding as a lens sees it.

import { circle, figure, roundStep, stroke, write } from "./canvas.js";
import { midpoint } from "./geometry.js";

const MOST_EDGES = 6000, MOST_NAMES = 22, DEEPEST_SPLIT = 6, FLAT_ENOUGH = 0.35;

export function drawDisk(surface, lens, { graph, heldOut, colouring, theme, marked, pair, path }) {
  const context = surface.begin(theme);
  drawRings(context, lens, theme);
  drawEdges(context, lens, graph, heldOut, [...colouring.colours, theme.text], colouring.of, path ? 0.25 : 0.6);
  drawNodes(context, lens, graph, colouring);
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

/** One path a colour, the last for held-out edges: changing the pen costs more than a line does. */
function drawEdges(context, lens, { edges, rank }, heldOut, colours, colourOf, alpha) {
  const paths = colours.map(() => new Path2D());
  const stride = 2 * Math.ceil(edges.length / 2 / MOST_EDGES);
  for (let at = 0; at < edges.length; at += stride) {
    const a = edges[at], b = edges[at + 1];
    traceGeodesic(heldOut.has(at / 2) ? paths.at(-1) : paths[colourOf(rank[a] > rank[b] ? a : b)], lens, a, b);
  }
  // Lines no wider than a pixel take a much faster route through the rasteriser.
  Object.assign(context, { lineWidth: 1 / devicePixelRatio, globalAlpha: Math.min(alpha * devicePixelRatio, 1) });
  context.setLineDash([]);
  paths.forEach((path, index) => {
    context.strokeStyle = colours[index];
    context.stroke(path);
  });
  context.globalAlpha = 1;
}

function traceGeodesic(pen, lens, a, b) {
  const follow = (p, q, from, to, splits) => {
    const dx = to.x - from.x, dy = to.y - from.y, span = Math.abs(dx) + Math.abs(dy);
    if (lens.c && splits < DEEPEST_SPLIT && (span > 4 || (lens.trueRadii && !splits))) {
      const half = midpoint(lens.c, p, q), at = lens.toPixels(half);
      const aside = Math.abs((at.x - from.x) * dy - (at.y - from.y) * dx) / span;
      // The midpoint can sit close to one end, where a long arc still looks straight.
      if (!(aside < FLAT_ENOUGH && span < 40)) {
        follow(p, half, from, at, splits + 1);
        return follow(half, q, at, to, splits + 1);
      }
    }
    pen.lineTo(to.x, to.y);
  };
  pen.moveTo(lens.pixels[a].x, lens.pixels[a].y);
  follow(lens.seen[a], lens.seen[b], lens.pixels[a], lens.pixels[b], 0);
}

function drawNodes(context, lens, graph, colouring) {
  const groups = colouring.colours.map(() => []);
  for (let node = 0; node < graph.size; node++) groups[colouring.of(node)].push(node);
  const smallest = Math.min(Math.max(26 / Math.sqrt(graph.size), 1), 4), swell = Math.min(110 / Math.sqrt(graph.size), 3.5);
  groups.forEach((nodes, index) => {
    context.fillStyle = colouring.colours[index];
    for (const node of nodes) {
      const { x, y } = lens.pixels[node];
      const radius = smallest + swell * lens.magnification(node);
      if (radius < 1.7) {
        context.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
      } else {
        circle(context, x, y, radius);
        context.fill();
      }
    }
  });
}

/** The marked nodes' names, then those of prominent nodes wherever there is room. */
function drawNames(context, surface, lens, graph, theme, marked) {
  const prominence = (node) => lens.magnification(node) * graph.weights[node] ** 0.8;
  const others = graph.hasWords ? [...graph.names.keys()].filter((node) => prominence(node) > 0.1) : [];
  others.sort((a, b) => prominence(b) - prominence(a));
  const boxes = [];
  for (const node of new Set([...marked, ...others.slice(0, 6 * MOST_NAMES)])) {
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
