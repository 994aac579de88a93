// The whole view: toolbar, disks, timeline and charts. It draws and navigates, and measures nothing
// but the two points that a user picks.

import { everyFrame, rounded, setLegend, setText, Surface, themeOf } from "./canvas.js";
import { chartsFor } from "./charts.js";
import { colouring, errorScale, targetScale } from "./colours.js";
import { isThinned } from "./edges.js";
import { Graph, unpack } from "./graph.js";
import { Look } from "./look.js";
import { Panel } from "./panel.js";
import { decode, Recording } from "./recording.js";
import { Timeline } from "./timeline.js";

const HINT = "Drag to move through the space, scroll to zoom, click to centre. Shift-click two nodes to measure.";
const ASK_AGAIN_MS = 1500, SMALLEST_PANEL = 40;
/** Summed over frames. A long replay comes in parts, so that the page stays quick. */
const NODES_AN_ANSWER = 200000;

export class Viewer {
  /** Pictures drawn so far. */
  paints = 0;
  /** Set by the host. Told {frames, pair, node} when the view needs more than the newest frame. */
  ask = () => {};
  /** Cleared by a host that cannot tell a node's neighbourhoods. */
  knowsNeighbourhoods = true;
  panels = [];
  #charts = [];
  #picked = [];
  #path = null;
  #hovered = null;
  /** The node of a directed graph whose neighbourhoods are shown. */
  #studied = null;
  #stale = true;
  #chartsShow = "";
  #asked = 0;

  constructor(root) {
    this.root = root;
    this.part = (name) => root.querySelector(`.${name}`);
    this.look = new Look(root, () => this.redraw());
    this.timeline = new Timeline(this);

    const on = (name, type, handle) =>
      this.part(name).addEventListener(type, (event) => {
        if (this.recording?.ready) handle(event.target);
        this.redraw();
      });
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

    everyFrame(root, (now) => this.#tick(now));
  }

  /** What stays the same through a job: see scene.py. `look` is as look.js tells it. */
  show(scene, look) {
    if (scene.graph.digest !== this.scene?.graph.digest) {
      this.graph = new Graph(scene.graph);
      this.#hovered = null;
      this.#pick([]);
    }
    this.look.offer(this.graph, scene, look);
    if (scene.job !== this.scene?.job) {
      this.recording = new Recording(scene.job);
      setText(this.part("notice"), "");
      const elements = Array.from({ length: scene.runs }, () => this.part("panel-template").content.firstElementChild.cloneNode(true));
      this.part("panels").replaceChildren(...elements);
      this.panels = elements.map((element) => new Panel(element, this));
      this.heldOut = new Set(unpack(scene.task.heldOut));
      this.part("charts").replaceChildren();
      this.#charts = chartsFor(scene).map((chart) => this.#mount(chart));
    }
    this.scene = scene;
    this.theme = themeOf(this.root, scene.palette);
    this.#chartsShow = "";
    this.redraw();
  }

  receive(bytes) {
    const message = decode(bytes);
    if (message.job !== this.recording?.job) return;
    if (message.answers || !this.recording.latest) this.#asked = 0;
    this.recording.receive(message, performance.now());
    setText(this.part("status"), message.status);
    setText(this.part("notice"), message.notice);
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
      this.#studied = this.graph.directed && this.knowsNeighbourhoods && node !== this.#studied ? node : null;
      this.#asked = 0;
    }
  }

