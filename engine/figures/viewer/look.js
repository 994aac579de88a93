// The choices that change how a disk is shown and nothing else. A host can keep them in its address.

import { firstColouring } from "./colours.js";

export class Look {
  /** Set by the host. Told {disk, colour, slow} at each change, with "" for what is usual. */
  tell = () => {};
  #disk;
  #colour;
  #slow;
  #usualColour;
  #offered;
  /** What the host was last told, until it asks for just that. */
  #told = null;

  constructor(root, onChange) {
    [this.#disk, this.#colour, this.#slow] = [".model", ".colour", ".slow"].map((name) => root.querySelector(name));
    for (const control of [this.#disk, this.#colour, this.#slow]) {
      control?.addEventListener("change", () => {
        onChange();
        this.#told = { disk: this.trueRadii ? "radii" : "", colour: this.colour === this.#usualColour ? "" : this.colour, slow: this.slow ? "true" : "" };
        this.tell(this.#told);
      });
    }
  }

  get trueRadii() {
    return this.#disk.value === "radii";
  }

  get colour() {
    return this.#colour.value;
  }

  get slow() {
    return Boolean(this.#slow?.checked);
  }

  /** Offer the colourings that a scene has, and take on what the host wants, as far as it is there. */
  offer(graph, { graph: { digest }, task }, asked) {
    // The host's answer to an earlier change must not undo a later one.
    if (this.#told && Object.entries(this.#told).every(([name, value]) => asked?.[name] === value)) this.#told = null;
    const wanted = this.#told ?? asked;
    const offered = JSON.stringify([digest, task.target, wanted]);
    if (offered === this.#offered) return;
    this.#offered = offered;
    this.#colour.querySelector(".by-label").disabled = !task.labelNames.length;
    this.#colour.querySelector(".by-target").hidden = !task.targets;
    this.#usualColour = firstColouring(graph, task);
    const possible = [...this.#colour.options].some(({ value, disabled, hidden }) => value === wanted?.colour && !disabled && !hidden);
    this.#colour.value = possible ? wanted.colour : this.#usualColour;
    if (!wanted) return;
    this.#disk.value = wanted.disk === "radii" ? "radii" : "disk";
    if (this.#slow) this.#slow.checked = wanted.slow === "true";
  }
}
