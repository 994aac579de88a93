// The whole view: toolbar, disks, timeline and charts. It draws and navigates, and measures nothing
// but the two points that a user picks.

import { figure, setText, Surface } from "./canvas.js";
import { drawFit, drawLearning } from "./charts.js";
import { colouring, firstColouring } from "./colours.js";
import { Graph } from "./graph.js";
import { Panel } from "./panel.js";
import { decode, Recording } from "./recording.js";

const HINT = "Drag to move through the space, scroll to zoom, click to centre. Shift-click two nodes to measure.";
const ASK_AGAIN_MS = 1500, SMALLEST_PANEL = 40;

export class Viewer {
  /** Pictures drawn so far. */
  paints = 0;
  /** Set by the host. Told {frames, pair} when the view needs more than the newest frame. */
  ask = () => {};
  panels = [];
  #picked = [];
  #path = null;
  #hovered = null;
  #stale = true;
  #chartsShow = "";
  #asked = 0;

  constructor(root) {
    this.root = root;
    this.part = (name) => root.querySelector(`.${name}`);
    const resized = () => {
      this.#chartsShow = "";
      this.redraw();
    };
    this.fitChart = new Surface(this.part("fit"), resized);
    this.learningChart = new Surface(this.part("learning"), resized);

    const on = (name, type, handle) =>
      this.part(name).addEventListener(type, (event) => {
        if (this.recording?.ready) handle(event.target);
        this.redraw();
      });
    for (const name of ["model", "colour"]) on(name, "change", () => {});
    on("measure", "change", () => this.#pick([]));
    on("search", "input", (box) => this.#suggest(box.value));
    on("search", "change", (box) => this.graph.find(box.value, 1).forEach((node) => this.choose(node, {})));
    on("zoom-in", "click", () => this.panels.forEach(({ lens }) => lens.zoomBy(1.6)));
    on("zoom-out", "click", () => this.panels.forEach(({ lens }) => lens.zoomBy(1 / 1.6)));
    on("reset", "click", () => {
      this.panels.forEach(({ lens }) => lens.reset());
      this.part("search").value = "";
      this.hover(null);
      this.#pick([]);
    });
    on("timeline", "input", (slider) => this.recording.seek(Number(slider.value)));
    on("play", "click", () => this.recording.togglePlaying());

    const loop = (now) => {
      if (!root.isConnected) return;
      requestAnimationFrame(loop);
      this.#tick(now);
    };
    requestAnimationFrame(loop);
  }

  /** What stays the same through a job: see `scene` in feed.py. */
  show(scene) {
    if (scene.graph.digest !== this.scene?.graph.digest) {
      this.graph = new Graph(scene.graph);
      this.part("by-label").disabled = !this.graph.labelNames.length;
      this.#hovered = null;
      this.#pick([]);
    }
    if (scene.graph.digest !== this.scene?.graph.digest || scene.target !== this.scene.target) {
      this.part("colour").value = scene.target === "depth" ? "depth" : firstColouring(this.graph);
    }
    if (scene.job !== this.scene?.job) {
      this.recording = new Recording(scene.job);
      const elements = Array.from({ length: scene.runs }, () => this.part("panel-template").content.firstElementChild.cloneNode(true));
      this.part("panels").replaceChildren(...elements);
      this.panels = elements.map((element) => new Panel(element, this));
    }
    this.scene = scene;
    const style = getComputedStyle(this.root);
    this.theme = {
      text: style.color,
      font: style.fontFamily,
      background: style.getPropertyValue("--background"),
      accent: scene.palette.accent,
    };
    this.#chartsShow = "";
    this.redraw();
  }

  receive(bytes) {
    const message = decode(bytes);
    if (message.job !== this.recording?.job) return;
    this.recording.receive(message, performance.now());
    setText(this.part("status"), message.status);
    this.root.dataset.state = message.replay ? "replay" : message.state;
    this.redraw();
  }

  redraw() {
    this.#stale = true;
  }

  hover(node) {
    this.#hovered = node;
  }

  /** A node was clicked or found: centre every disk on it, or take it as one end to measure. */
  choose(node, { shiftKey }) {
    if (shiftKey || this.part("measure").checked) {
      this.#pick(this.#picked.length === 1 && this.#picked[0] !== node ? [this.#picked[0], node] : [node]);
    } else {
      this.panels.forEach(({ lens }) => lens.glideTo({ node }));
      this.#hovered = node;
    }
  }

  #pick(nodes) {
    this.#picked = nodes;
    this.#path = nodes.length === 2 ? this.graph.path(...nodes) : null;
    this.#asked = 0;
  }

  #suggest(text) {
    this.part("suggestions").replaceChildren(...this.graph.find(text, 12).map((node) => new Option(this.graph.names[node])));
  }