  #mount({ name, title, note, draw }) {
    const element = this.part("chart-template").content.firstElementChild.cloneNode(true), canvas = element.querySelector("canvas");
    setText(element.querySelector("b"), title);
    setText(element.querySelector("span"), note);
    Object.assign(canvas, { className: name, ariaLabel: title });
    this.part("charts").append(element);
    const resized = () => {
      this.#chartsShow = "";
      this.redraw();
    };
    return { draw, surface: new Surface(canvas, resized) };
  }

  #pick(nodes) {
    this.#picked = nodes;
    this.#studied = null;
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
    const moved = this.recording.advance(now, this.look.slow);
    if (moved || this.#stale || this.panels.some(({ lens }) => lens.gliding)) this.#paint(now);
  }

  /** Messages can overtake one another and be lost, so the view asks until it has what it needs. */
  #askForWhatIsMissing(now) {
    const { job, latest, missing } = this.recording;
    const pair = this.#picked.length === 2 ? this.#picked : null;
    const wantsFrames = !latest || missing.some((keys) => keys.length);
    const node = this.#studied;
    if (wantsFrames || (pair && String(pair) !== String(latest.pair?.nodes)) || (node !== null && node !== latest.around?.node)) {
      const most = Math.ceil(NODES_AN_ANSWER / this.graph.size / this.panels.length);
      this.ask({ job, frames: missing.map((keys) => keys.slice(0, most)), pair, node });
      this.#asked = now;
    }
  }

  #paint(now) {
    const { graph, theme, recording } = this, { runs } = recording.latest;
    const moments = runs.map((_, index) => recording.at(index));
    const colourings = moments.map(({ frame }) => colouring(this.look.colour, graph, this.scene, frame.errors));
    const scene = {
      graph,
      heldOut: this.heldOut,
      theme,
      trueRadii: this.look.trueRadii,
      marked: [...this.#picked, this.#hovered, this.#studied].filter((node) => node !== null),
      neighbourhoods: this.#neighbourhoods(),
      pair: this.#picked.length === 2 ? this.#picked : null,
      path: this.#path,
    };
    this.panels.forEach((panel, at) => panel.draw(runs[at], moments[at], { ...scene, colouring: colourings[at] }, now));
    setLegend(
      this.part("legend"),
      scene.neighbourhoods?.map(({ kind, nodes, colour }) => [`${kind} (${nodes.length})`, colour]) ?? [
        ...colourings[0].legend,
        ...[
          this.heldOut.size && ["held-out edge", theme.text, "line"],
          graph.negative.size && ["negative arc", theme.accent, "line"],
          isThinned(graph) && ["edges thinned (zoom for more)", this.scene.palette.missing, "line"],
          moments[0].frame.masses.length && ["size shows mass", this.scene.palette.missing],
        ].filter(Boolean),
      ],
    );
    const readout = this.#readout(scene.pair, moments);
    setText(this.part("readout"), readout);
    setText(this.part("hint"), readout ? "" : graph.directed && this.knowsNeighbourhoods ? HINT.replace("click to centre", "click a node for its neighbourhoods") : HINT);
    this.#paintCharts(runs, moments);
    this.#stale = false;
    this.paints += 1;
  }

  #neighbourhoods() {
    const { around } = this.recording.latest;
    if (around?.node !== this.#studied) return null;
    return Object.entries(around.kinds).map(([kind, nodes], at) => ({ kind, nodes, colour: this.scene.palette.neighbourhoods[at] }));
  }

  /** Only when the playhead reaches another frame: these cost layout, and need no easing. */
  #paintCharts(runs, moments) {
    const { recording, theme } = this, epoch = Math.min(Math.max(...moments.map(({ frame }) => frame.epoch)), recording.newest);
    const showing = String([moments.map(({ frame }) => frame.key), recording.mode, recording.mode === "follow" || recording.arrivals]);
    if (showing === this.#chartsShow) return;
    this.#chartsShow = showing;
    const lastEpoch = recording.latest.lastEpoch;
    const series = runs.map((run, at) => ({ ...run, fit: moments[at].frame.fit }));
    for (const { draw, surface } of this.#charts) if (surface.width) draw(surface, theme, series, { epoch, lastEpoch });
    this.timeline.show(epoch);
  }

  #readout(pair, moments) {
    const { names, depths, unit } = this.graph, { task } = this.scene, node = this.#hovered;
    if (pair) {
      const { runs, pair: measured } = this.recording.latest;
      const known = String(measured?.nodes) === String(pair) ? measured.runs : [];
      const way = this.#path ? `${rounded(this.#path.distance, unit === "hops" ? 9 : 3)} ${unit} in the graph (solid)` : "no path in the graph";
      const spans = this.panels.map((panel, at) => `${runs[at].geometry} ${panel.describePair(pair, known[at], this.graph.directed, unit)}`);
      return `${names[pair[0]]} to ${names[pair[1]]}: ${way}. Geodesic (dashed): ${spans.join(", ")}.`;
    }
    if (node !== null) {
      const { words } = errorScale(this.graph, task), label = task.labelNames[unpack(task.labels)[node]];
      const targets = task.targets && targetScale(task), target = Number.isFinite(targets?.values[node]) && `target ${targets.words(targets.values[node])}`;
      const errors = moments.map(({ frame }) => frame.errors[node]).filter(Number.isFinite).map(words).join(" and ");
      const facts = [...new Set([names[node], depths[node] >= 0 && `depth ${depths[node]}`, label]), target, errors];
      return facts.filter(Boolean).join(" · ");
    }
    if (this.#picked.length) return `From ${names[this.#picked[0]]}: now pick a second node.`;
    if (this.part("measure").checked) return "Click or search for two nodes to measure between them.";
    if (this.#studied !== null) return `The neighbourhoods of ${names[this.#studied]}, at k = 1. Click it again to see all.`;
    return "";
  }
}
