"""Write the sample store of the present format, which every later version must still open.

Run `python tools/make_sample_store.py` once, after raising the format, and commit the folder.
"""

from pathlib import Path

from engine import Graph, Job, RunSpec
from engine.runs.job import Watching
from engine.runs.store import Store
from engine.runs.store_files import FORMAT


def main() -> None:
    folder = Path(__file__).parents[1] / "tests" / "runs" / f"store-format-{FORMAT}"
    folder.mkdir()  # A sample is never made again: it stands for what users have.
    names = ["root", "猫", "=1+1", *"abcdefg"]
    graph = Graph.from_edges("sample", [(i, (i - 1) // 2) for i in range(1, 10)], names=names)
    spec = RunSpec(model="points", epochs=10)
    Job(graph, [spec], device="cpu", store=Store(folder), watching=Watching(frames=2)).wait()
    (folder / ".lock").unlink(missing_ok=True)


if __name__ == "__main__":
    main()
