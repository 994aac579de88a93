// One run's disk, with its captions and its pointer.

import { figure, setText, Surface } from "./canvas.js";
import { drawDisk } from "./disk.js";
import { distance, length } from "./geometry.js";
import { Lens } from "./lens.js";

const NEAR_PIXELS = 10, DRAG_PIXELS = 4;

export class Panel {
  lens = new Lens();
  #press = null;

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
        handle(event, { x: event.offsetX, y: event.offsetY });
        owner.redraw();
      }, { passive: false });

    listen("pointerdown", (event, pixel) => {
      if (event.button) return;
      canvas.setPointerCapture(event.pointerId);
      this.#press = { pixel, node: this.#nodeNear(pixel), point: this.lens.pointAt(pixel), dragged: false };
    });
    listen("pointermove", (_, pixel) => {
      const press = this.#press;
      if (!press) return owner.hover(this.#nodeNear(pixel));
      press.dragged ||= length({ x: pixel.x - press.pixel.x, y: pixel.y - press.pixel.y }) > DRAG_PIXELS;
      if (press.dragged) this.lens.drag(press.point, pixel);
    });
    listen("pointerup", (event) => {
      const press = this.#press;
      this.#press = null;
      if (!press || press.dragged) return;
      if (press.node === null) this.lens.glideTo({ point: press.point });
      else owner.choose(press.node, event);
    });
    listen("pointercancel", () => (this.#press = null));
    listen("pointerleave", () => owner.hover(null));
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

  #nodeNear(pixel) {
    let nearest = null, least = NEAR_PIXELS;
    this.lens.pixels.forEach(({ x, y }, node) => {
      const apart = Math.sqrt((x - pixel.x) ** 2 + (y - pixel.y) ** 2);
      if (apart < least) [nearest, least] = [node, apart];
    });
    return nearest;
  }
}
