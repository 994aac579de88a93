"""Film the default run and its flat twin for the README: `python -m tools.make_animation`.

The pictures are Chromium's, of an exported replay. Runs come from the store where it has them.
"""

import io
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.browser import VIEWER, chromium
from engine import Job, RunSpec, load_graph, replay_html
from engine.training.resolve import flat_twin

ANIMATION = Path(__file__).parents[1] / "docs" / "train.webp"
PICTURES, PICTURE_MS, LAST_MS = 50, 120, 2500
_ONLY_THE_DISKS = """header, .toolbar, .footer, .play, .transport label {display: none}
.remarks {font-size: 11px}"""
_SEEK = f"""async (epoch) => {{
  const viewer = {VIEWER}, before = viewer.paints;
  viewer.recording.seek(epoch);
  viewer.redraw();
  while (viewer.paints === before) await new Promise(requestAnimationFrame);
}}"""


def film(html: str, epochs: int) -> list[Image.Image]:
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 840, "height": 450})
        page.set_content(html)
        page.add_style_tag(content=_ONLY_THE_DISKS)
        page.wait_for_function(f"{VIEWER}?.paints")
        pictures: list[Image.Image] = []
        for epoch in np.linspace(0, epochs, PICTURES):
            page.evaluate(_SEEK, epoch)
            pictures.append(Image.open(io.BytesIO(page.screenshot())))
    return pictures


def main() -> None:
    graph, spec = load_graph("tree"), RunSpec()
    curved, flat = Job(graph, [spec, flat_twin(graph, spec) or spec]).wait()
    first, *others = film(replay_html(curved, graph, twin=flat), curved.epochs)
    times = [PICTURE_MS] * len(others) + [LAST_MS]
    first.save(ANIMATION, save_all=True, append_images=others, duration=times, loop=0, quality=45)
    print(f"Wrote {ANIMATION}: {ANIMATION.stat().st_size:,} bytes.")


if __name__ == "__main__":
    main()
