// The graph as the viewer needs it: for finding nodes, paths and branches.

const KINDS = { int8: Int8Array, int16: Int16Array, int32: Int32Array, float64: Float64Array };

/** Undo `packed` in scene.py. A plain list passes through. */
export function unpack(packed) {
  if (packed?.base64 === undefined) return packed;
  if (!packed.array) {
    const text = atob(packed.base64), bytes = new Uint8Array(text.length);
    for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
    packed.array = new KINDS[packed.kind](bytes.buffer);
  }
  return packed.array;
}

export class Graph {
  /** Node n's links are #links[#starts[n]] up to #links[#starts[n + 1]]. */
  #starts;
  #links;

  /** `names` is a count where the nodes go by their numbers. */
  constructor({ names, edges, lengths, unit, directed, negative, depths, centre, radius }) {
    Object.assign(this, { unit, directed, centre, radius, edges: unpack(edges), lengths: unpack(lengths), depths: unpack(depths) });
    this.names = Array.isArray(names) ? names : Array.from({ length: names }, (_, node) => String(node));
    this.negative = new Set(unpack(negative));
    this.size = this.names.length;
    this.deepest = this.depths.reduce((a, b) => Math.max(a, b), 1);
    this.hasWords = this.names.some((name) => /\p{L}/u.test(name));
    this.#index();

    const { order, parents } = this.#search(centre);
    /** Each node's place in a breadth-first search from the centre. */
    this.rank = new Int32Array(this.size);
    /** Which of the centre's neighbours a node is reached through; −1 for none. */
    this.branches = new Int32Array(this.size).fill(-1);
    /** How many nodes are reached through each node. */
    this.weights = new Int32Array(this.size).fill(1);
    order.forEach((node, place) => {
      this.rank[node] = place;
      if (place) this.branches[node] = parents[node] === centre ? place - 1 : this.branches[parents[node]];
    });
    for (const node of order.slice(1).reverse()) this.weights[parents[node]] += this.weights[node];
    this.prominences = Float32Array.from(this.weights, (weight) => weight ** 0.8);
    this.trunkFirst = this.#trunkFirst();
  }

  linksAt(node) {
    return this.#links.subarray(this.#starts[node], this.#starts[node + 1]);
  }

  /** A shortest path, ends included, with its `distance`; null between components. */
  path(from, to) {
    const { parents, distances } = this.#search(to, this.lengths);
    if (parents[from] < 0) return null;
    const nodes = [from];
    while (nodes.at(-1) !== to) nodes.push(parents[nodes.at(-1)]);
    return Object.assign(nodes, { distance: distances[from] });
  }

  /** Nodes whose names contain the text, the shortest names first. */
  find(text, most) {
    const wanted = text.trim().toLowerCase();
    if (!wanted) return [];
    const found = [...this.names.keys()].filter((node) => this.names[node].toLowerCase().includes(wanted));
    return found.sort((a, b) => this.names[a].length - this.names[b].length).slice(0, most);
  }

  #index() {
    const { edges } = this, starts = new Int32Array(this.size + 1), links = new Int32Array(edges.length);
    for (const node of edges) starts[node]++;
    for (let node = 0; node < this.size; node++) starts[node + 1] += starts[node];
    for (let end = edges.length - 1; end >= 0; end--) links[--starts[edges[end]]] = end >> 1;
    [this.#starts, this.#links] = [starts, links];
  }

  /** Breadth first. With lengths, a node is visited again whenever a shorter way to it is found. */
  #search(start, lengths) {
    const parents = new Int32Array(this.size).fill(-1), distances = new Float64Array(this.size).fill(Infinity);
    const order = [start], due = new Uint8Array(this.size), { edges } = this;
    [parents[start], distances[start]] = [start, 0];
    for (const node of order) {
      due[node] = 0;
      for (let at = this.#starts[node]; at < this.#starts[node + 1]; at++) {
        const link = this.#links[at], next = edges[2 * link] + edges[2 * link + 1] - node;
        const distance = distances[node] + (lengths ? lengths[link] : 1);
        if (distance >= distances[next]) continue;
        parents[next] = node;
        distances[next] = distance;
        if (!due[next]) order.push(next);
        due[next] = 1;
      }
    }
    return { order, parents, distances };
  }

  /** The links that lead to the most nodes first, and equals in a fixed shuffle. */
  #trunkFirst() {
    const { edges, weights } = this, count = edges.length / 2, levels = Array.from({ length: 33 }, () => []);
    const shuffled = Int32Array.from({ length: count }, (_, link) => link);
    for (let at = 0, seed = 1; at < count; at++) {
      seed = (seed * 48271) % 2147483647;
      const other = at + (seed % (count - at)), link = shuffled[other];
      shuffled[other] = shuffled[at];
      levels[Math.clz32(Math.min(weights[edges[2 * link]], weights[edges[2 * link + 1]]))].push(link);
    }
    return Int32Array.from([].concat(...levels));
  }
}
