// The plane of curvature −c, as the Poincaré disk of radius 1/√c. At c = 0 every formula is the
// flat one, with disk coordinates half of true lengths. Points are {x, y}.

export const ORIGIN = { x: 0, y: 0 };

export const scaled = (p, factor) => ({ x: p.x * factor, y: p.y * factor });
export const length = (p) => Math.sqrt(p.x * p.x + p.y * p.y);
export const negated = (p) => scaled(p, -1);
export const polar = (radius, angle) => ({ x: radius * Math.cos(angle), y: radius * Math.sin(angle) });
export const bearing = (p) => Math.atan2(p.y, p.x);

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

/** Of normal coordinates in any dimension. Two points lie in a plane with the origin, where the disk's formula holds. */
export function distanceInFullSpace(c, u, v) {
  const size = Math.hypot(...u), heading = u.map((x) => x / size || 0);
  const along = v.reduce((sum, x, axis) => sum + x * heading[axis], 0);
  const across = Math.hypot(...v.map((x, axis) => x - along * heading[axis]));
  return distance(c, toDisk(c, { x: size, y: 0 }), toDisk(c, { x: along, y: across }));
}

/** Where the geodesic that leaves p with velocity v is after unit time. `v` has its true length. */
export function expMap(c, p, v) {
  return translate(c, p, toDisk(c, v));
}

/** The velocity at p that reaches q in unit time. */
export function logMap(c, p, q) {
  return toNormal(c, translate(c, negated(p), q));
}

/** The point a share t of the way along the geodesic from p to q. */
export function between(c, p, q, t) {
  return expMap(c, p, scaled(logMap(c, p, q), t));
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

/** The signed angle at p from the geodesic towards q to the one towards r, from −π to π. */
export function angleAt(c, p, q, r) {
  const [u, v] = [q, r].map((end) => translate(c, negated(p), end));
  return Math.atan2(u.x * v.y - u.y * v.x, u.x * v.x + u.y * v.y);
}

/** The geodesic from p to q as an arc of the picture: its radius, and where its end tangents meet. */
export function geodesicArc(c, p, q) {
  const chord = { x: q.x - p.x, y: q.y - p.y }, half = length(chord) / 2;
  const heading = bearing(translate(c, negated(p), q)), lean = heading - bearing(chord);
  const reach = polar(half / Math.cos(lean), heading);
  return { corner: { x: p.x + reach.x, y: p.y + reach.y }, radius: half / Math.abs(Math.sin(lean)) };
}

/** The circle of true radius r about p is a circle of the picture too, but with another centre. */
export function circleAbout(c, p, r) {
  const own = diskRadius(c, r), out = c * length(p) ** 2, shrink = 1 - c * out * own * own;
  return { centre: scaled(p, (1 - c * own * own) / shrink), radius: (own * (1 - out)) / shrink };
}

export function circumference(c, r) {
  const root = Math.sqrt(c);
  return 2 * Math.PI * (c ? Math.sinh(root * r) / root : r);
}

/** From the three sides alone, by L'Huilier's formula, which at c = 0 is Heron's. */
export function triangleArea(c, sides) {
  const half = (sides[0] + sides[1] + sides[2]) / 2;
  const product = [0, ...sides].reduce((all, side) => all * diskRadius(c, Math.max(half - side, 0)), 1);
  return c ? (4 * Math.atan(c * Math.sqrt(product))) / c : 4 * Math.sqrt(product);
}

/** Onto the sheet t² − x² − y² = 1/c, for c > 0. */
export function toHyperboloid(c, p) {
  const stretch = 2 / (1 - c * length(p) ** 2);
  return { t: (stretch - 1) / Math.sqrt(c), ...scaled(p, stretch) };
}
