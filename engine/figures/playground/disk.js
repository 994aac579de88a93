// A triangle to drag. Its corners keep their place in the picture as c falls, and the rim recedes.

import { stroke, write } from "../viewer/canvas.js";
import { angleAt, bearing, distance, logMap, polar, triangleArea } from "../viewer/geometry.js";
import { Plane, within } from "./plane.js";
import { asPair, degrees, fixed, fromPair, Playground } from "./playground.js";
import { squaresAtACorner, tiling } from "./tiling.js";

const CORNERS = ["A", "B", "C"], NEAREST_TO_RIM = 0.99, CIRCLE = 0.5, FINEST_TILE_PIXELS = 2, LEAST_SIDE = 1e-9;

export class View extends Playground {
  paint() {
    const { state, theme, sheets: { main } } = this, { c } = state;
    const plane = new Plane(main, theme, c, 1), colours = [theme.accent, theme.green, theme.violet];
    const framed = (value) => Math.min(Math.max(value, -1), 1);
    const inside = ({ x, y }) => within({ x: framed(x), y: framed(y) }, NEAREST_TO_RIM * plane.rim);
    const points = CORNERS.map((name) => inside(fromPair(state[name])));
    const turns = points.map((_, at) => [0, 1, 2].map((step) => points[(at + step) % 3]));
    const headings = turns.map(([p, q]) => bearing(logMap(c, p, q))), angles = turns.map((turn) => angleAt(c, ...turn));
    const ink = c ? theme.curved : theme.flat;

    plane.ground();
    if (state.tiles) {
      const sight = { reach: Math.hypot(main.width, main.height) / 2 / plane.unit, finest: FINEST_TILE_PIXELS / plane.unit };
      plane.lines(tiling(c, points[0], headings[0], sight), theme.text, { alpha: 0.45, width: plane.hairline });
    }
    if (state.lines) plane.lines(turns.map(([p, q]) => plane.wholeLine(p, q)), ink, { alpha: 0.7, dash: [4, 5] });
    plane.lines([[...points, points[0]]], ink, { width: 2.5 });
    plane.fill(ink, 0.14);
    points.forEach((p, at) => {
      if (state.circles) {
        plane.ring(p, CIRCLE);
        plane.fill(colours[at], 0.12);
        stroke(plane.context, colours[at], { width: 1.5 });
      }
      wedge(plane.context, plane.pixel(p), 36, headings[at], angles[at], colours[at]);
      plane.knob(p, colours[at], CORNERS[at]);
      const move = (to) => this.change({ [CORNERS[at]]: asPair(inside(plane.point(to))) });
      this.handle(main, `Corner ${CORNERS[at]}`, { from: plane.pixel(p), move });
    });

    const sides = turns.map(([p, q]) => distance(c, p, q)), area = triangleArea(c, sides), sizes = angles.map(Math.abs);
    const hasAngles = Math.min(...sides) > LEAST_SIDE, angle = (value) => (hasAngles ? degrees(value) : "–");
    this.#paintFan(hasAngles ? sizes : [], colours);
    this.say({
      c: fixed(c), area: fixed(area, 3), squares: squaresAtACorner(c), curvature: c ? fixed(c) : "0 (flat)",
      ab: fixed(sides[0]), bc: fixed(sides[1]), ca: fixed(sides[2]),
      A: angle(sizes[0]), B: angle(sizes[1]), C: angle(sizes[2]),
      sum: angle(sizes[0] + sizes[1] + sizes[2]), predicted: degrees(Math.PI - c * area),
    });
  }

  /** The angles laid side by side on a straight line. */
  #paintFan(angles, colours) {
    const { theme, sheets: { fan } } = this, context = fan.begin(theme);
    const radius = Math.max(Math.min(fan.width / 2 - 2, fan.height - 30), 1), hub = { x: fan.width / 2, y: (fan.height + radius) / 2 - 10 };
    context.font = `14px ${theme.font}`;
    let left = Math.PI;
    angles.forEach((angle, at) => {
      wedge(context, hub, radius, left, -angle, colours[at]);
      const { x, y } = polar(0.75 * radius, left - angle / 2);
      if (angle * radius > 16) write(context, CORNERS[at], hub.x + x, hub.y - y, theme.text);
      left -= angle;
    });
    context.beginPath();
    context.arc(hub.x, hub.y, radius, Math.PI, 0);
    context.closePath();
    stroke(context, theme.text, { alpha: 0.6 });
    if (angles.length) write(context, `${degrees(left)} short of a straight line`, hub.x, hub.y + 14, theme.text);
  }
}

function wedge(context, { x, y }, radius, heading, angle, colour) {
  context.beginPath();
  context.moveTo(x, y);
  context.arc(x, y, radius, -heading, -heading - angle, angle > 0);
  Object.assign(context, { fillStyle: colour, globalAlpha: 0.55 }).fill();
  context.globalAlpha = 1;
}
