// One run's disk, with its captions and its pointer.

import { figure, setText, Surface } from "./canvas.js";
import { drawDisk } from "./disk.js";
import { distance } from "./geometry.js";
import { Lens } from "./lens.js";

const NEAR_PIXELS = 10, DRAG_PIXELS = 4, FINGER_WIDTHS = 2;

export class Panel {
  lens = new Lens();
  #press = null;
  /** Where each pointer that is down was last. Two make a pinch. */
  #down = new Map();

  /** `owner` hears of what concerns every panel: hover(node), choose(node, event) and redraw(). */
  constructor(element, owner) {
    this.element = element;
    this.owner = owner;
    this.part = (name) => element.querySelector(`.${name}`);
    const canvas = element.querySelector("canvas");
    this.surface = new Surface(canvas, () => owner.redraw());
    const listen = (type, handle) =>
      canvas.addEventListener(type, (event) => {
        if (!this.lens.pixels) return;
        handle(event, { x: event.offsetX / this.surface.scale, y: event.offsetY / this.surface.scale });
        owner.redraw();
      }, { passive: false });

    listen("pointerdown", (event, pixel) => {
      if (event.button) return;
      canvas.setPointerCapture(event.pointerId);
      this.#down.set(event.pointerId, pixel);
      const blunt = event.pointerType === "touch" ? FINGER_WIDTHS : 1;
      const press = { pixel, blunt, node: this.#nodeNear(pixel, blunt), point: this.lens.pointAt(pixel), dragged: false };
      this.#press = this.#down.size === 1 ? press : null;
    });
    listen("pointermove", ({ pointerId }, pixel) => {
      const press = this.#press;
      if (!this.#down.has(pointerId)) return owner.hover(this.#nodeNear(pixel));
      const other = [...this.#down].find(([id]) => id !== pointerId)?.[1];
      if (this.#down.size === 2) this.#pinch(other, this.#down.get(pointerId), pixel);
      this.#down.set(pointerId, pixel);
      if (!press) return;
      press.dragged ||= pixelsApart(pixel, press.pixel) > DRAG_PIXELS * press.blunt;
      if (press.dragged) this.lens.drag(press.point, pixel);
    });
    const lift = ({ pointerId }) => {
      this.#down.delete(pointerId);
      this.#press = null;
    };
    listen("pointerup", (event) => {
      const press = this.#press;
      lift(event);
      if (!press || press.dragged) return;
      if (press.node === null) this.lens.glideTo({ point: press.point });
      else owner.choose(press.node, event);
    });
    listen("pointercancel", lift);
    // A finger leaves as it lifts, and what it tapped should still be described.
    listen("pointerleave", ({ pointerType }) => pointerType === "touch" || owner.hover(null));
    // Fully zoomed out, the wheel goes on to scroll the page.
    listen("wheel", (event, pixel) => this.lens.zoomBy(Math.exp(-event.deltaY / 400), pixel) && event.preventDefault());
  }

  draw(run, moment, scene, now) {
    this.moment = moment;
    this.lens.look(moment, scene.graph, this.surface, scene.trueRadii, now);
    drawDisk(this.surface, this.lens, scene, moment.frame.masses);

    const { frame } = moment;
    this.element.style.setProperty("--series", run.colour);
    setText(this.part("title"), run.title);
    setText(this.part("scores"), `${frame.part}: ${frame.scores}`);
    setText(this.part("remarks"), frame.remarks.join(" · "));
  }

  /** How far apart two nodes are: in the full space where the engine has said, else as drawn. */
  describePair(pair, { distance: inFullSpace, chances } = {}, directed, unit = "hops") {
    const { projected, head } = this.moment.frame;
    const drawn = distance(this.lens.c, ...pair.map((node) => this.lens.seen[node]));
    const full = projected ? (this.moment.isNewest ? inFullSpace : undefined) : drawn;
    if (full === undefined) return `${figure(drawn)} as projected`;
    const [there, back] = this.moment.isNewest && chances ? chances.map(figure) : [];
    const link = there && (directed ? `p(→) ${there} against p(←) ${back}` : `p(edge) ${there}`);
    const asides = [head && `predicts ${figure(head[0] * full + head[1])} ${unit}`, link, projected && `${figure(drawn)} as projected`].filter(Boolean);
    return asides.length ? `${figure(full)} (${asides.join("; ")})` : figure(full);
  }

  /** One finger has moved, while the other is `still`. Zoom as they part, about the still one. */
  #pinch(still, from, to) {
    const factor = pixelsApart(still, to) / pixelsApart(still, from);
    if (factor > 0 && factor < Infinity) this.lens.zoomBy(factor, still);
  }

  #nodeNear(pixel, blunt = 1) {
    let nearest = null, least = NEAR_PIXELS * blunt;
    this.lens.pixels.forEach((place, node) => {
      const apart = pixelsApart(place, pixel);
      if (apart < least) [nearest, least] = [node, apart];
    });
    return nearest;
  }
}

const pixelsApart = (p, q) => Math.sqrt((p.x - q.x) ** 2 + (p.y - q.y) ** 2);
