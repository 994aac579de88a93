// The tiling by equal squares: five meet at each corner in curved space, and four in flat.

import { bearing, diskRadius, length, negated, polar, translate } from "../viewer/geometry.js";

const FLAT_SIDE = 0.6;

export const squaresAtACorner = (c) => (c ? 5 : 4);

/** Its edges in sight, of `finest` or more in the picture. One leaves `start` on the given heading. */
export function tiling(c, start, heading, { reach, finest }) {
  const count = squaresAtACorner(c);
  // Curved squares fit at one size only.
  const side = c ? (2 * Math.acosh(Math.SQRT1_2 / Math.sin(Math.PI / count))) / Math.sqrt(c) : FLAT_SIDE;
  const step = diskRadius(c, side), key = ({ x, y }) => Math.round((8 * x) / finest) * 1e7 + Math.round((8 * y) / finest);
  const corners = [{ at: start, heading }], places = new Map([[key(start), 0]]), edges = [];
  for (let place = 0; place < corners.length; place++) {
    const { at, heading } = corners[place];
    for (let turn = 0; turn < count; turn++) {
      const next = translate(c, at, polar(step, heading + (2 * Math.PI * turn) / count));
      if (places.get(key(next)) < place) continue;
      edges.push([at, next]);
      const size = step * (1 - c * length(next) ** 2);
      if (places.has(key(next)) || size < finest || length(next) - size > reach) continue;
      places.set(key(next), corners.length);
      corners.push({ at: next, heading: bearing(translate(c, negated(next), at)) });
    }
  }
  return edges;
}
