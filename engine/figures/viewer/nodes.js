// Draws the nodes. Those of a large graph go straight into the pixels, as a call each is too slow.

import { circle } from "./canvas.js";

const PIXEL_BUFFER_FROM = 4000, SMALLEST_ROUND = 1.7;
const buffers = new WeakMap(), pixelValues = new Map();

/** With masses, a node's size shows its mass; without, how near the middle of the view it is. */
function radiusOf(lens, graph, masses) {
  const smallest = Math.min(Math.max(26 / Math.sqrt(graph.size), 1), 4), swell = Math.min(110 / Math.sqrt(graph.size), 3.5);
  if (!masses.length) return (node) => smallest + swell * lens.magnification(node);
  const lightest = masses.reduce((a, b) => Math.min(a, b), Infinity), range = masses.reduce((a, b) => Math.max(a, b - lightest), 1e-9);
  return (node) => smallest + swell * 2.2 * ((masses[node] - lightest) / range) ** 2;
}

/** Call it first, since it may replace every pixel. It gives a function that draws the rest on top. */
export function drawNodes(context, lens, { graph, colouring, theme }, masses) {
  const radius = radiusOf(lens, graph, masses), groups = colouring.colours.map(() => []);
  const left = graph.size < PIXEL_BUFFER_FROM ? lens.pixels.keys() : scatter(context, lens, colouring, theme, radius);
  for (const node of left) groups[colouring.of(node)].push(node);
  return () =>
    groups.forEach((nodes, index) => {
      context.fillStyle = colouring.colours[index];
      for (const node of nodes) {
        const { x, y } = lens.pixels[node], r = radius(node);
        if (r * lens.scale < SMALLEST_ROUND) {
          context.fillRect(x - r, y - r, 2 * r, 2 * r);
        } else {
          circle(context, x, y, r);
          context.fill();
        }
      }
    });
}

/** Sets the small nodes as squares. Gives back the others in sight, up to as many as can be afforded. */
function scatter(context, { pixels }, colouring, theme, radius) {
  const { width, height } = context.canvas, density = context.getTransform().a, round = [];
  let image = buffers.get(context);
  if (image?.width !== width || image.height !== height) buffers.set(context, (image = new ImageData(width, height)));
  const buffer = new Uint32Array(image.data.buffer).fill(pixelValue(theme.background));
  const values = Uint32Array.from(colouring.colours, pixelValue);
  for (let node = 0; node < pixels.length; node++) {
    const r = radius(node), side = (2 * r * density + 0.5) | 0;
    const x = pixels[node].x * density - side / 2 + 0.5, y = pixels[node].y * density - side / 2 + 0.5;
    if (!(x >= 0 && y >= 0 && x + side < width && y + side < height)) continue;
    if (r >= SMALLEST_ROUND && round.length < PIXEL_BUFFER_FROM / 4) {
      round.push(node);
      continue;
    }
    const value = values[colouring.of(node)];
    for (let row = 0, at = (y | 0) * width + (x | 0); row < side; row++, at += width) {
      for (let column = 0; column < side; column++) buffer[at + column] = value;
    }
  }
  context.putImageData(image, 0, 0);
  return round;
}

function pixelValue(colour) {
  if (!pixelValues.has(colour)) {
    const probe = Object.assign(new OffscreenCanvas(1, 1).getContext("2d"), { fillStyle: colour });
    probe.fillRect(0, 0, 1, 1);
    pixelValues.set(colour, new Uint32Array(probe.getImageData(0, 0, 1, 1).data.buffer)[0]);
  }
  return pixelValues.get(colour);
}
