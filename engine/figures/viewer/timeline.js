// The controls and keys that move a recording's playhead.

import { setText } from "./canvas.js";
import { listenForKeys } from "./keys.js";

export class Timeline {
  /** `viewer` has the root, its parts and the recording. */
  constructor(viewer) {
    this.viewer = viewer;
    const { part, root } = viewer;
    const act = (action) => (event) => {
      if (!viewer.recording?.ready) return false;
      viewer.redraw();
      return action(viewer.recording, event);
    };
    // At the newest frame of a live run, these two are the page's, to pause and step training with.
    const keys = {
      " ": act((recording) => !recording.followsTraining && recording.togglePlaying()),
      arrowright: act((recording) => !recording.followsTraining && recording.step(1)),
      arrowleft: act((recording) => recording.step(-1)),
      s: () => part("slow").click(),
    };
    listenForKeys(document, root, keys);
    part("play").addEventListener("click", act((recording) => recording.togglePlaying()));
    part("timeline").addEventListener("input", act((recording, { target }) => recording.seek(Number(target.value))));
    part("timeline").addEventListener("keydown", (event) => {
      if (["ArrowLeft", "ArrowRight"].includes(event.key) && keys[event.key.toLowerCase()]() !== false) event.preventDefault();
    });
  }

  /** `epoch` is that of the frame whose figures are shown. */
  show(epoch) {
    const { part, recording } = this.viewer, { lastEpoch } = recording.latest;
    Object.assign(part("timeline"), { max: lastEpoch, value: recording.mode === "follow" ? epoch : Math.round(recording.epoch) });
    setText(part("epoch"), `Epoch ${epoch} of ${lastEpoch}`);
    setText(part("play"), recording.mode === "play" ? "Hold" : "Replay");
  }
}
