// The graph as the viewer needs it: for finding nodes, paths and branches.

export class Graph {
  constructor({ names, edges, directed, negative, depths, centre, radius }) {
    Object.assign(this, { names, edges, directed, depths, centre, radius });
    this.negative = new Set(negative);
    this.size = names.length;
    this.neighbours = names.map(() => []);
    for (let at = 0; at < edges.length; at += 2) {
      this.neighbours[edges[at]].push(edges[at + 1]);
      this.neighbours[edges[at + 1]].push(edges[at]);
    }
    this.hasWords = names.some((name) => /\p{L}/u.test(name));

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
  }

  /** A shortest path, ends included; null between components. */
  path(from, to) {
    const { parents } = this.#search(to);
    if (parents[from] < 0) return null;
    const nodes = [from];
    while (nodes.at(-1) !== to) nodes.push(parents[nodes.at(-1)]);
    return nodes;
  }

  /** Nodes whose names contain the text, the shortest names first. */
  find(text, most) {
    const wanted = text.trim().toLowerCase();
    if (!wanted) return [];
    const found = [...this.names.keys()].filter((node) => this.names[node].toLowerCase().includes(wanted));
    return found.sort((a, b) => this.names[a].length - this.names[b].length).slice(0, most);
  }

  #search(start) {
    const parents = new Int32Array(this.size).fill(-1), order = [start];
    parents[start] = start;
    for (const node of order) {
      for (const next of this.neighbours[node]) {
        if (parents[next] < 0) {
          parents[next] = node;
          order.push(next);
        }
      }
    }
    return { order, parents };
  }
}
