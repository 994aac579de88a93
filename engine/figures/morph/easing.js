// From one picture to another, which may be of another size and curvature.

import { unpack } from "../viewer/graph.js";

/** See `stop_at` in stops.py. */
export function unpackStop(stop) {
  const [picture, errors, masses] = [stop.picture, stop.errors, stop.masses].map(unpack);
  let size = 1e-9;
  for (let at = 0; at < picture.length; at += 2) size = Math.max(size, Math.hypot(picture[at], picture[at + 1]));
  return { ...stop, picture, size, errors, masses };
}

/** Shape, size and √c·size are eased apart, so that c = 0 needs no case and no run swells. */
export function easeStops(from, to, t) {
  const size = from.size ** (1 - t) * to.size ** t, a = ((1 - t) * size) / from.size, b = (t * size) / to.size;
  const bend = (1 - t) * Math.sqrt(from.curvature) * from.size + t * Math.sqrt(to.curvature) * to.size;
  const mix = (at) => a * from.picture[at] + b * to.picture[at];
  return { curvature: (bend / size) ** 2, position: (node) => ({ x: mix(2 * node), y: mix(2 * node + 1) }) };
}
