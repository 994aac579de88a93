// What the disks and the charts share.

/**
 * A canvas that follows its size on the page, and is drawn on in CSS pixels. When presenting, its
 * pixels are `scale` times as large, and so is all that is drawn on it.
 */
export class Surface {
  scale = 1;

  constructor(canvas, onResize) {
    this.canvas = canvas;
    this.context = canvas.getContext("2d", { alpha: false }); // Opaque is cheaper to composite.
    this.width = this.height = 0;
    new ResizeObserver(([{ contentRect: { width, height } }]) => {
      this.scale = Number(getComputedStyle(canvas).getPropertyValue("--hyperlens-scale")) || 1;
      [this.width, this.height] = [width / this.scale, height / this.scale];
      onResize();
    }).observe(canvas);
  }

  /** Clear it for a new picture. */
  begin(theme) {
    const { canvas, context } = this, density = devicePixelRatio * this.scale;
    const width = Math.round(this.width * density), height = Math.round(this.height * density);
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    context.setTransform(density, 0, 0, density, 0, 0);
    context.fillStyle = theme.background;
    context.fillRect(0, 0, this.width + 1, this.height + 1);
    context.font = `12px ${theme.font}`;
    context.textBaseline = "middle";
    return context;
  }
}

/** The colours and font that the page gives a viewer's root. */
export function themeOf(root, { accent }) {
  const style = getComputedStyle(root);
  return { text: style.color, font: style.fontFamily, background: style.getPropertyValue("--background"), accent };
}

/** Call `tick` with the time at each frame, for as long as `root` is on the page. */
export function everyFrame(root, tick) {
  requestAnimationFrame(function loop(now) {
    if (!root.isConnected) return;
    requestAnimationFrame(loop);
    tick(now);
  });
}

/** From 0 to 1 as t goes from 0 to 1, slowly at both ends. */
export const eased = (t) => (t <= 0 ? 0 : t >= 1 ? 1 : t * t * (3 - 2 * t));

export function stroke(context, colour, { width = 1, alpha = 1, dash = [] } = {}) {
  Object.assign(context, { strokeStyle: colour, lineWidth: width, globalAlpha: alpha });
  context.setLineDash(dash);
  context.stroke();
  context.globalAlpha = 1;
}

export function circle(context, x, y, radius) {
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
}

/** Adds a triangle to a path. `heading` is in pixels' terms, and so turns clockwise. */
export function traceArrowHead(pen, tip, heading, size) {
  pen.moveTo(tip.x, tip.y);
  for (const turn of [-0.38, 0.38]) pen.lineTo(tip.x - size * Math.cos(heading + turn), tip.y - size * Math.sin(heading + turn));
}

export function write(context, text, x, y, colour, { align = "center", alpha = 1 } = {}) {
  Object.assign(context, { fillStyle: colour, textAlign: align, globalAlpha: alpha });
  context.fillText(text, x, y);
  context.globalAlpha = 1;
}

/** 1, 2 or 5 times a power of ten, and at least `rough`. */
export function roundStep(rough) {
  const power = 10 ** Math.floor(Math.log10(rough));
  return power * [1, 2, 5, 10].find((multiple) => multiple * power >= rough);
}

export function rounded(value, digits) {
  return Number.isFinite(value) ? String(Number(value.toPrecision(Math.min(digits, 15)))) : "–";
}

export const figure = (value) => rounded(value, 3);

/** Set as text, so that no name is ever read as markup, and only when it changes. */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** Entries are [text, colour, class]. */
export function setLegend(legend, entries) {
  if (legend.dataset.shows === String(entries)) return;
  legend.dataset.shows = entries;
  legend.replaceChildren(
    ...entries.map(([text, colour, className = ""]) => {
      const entry = Object.assign(document.createElement("span"), { textContent: text, className });
      entry.style.setProperty("--swatch", colour);
      return entry;
    }),
  );
}
