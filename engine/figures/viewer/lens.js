// One panel's way of looking at its plane: where its focus is, and how far it is zoomed in.

import { eased } from "./canvas.js";
import { between, diskRadius, focusShowing, length, negated, ORIGIN, toDisk, toNormal, translate, trueRadius } from "./geometry.js";

const GLIDE_MS = 550, MOST_ZOOM = 1e5, MARGIN = 6, NEAREST_TO_RIM = 0.995, LEAST_LENSING = 0.12;

export class Lens {
  /** What is held in the middle: {node}, which follows training, or {point} in normal coordinates. */
  #target = { point: ORIGIN };
  #glide = null;
  /** Without the rim in view nothing shrinks towards it, so nodes keep one modest size. */
  #lensing = 1;
  zoom = 1;
  shift = ORIGIN;

  get gliding() {
    return this.#glide !== null;
  }

  /** Take in a frame. Afterwards `seen` has each node's disk coordinates about the focus. */
  look({ curvature: c, position }, graph, { width, height, scale = 1 }, trueRadii, now) {
    Object.assign(this, { c, trueRadii, width, height, scale });
    const { node, point } = this.#target;
    this.focus = toDisk(c, point ?? position(node));
    if (this.#glide) {
      const t = (now - this.#glide.began) / GLIDE_MS;
      if (t < 1) this.focus = between(c, toDisk(c, this.#glide.from), this.focus, eased(t));
      else this.#glide = null;
    }
    // The same objects serve every frame: making new ones would cost more than the geometry does.
    if (this.seen?.length !== graph.size) {
      [this.seen, this.pixels] = [0, 1].map(() => Array.from({ length: graph.size }, () => ({ x: NaN, y: NaN })));
    }
    const furthest = see(this.seen, position, c, negated(this.focus));

    this.reach = Math.max(furthest, c && !trueRadii ? graph.radius / 2 : 1e-3);
    this.rim = trueRadii || !c ? Infinity : 1 / Math.sqrt(c);
    // A graph that is small beside the disk is framed by itself; otherwise the whole disk shows.
    const needed = trueRadii ? this.reach : diskRadius(c, this.reach);
    const framed = Math.min(this.rim, needed * (1.04 + 1.5 * (needed / this.rim) ** 2));
    this.#lensing = Math.max((framed / this.rim) ** 2, LEAST_LENSING);
    this.size = Math.min(width, height) / 2 - MARGIN;
    this.unit = (this.zoom * this.size) / framed;
    this.middle = { x: width / 2 + this.shift.x, y: height / 2 + this.shift.y };
    this.seen.forEach((p, node) => this.toPixels(p, this.pixels[node]));
  }

  toPixels(seen, pixel = { x: NaN, y: NaN }) {
    const radius = this.trueRadii && length(seen), unit = radius ? (this.unit * trueRadius(this.c, radius)) / radius : this.unit;
    pixel.x = this.middle.x + seen.x * unit;
    pixel.y = this.middle.y - seen.y * unit;
    return pixel;
  }

  /** The radius in pixels of the circle at true distance r from the focus. */
  ringRadius(r) {
    return this.unit * (this.trueRadii ? r : diskRadius(this.c, r));
  }

  /** How large things look at a node, from 1 in the middle to 0 at the rim. */
  magnification(node) {
    if (this.trueRadii) return LEAST_LENSING;
    const { x, y } = this.seen[node];
    return Math.min(this.zoom * (1 - this.c * (x * x + y * y)), 1) * this.#lensing;
  }

  /** The point of the plane under a pixel, in normal coordinates. */
  pointAt(pixel) {
    return toNormal(this.c, translate(this.c, this.focus, this.#seenAt(pixel)));
  }

  /** Translate the plane so that `point` lies under the pixel. */
  drag(point, pixel) {
    const focus = focusShowing(this.c, toDisk(this.c, point), this.#seenAt(pixel));
    this.#target = { point: toNormal(this.c, focus) };
    this.#glide = null;
  }

  glideTo(target) {
    if (this.focus) this.#glide = { from: toNormal(this.c, this.focus), began: performance.now() };
    this.#target = target;
    this.shift = ORIGIN;
  }

  reset() {
    this.zoom = 1;
    this.glideTo({ point: ORIGIN });
  }

  /** Zoom about a pixel. False where there is no further to go. */
  zoomBy(factor, pixel = this.middle) {
    const zoom = Math.min(Math.max(this.zoom * factor, 1), MOST_ZOOM), change = zoom / this.zoom;
    const room = (zoom - 1) * this.size;
    const moved = (axis) => this.shift[axis] + (1 - change) * (pixel[axis] - this.middle[axis]);
    const shift = { x: moved("x"), y: moved("y") }, keep = Math.min(room / length(shift) || 0, 1);
    this.middle = { x: this.middle.x - this.shift.x + shift.x * keep, y: this.middle.y - this.shift.y + shift.y * keep };
    this.shift = { x: shift.x * keep, y: shift.y * keep };
    this.zoom = zoom;
    return change !== 1;
  }

  #seenAt(pixel) {
    const p = { x: (pixel.x - this.middle.x) / this.unit, y: (this.middle.y - pixel.y) / this.unit };
    if (this.trueRadii) return toDisk(this.c, p);
    const inside = Math.min(((1 - (1 - NEAREST_TO_RIM) / this.zoom) * this.rim) / length(p), 1);
    return { x: p.x * inside, y: p.y * inside };
  }
}

/** Fills `seen` with the nodes' disk coordinates, moved by `back`. Gives the greatest true radius. */
function see(seen, position, c, back) {
  let furthest = 0;
  for (let node = 0; node < seen.length; node++) {
    const v = position(node), r = length(v), shrink = r && diskRadius(c, r) / r;
    const { x, y } = translate(c, back, { x: v.x * shrink, y: v.y * shrink });
    seen[node].x = x;
    seen[node].y = y;
    if (r > furthest) furthest = r;
  }
  return furthest;
}
