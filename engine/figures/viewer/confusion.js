// One run's confusion matrix.

import { circle, write } from "./canvas.js";

const TOP = 4, BOTTOM = 34, TITLE = 16, WIDEST_NAME = 96, ROOM_FOR_TEXT = 15;

/** Rows and columns carry a dot in their class's colour on the disk. */
export function drawConfusion(surface, theme, { fit: { counts }, colour }, names, classColours) {
  const context = surface.begin(theme), size = counts.length;
  const high = (surface.height - TOP - BOTTOM) / size, named = high >= ROOM_FOR_TEXT;
  const labels = names.map((name) => (named ? shortened(context, name) : ""));
  const left = TITLE + 16 + Math.max(...labels.map((label) => context.measureText(label).width));
  const wide = Math.min((surface.width - left - 2) / size, 2 * high), bottom = TOP + size * high;

  counts.forEach((row, truth) => {
    const total = row.reduce((a, b) => a + b), y = TOP + (truth + 0.5) * high;
    row.forEach((count, guess) => {
      const share = count && count / total, x = left + (guess + 0.5) * wide, gap = named ? 1 : 0;
      Object.assign(context, { fillStyle: colour, globalAlpha: 0.05 + 0.9 * Math.sqrt(share) * (count > 0) });
      context.fillRect(x - wide / 2, y - high / 2, wide - gap, high - gap);
      const fits = named && context.measureText(count).width < wide;
      if (count && fits) write(context, count, x, y, share > 0.5 ? "white" : theme.text);
    });
    Object.assign(context, { fillStyle: classColours[truth % classColours.length], globalAlpha: 1 });
    for (const [a, b] of [[left - 7, y], [left + (truth + 0.5) * wide, bottom + 8]]) {
      circle(context, a, b, Math.min(high / 2, 4));
      context.fill();
    }
    write(context, labels[truth], left - 14, y, theme.text, { align: "right", alpha: 0.85 });
  });
  write(context, "Predicted class", left + (size * wide) / 2, surface.height - 8, theme.text, { alpha: 0.7 });
  context.save();
  context.rotate(-Math.PI / 2);
  write(context, "True class", -(TOP + bottom) / 2, 7, theme.text, { alpha: 0.7 });
  context.restore();
}

function shortened(context, name) {
  const share = WIDEST_NAME / context.measureText(name).width;
  return share >= 1 ? name : `${name.slice(0, Math.floor(name.length * share) - 1)}…`;
}
