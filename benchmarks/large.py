"""Memory, the first frame and the time of an epoch on large graphs: python -m benchmarks.large"""

import argparse
import multiprocessing
import resource
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import networkx as nx
import numpy as np

_EPOCHS = 20


def edges_of(shape: str, nodes: int) -> np.ndarray:
    if shape == "tree":  # Each node hangs from an earlier one, chosen at random.
        later = np.arange(1, nodes)
        return np.column_stack([np.random.default_rng(0).integers(later), later])
    return np.array(nx.barabasi_albert_graph(nodes, 3, seed=0).edges)


def measure(edges: np.ndarray, task: str, model: str) -> tuple[float, float, float]:
    """In a process of its own: peak GB, seconds to the first frame, and seconds an epoch.

    The run is taken to its end, so that the peak includes its evaluation and storing.
    """
    from engine import Graph, Job, RunSpec
    from engine.runs.job import Watching
    from engine.runs.store import Store

    graph, spec = Graph.from_edges("large", edges), RunSpec(task=task, model=model, epochs=_EPOCHS)
    with tempfile.TemporaryDirectory() as folder:
        began = time.perf_counter()
        job = Job(graph, [spec], store=Store(Path(folder)), watching=Watching(frames=1)).start()
        while not job.runs[0].frames and not job.ended:
            time.sleep(0.02)
        first_frame = time.perf_counter() - began
        (result,) = job.wait()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
    return peak, first_frame, result.train_seconds / (_EPOCHS + 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nodes", type=int, default=100_000)
    parser.add_argument("--model", default="hgcn")
    options = parser.parse_args()
    print(
        "| Graph | Task | Peak memory | First frame | An epoch | At a tenth of the nodes | Ratio |"
    )
    print("|---" * 7 + "|")
    fresh = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, fresh, max_tasks_per_child=1) as pool:
        for shape in ("tree", "scale-free"):
            sizes = [edges_of(shape, nodes) for nodes in (options.nodes, options.nodes // 10)]
            for task in ("pdp", "lp"):
                (peak, first, epoch), (_, _, small) = (
                    pool.submit(measure, edges, task, options.model).result() for edges in sizes
                )
                print(
                    f"| {shape} | `{task}` | {peak:.2f} GB | {first:.1f} s | {1e3 * epoch:.0f} ms "
                    f"| {1e3 * small:.1f} ms | {epoch / small:.1f} |",
                    flush=True,
                )


if __name__ == "__main__":
    main()
