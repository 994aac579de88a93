// The plane of curvature −c, as the Poincaré disk of radius 1/√c. At c = 0 every formula is the
// flat one, with disk coordinates half of true lengths. Points are {x, y}.

const scaled = (p, factor) => ({ x: p.x * factor, y: p.y * factor });
export const length = (p) => Math.sqrt(p.x * p.x + p.y * p.y);
export const negated = (p) => scaled(p, -1);

/** The disk radius of a point at true distance r from the centre. */
export function diskRadius(c, r) {
  const root = Math.sqrt(c);
  return c ? Math.tanh((root * r) / 2) / root : r / 2;
}

/** The true distance from the centre of a point at this disk radius. */
export function trueRadius(c, radius) {
  const root = Math.sqrt(c);
  return c ? (2 * Math.atanh(Math.min(root * radius, 1 - 1e-16))) / root : 2 * radius;
}

/** From normal coordinates, whose length is the true distance from the centre. */
export function toDisk(c, v) {
  const r = length(v);
  return r ? scaled(v, diskRadius(c, r) / r) : v;
}

export function toNormal(c, p) {
  const radius = length(p);
  return radius ? scaled(p, trueRadius(c, radius) / radius) : p;
}

/** Möbius addition a ⊕ p: (a + p) / (1 + c·ā·p) in complex numbers. */
export function translate(c, a, p) {
  const x = a.x + p.x, y = a.y + p.y;
  const re = 1 + c * (a.x * p.x + a.y * p.y), im = c * (a.x * p.y - a.y * p.x);
  const size = re * re + im * im || Number.MIN_VALUE;
  return { x: (x * re + y * im) / size, y: (y * re - x * im) / size };
}

export function distance(c, p, q) {
  return trueRadius(c, length(translate(c, negated(p), q)));
}

/** The point a share t of the way along the geodesic from p to q. */
export function between(c, p, q, t) {
  const way = toNormal(c, translate(c, negated(p), q));
  return translate(c, p, toDisk(c, scaled(way, t)));
}

/** `between` at one half, without transcendental functions: edges call it thousands of times. */
export function midpoint(c, p, q) {
  const way = translate(c, negated(p), q);
  const gap = Math.max(1 - c * (way.x * way.x + way.y * way.y), 0);
  return translate(c, p, scaled(way, 1 / (1 + Math.sqrt(gap))));
}

/** The focus a for which p is seen at q, that is (−a) ⊕ p = q. */
export function focusShowing(c, p, q) {
  const k = { x: c * (q.x * p.x - q.y * p.y), y: c * (q.x * p.y + q.y * p.x) };
  const m = { x: p.x - q.x, y: p.y - q.y };
  const sum = { x: m.x + k.x * m.x + k.y * m.y, y: m.y + k.y * m.x - k.x * m.y };
  return scaled(sum, 1 / (1 - k.x * k.x - k.y * k.y));
}
