// The frames of one job that have reached the browser, and a playhead among them.

const REPLAY_MS = 8000, SLOW_REPLAY_MS = 32000;
/** The key of a result's last frame, as in feed.py. */
const FINAL = -1;

export class Recording {
  epoch = 0;
  /** "follow" the newest frame, "play" through the frames, or "hold" still. */
  mode = "follow";
  /** How many frames have arrived that were newer than all before them. */
  arrivals = 0;
  #frames = [];
  #chase = { from: 0, began: 0, lasts: 100 };
  #tick = 0;

  constructor(job) {
    this.job = job;
  }

  /** Take in a decoded message. */
  receive(message, now) {
    const before = this.newest;
    if (!this.latest && message.replay) this.mode = "play";
    this.latest = message;
    this.#frames = message.runs.map((run, index) => {
      const held = this.#frames[index] ?? [], kept = new Set(run.keys);
      const inUse = held.findLast((frame) => frame.epoch <= this.epoch)?.epoch ?? 0;
      const frames = [...held.filter((frame) => kept.has(frame.key) || frame.epoch >= inUse), ...run.frames];
      // A run that is stopped ends at its last scored epoch, which a live frame may have passed.
      const end = frames.findLast((frame) => frame.key === FINAL)?.epoch ?? Infinity;
      const byEpoch = new Map(frames.filter((frame) => frame.epoch <= end).map((frame) => [frame.epoch, frame]));
      return [...byEpoch.values()].sort((a, b) => a.epoch - b.epoch);
    });
    // Earlier frames can arrive later, and must not take the picture back to them.
    if (this.ready && this.mode === "follow") this.epoch = Math.max(this.epoch, Math.min(...this.#frames.map(([first]) => first.epoch)));
    if (this.newest !== before) {
      this.arrivals += this.#frames[0].filter((frame) => frame.epoch > before).length;
      const longest = message.state === "training" ? 2000 : 400;
      this.#chase = { from: this.epoch, began: now, lasts: Math.min((now - this.#chase.began) * 1.2, longest) };
    }
  }

  get ready() {
    return this.#frames.length > 0 && this.#frames.every((frames) => frames.length);
  }

  /** The last epoch to show. A run from the store keeps pace with one that is still training. */
  get newest() {
    const training = this.#frames.filter((_, run) => !this.latest.runs[run].ended);
    return Math.max(-1, ...(training.length ? training : this.#frames).map((frames) => frames.at(-1)?.epoch ?? -1));
  }

  /** For each run, the keys of frames that could be shown now and have not arrived. */
  get missing() {
    return (this.latest?.runs ?? []).map((run, index) => {
      const held = new Set(this.#frames[index].map((frame) => frame.key));
      const following = !run.ended && this.mode === "follow" && this.latest.state === "training";
      const needed = [...run.keys.slice(-1), ...(following ? [] : run.keys.slice(0, -1))];
      return needed.filter((key) => !held.has(key));
    });
  }

  /** Whether the playhead is at the newest frame of a run that has not ended. */
  get followsTraining() {
    return this.mode === "follow" && ["training", "paused", "waiting"].includes(this.latest.state);
  }

  seek(epoch) {
    this.mode = epoch >= this.newest ? "follow" : "hold";
    this.epoch = this.#chase.from = Math.min(epoch, this.newest);
  }

  /** Hold at the next frame (1) or the one before (−1). */
  step(direction) {
    const epochs = [...this.latest.runs.flatMap(({ keys }) => keys.filter((key) => key >= 0)), this.newest];
    const beyond = epochs.filter((epoch) => direction * (epoch - this.epoch) > 0);
    this.seek(beyond.length ? (direction > 0 ? Math.min : Math.max)(...beyond) : this.epoch);
  }

  togglePlaying() {
    if (this.mode === "follow") this.epoch = 0;
    this.mode = this.mode === "play" ? "hold" : "play";
  }

  /** Move the playhead on, and say whether it moved. */
  advance(now, slowly) {
    const before = this.epoch, elapsed = Math.min(now - this.#tick, 100);
    this.#tick = now;
    if (this.mode === "follow") {
      const { from, began, lasts } = this.#chase, t = Math.max((now - began) / lasts, 0);
      this.epoch = t < 1 ? from + (this.newest - from) * t : this.newest;
    } else if (this.mode === "play") {
      this.epoch += (this.newest * elapsed) / (slowly ? SLOW_REPLAY_MS : REPLAY_MS);
      if (this.epoch >= this.newest) this.seek(this.newest);
    }
    return this.epoch !== before;
  }

  /** A run at the playhead: the figures of its frame there, with positions eased to the next. */
  at(run) {
    const frames = this.#frames[run];
    const index = Math.max(frames.findLastIndex((frame) => frame.epoch <= this.epoch), 0);
    const frame = frames[index], next = frames[index + 1] ?? frame;
    const t = next === frame ? 0 : Math.max((this.epoch - frame.epoch) / (next.epoch - frame.epoch), 0);
    const mix = (a, b) => a + (b - a) * t, from = frame.picture, to = next.picture;
    return {
      frame,
      isNewest: next === frame,
      curvature: mix(frame.curvature, next.curvature),
      position: (node) => ({ x: mix(from[2 * node], to[2 * node]), y: mix(from[2 * node + 1], to[2 * node + 1]) }),
    };
  }
}

/** Undo `encode` in feed.py. */
export function decode(bytes) {
  const buffer = new Uint8Array(bytes).buffer; // A copy, since typed arrays need an aligned start.
  const headerLength = new DataView(buffer).getUint32(0, true);
  const message = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, headerLength)));
  let offset = 4 + headerLength;
  const take = (Kind, count) => {
    const end = offset + count * Kind.BYTES_PER_ELEMENT, values = new Kind(buffer.slice(offset, end));
    offset = end;
    return values;
  };
  for (const frame of message.runs.flatMap((run) => run.frames)) {
    frame.picture = take(frame.precise ? Float64Array : Float32Array, 2 * message.nodes);
    frame.errors = take(Float32Array, message.nodes);
    frame.masses = take(Float32Array, frame.massCount);
  }
  return message;
}
