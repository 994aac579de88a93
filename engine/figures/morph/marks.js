// What a lesson draws over a disk. A place is a node's number, or [x, y] in normal coordinates.

import { circle, stroke, traceArrowHead, write } from "../viewer/canvas.js";
import { between, negated, toDisk, translate } from "../viewer/geometry.js";

const ARROW_PIECES = 48, ARROW_GAP = 8, ARROW_HEAD = 9;

/** Lines are in disk coordinates, since a straight one there is no geodesic. */
export function drawMarks(context, lens, theme, { lines = [], arrows = [], spots = [] }) {
  const moved = (inDisk) => translate(lens.c, negated(lens.focus), inDisk);
  const seen = (place) => lens.seen[place] ?? moved(toDisk(lens.c, { x: place[0], y: place[1] }));
  const follow = (pixels) => {
    context.beginPath();
    for (const { x, y } of pixels) context.lineTo(x, y);
  };

  for (const { points, label, colour } of lines) {
    const pixels = points.map(([x, y]) => lens.toPixels(moved({ x, y })));
    follow(pixels);
    stroke(context, colour, { width: 1.5, dash: [5, 4] });
    writeOnGround(context, label, pixels[Math.floor(pixels.length / 8)], colour, theme);
  }
  for (const { from, to, colour: own, width } of arrows) {
    const [p, q] = [seen(from), seen(to)], colour = own ?? theme.text;
    const way = Array.from({ length: ARROW_PIECES + 1 }, (_, at) => lens.toPixels(between(lens.c, p, q, at / ARROW_PIECES)));
    const short = (gap) => way.filter(({ x, y }) => Math.hypot(x - way.at(-1).x, y - way.at(-1).y) > gap);
    const shaft = short(ARROW_GAP + ARROW_HEAD / 2);
    follow(shaft.length > 1 ? shaft : way);
    stroke(context, colour, { width });
    if (shaft.length > 1) drawArrowHead(context, shaft.at(-1), way.at(-1), colour);
  }
  for (const { at, colour = theme.text, label } of spots) {
    const { x, y } = lens.toPixels(seen(at));
    circle(context, x, y, label ? 12 : 4);
    stroke(context, colour, label ? { width: 1.5, dash: [3, 3] } : { width: 2 });
    if (label) writeOnGround(context, label, { x, y: y + 22 }, colour, theme);
  }
}

function drawArrowHead(context, behind, target, colour) {
  const heading = Math.atan2(target.y - behind.y, target.x - behind.x);
  const tip = { x: target.x - (ARROW_GAP - 2) * Math.cos(heading), y: target.y - (ARROW_GAP - 2) * Math.sin(heading) };
  context.beginPath();
  traceArrowHead(context, tip, heading, ARROW_HEAD + 3);
  context.fillStyle = colour;
  context.fill();
}

function writeOnGround(context, text, { x, y }, colour, theme) {
  const width = context.measureText(text).width + 4;
  Object.assign(context, { fillStyle: theme.background, globalAlpha: 0.8 });
  context.fillRect(x - width / 2, y - 7, width, 14);
  write(context, text, x, y, colour);
}