  #tick(now) {
    if (!this.recording) return;
    if (now - this.#asked > ASK_AGAIN_MS) this.#askForWhatIsMissing(now);
    if (!this.recording.ready || !this.panels.every(({ surface }) => surface.width > SMALLEST_PANEL)) return;
    const moved = this.recording.advance(now);
    if (moved || this.#stale || this.panels.some(({ lens }) => lens.gliding)) this.#paint(now);
  }

  /** Messages can overtake one another and be lost, so the view asks until it has what it needs. */
  #askForWhatIsMissing(now) {
    const { job, latest, missing } = this.recording;
    const pair = this.#picked.length === 2 ? this.#picked : null;
    const wantsFrames = !latest || missing.some((keys) => keys.length);
    if (wantsFrames || (pair && String(pair) !== String(latest.pair?.nodes))) {
      this.ask({ job, frames: missing, pair });
      this.#asked = now;
    }
  }

  #paint(now) {
    const { graph, theme, recording } = this, { runs } = recording.latest;
    const moments = runs.map((_, index) => recording.at(index));
    const colourings = moments.map(({ frame }) => colouring(this.part("colour").value, graph, this.scene.palette, frame.errors));
    const scene = {
      graph,
      theme,
      trueRadii: this.part("model").value === "radii",
      marked: this.#hovered === null ? this.#picked : [...this.#picked, this.#hovered],
      pair: this.#picked.length === 2 ? this.#picked : null,
      path: this.#path,
    };
    this.panels.forEach((panel, at) => panel.draw(runs[at], moments[at], { ...scene, colouring: colourings[at] }, now));
    this.#showLegend(colourings[0].legend);
    setText(this.part("readout"), this.#readout(scene.pair, moments));
    this.#paintCharts(runs, moments);
    this.#stale = false;
    this.paints += 1;
  }

  /** Only when the playhead reaches another frame: these cost layout, and need no easing. */
  #paintCharts(runs, moments) {
    const { recording, theme } = this, epoch = Math.min(Math.max(...moments.map(({ frame }) => frame.epoch)), recording.newest);
    const showing = String([moments.map(({ frame }) => frame.key), recording.mode, recording.mode === "follow" || recording.arrivals]);
    if (showing === this.#chartsShow) return;
    this.#chartsShow = showing;
    const lastEpoch = recording.latest.lastEpoch;
    drawFit(this.fitChart, theme, runs.map(({ colour }, at) => ({ colour, fit: moments[at].frame.fit })), this.scene.target);
    drawLearning(this.learningChart, theme, runs, epoch, lastEpoch);
    Object.assign(this.part("timeline"), { max: lastEpoch, value: recording.mode === "follow" ? epoch : Math.round(recording.epoch) });
    setText(this.part("epoch"), `Epoch ${epoch} of ${lastEpoch}`);
    setText(this.part("play"), recording.mode === "play" ? "Hold" : "Replay");
  }

  #showLegend(entries) {
    const legend = this.part("legend");
    if (legend.dataset.shows === String(entries)) return;
    legend.dataset.shows = entries;
    legend.replaceChildren(
      ...entries.map(([text, colour]) => {
        const entry = Object.assign(document.createElement("span"), { textContent: text });
        entry.style.setProperty("--swatch", colour);
        return entry;
      }),
    );
  }

  #readout(pair, moments) {
    const { names, depths, labels, labelNames } = this.graph, node = this.#hovered;
    if (pair) {
      const { runs, pair: measured } = this.recording.latest;
      const known = String(measured?.nodes) === String(pair) ? measured.distances : [];
      const hops = this.#path ? `${this.#path.length - 1} hops in the graph (solid)` : "no path in the graph";
      const spans = this.panels.map((panel, at) => `${runs[at].geometry} ${panel.describeDistance(pair, known[at] ?? undefined)}`);
      return `${names[pair[0]]} to ${names[pair[1]]}: ${hops}. Geodesic (dashed): ${spans.join(", ")}.`;
    }
    if (node !== null) {
      const errors = moments.map(({ frame }) => figure(frame.errors[node])).join(" and ");
      const facts = [names[node], depths[node] >= 0 && `depth ${depths[node]}`, labelNames[labels[node]], `error ${errors} hops`];
      return facts.filter(Boolean).join(" · ");
    }
    if (this.#picked.length) return `From ${names[this.#picked[0]]}: now pick a second node.`;
    return this.part("measure").checked ? "Click or search for two nodes to measure between them." : HINT;
  }
}
