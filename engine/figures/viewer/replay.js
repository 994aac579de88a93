// The viewer's host in an exported file: it stands in for the page and the server. See replay.py.

import { distanceInFullSpace } from "./geometry.js";
import { unpack } from "./graph.js";
import { listenForKeys } from "./keys.js";
import { Viewer } from "./viewer.js";

async function carried(id) {
  const squeezed = new Blob([unpack({ kind: "int8", base64: document.getElementById(id).textContent })]);
  return new Response(squeezed.stream().pipeThrough(new DecompressionStream("gzip")));
}

/** As answers.py does, but with no link's chance: its decoders are not in the file. */
function answerFromFile({ points, neighbourhoods }, { recording: { latest }, graph }, { pair, node }) {
  const aboutPair = (run, at) => {
    if (!points[at]) return {};
    const all = unpack(points[at]), dims = all.length / graph.size;
    const ends = pair.map((end) => all.subarray(end * dims, (end + 1) * dims));
    return { distance: distanceInFullSpace(run.frames.at(-1).curvature, ...ends) };
  };
  const row = ([kind, { starts, nodes }]) => [kind, unpack(nodes).subarray(unpack(starts)[node], unpack(starts)[node + 1])];
  latest.pair = pair && { nodes: pair, runs: latest.runs.map(aboutPair) };
  latest.around = node === null ? null : { node, kinds: Object.fromEntries(Object.entries(neighbourhoods).map(row)) };
}

async function playFile() {
  const about = await (await carried("about")).json(), frames = await (await carried("frames")).arrayBuffer();
  const wishes = Object.fromEntries(new URLSearchParams(location.search || location.hash.slice(1)));
  const viewer = new Viewer(document.querySelector(".viewer")), { classList } = document.documentElement;
  window.hyperlens = { viewer };
  viewer.knowsNeighbourhoods = Boolean(about.neighbourhoods);
  viewer.ask = (question) => {
    answerFromFile(about, viewer, question);
    viewer.redraw();
  };

  const present = document.getElementById("present"), darkness = matchMedia("(prefers-color-scheme: dark)");
  const dress = () => {
    classList.toggle("presenting", present.checked);
    classList.toggle("dark", wishes.theme === "dark" || (wishes.theme !== "light" && darkness.matches));
    viewer.show(about.scene, wishes);
  };
  present.checked = wishes.present === "true";
  for (const source of [present, darkness]) source.addEventListener("change", dress);
  listenForKeys(window, present, { p: () => present.click(), escape: () => present.checked && present.click() });
  dress();
  viewer.receive(frames);
  if (Number(wishes.epoch) >= 0) viewer.recording.seek(Number(wishes.epoch));
}

playFile();
