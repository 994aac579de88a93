// Draws a graph's links as geodesics, with arrows where they have a direction.

import { traceArrowHead } from "./canvas.js";
import { between, midpoint } from "./geometry.js";

const ALL_EDGES_UP_TO = 6000, THINNED_EDGES = 1500, MOST_LOOKED_AT = 250000, SHORTEST = 2;
const DEEPEST_SPLIT = 6, FLAT_ENOUGH = 0.35;
const ALL_ARROWS_UP_TO = 2000, ZOOM_FOR_ARROWS = 2.5, SHORTEST_WITH_ARROW = 22, ARROW = 7;

export const isThinned = (graph) => graph.trunkFirst.length > ALL_EDGES_UP_TO;

/** One path a colour: changing the pen costs more than a line does. */
export function drawEdges(context, lens, { graph, heldOut, colouring, theme, marked }, alpha) {
  const { edges, rank, negative, directed } = graph, colours = [...colouring.colours, theme.accent, theme.text];
  const [none, negativePen, heldOutPen] = [3, 2, 1].map((fromEnd) => colours.length - fromEnd);
  const lines = colours.map(() => new Path2D()), arrows = colours.map(() => new Path2D());
  const allArrows = edges.length / 2 <= ALL_ARROWS_UP_TO || lens.zoom >= ZOOM_FOR_ARROWS;
  for (const link of linksToDraw(lens, graph, marked)) {
    const a = edges[2 * link], b = edges[2 * link + 1];
    const plain = negative.size ? none : colouring.of(rank[a] > rank[b] ? a : b);
    const pen = heldOut.has(link) ? heldOutPen : negative.has(link) ? negativePen : plain;
    traceGeodesic(lines[pen], lens, a, b);
    if (directed && (allArrows || marked.includes(a) || marked.includes(b))) traceArrow(arrows[pen], lens, a, b);
  }
  // Lines no wider than a pixel take a much faster route through the rasteriser.
  Object.assign(context, { lineWidth: 1 / devicePixelRatio, globalAlpha: Math.min(alpha * devicePixelRatio, 1) });
  context.setLineDash([]);
  colours.forEach((colour, pen) => {
    context.strokeStyle = context.fillStyle = colour;
    context.stroke(lines[pen]);
    if (directed) context.fill(arrows[pen]);
  });
  context.globalAlpha = 1;
}

/**
 * Of a large graph: the trunk first, as far as it is in sight and long enough to see. So twigs appear
 * where one drags or zooms to, and a still view does not flicker. Marked nodes keep their links.
 */
export function linksToDraw(lens, graph, marked = []) {
  const { edges, trunkFirst } = graph, { pixels, width, height } = lens;
  if (!isThinned(graph)) return trunkFirst;
  const links = [], end = Math.min(trunkFirst.length, MOST_LOOKED_AT);
  for (let at = 0; at < end && links.length < THINNED_EDGES; at++) {
    const link = trunkFirst[at], p = pixels[edges[2 * link]], q = pixels[edges[2 * link + 1]];
    if (Math.abs(p.x - q.x) + Math.abs(p.y - q.y) < SHORTEST) continue;
    const aside = Math.max(p.x, q.x) < 0 || Math.min(p.x, q.x) > width || Math.max(p.y, q.y) < 0 || Math.min(p.y, q.y) > height;
    if (!aside) links.push(link);
  }
  return links.concat(...marked.map((node) => [...graph.linksAt(node).subarray(0, THINNED_EDGES)]));
}

/** Past the middle, so that opposite arcs keep an arrow each. */
function traceArrow(pen, lens, a, b) {
  const from = lens.pixels[a], to = lens.pixels[b];
  if (Math.hypot(to.x - from.x, to.y - from.y) < SHORTEST_WITH_ARROW) return;
  const [behind, tip] = [0.61, 0.62].map((t) => lens.toPixels(between(lens.c, lens.seen[a], lens.seen[b], t)));
  traceArrowHead(pen, tip, Math.atan2(tip.y - behind.y, tip.x - behind.x), ARROW);
}

export function traceGeodesic(pen, lens, a, b) {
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
