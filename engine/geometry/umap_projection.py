"""UMAP of an embedding into the hyperbolic plane. Slow to start, so only ever run on request."""

import warnings
from concurrent.futures import Future, ThreadPoolExecutor

import torch
from torch import Tensor

from engine.errors import InputError
from engine.geometry.space import Space

MIN_NODES, MAX_NODES = 5, 5000

# One at a time: numba's fallback threading layer kills the process when two threads enter it.
_worker = ThreadPoolExecutor(max_workers=1, thread_name_prefix="hyperlens-umap")


def start_umap(space: Space, points: Tensor) -> Future[Tensor]:
    """Lay out `(dim, nodes)` points in the background, as normal coordinates at curvature −1."""
    nodes = points.shape[-1]
    if not MIN_NODES <= nodes <= MAX_NODES:
        raise InputError(
            f"UMAP takes {MIN_NODES} to {MAX_NODES:,} nodes; this graph has {nodes:,}."
        )
    return _worker.submit(_lay_out, space, points)


def _lay_out(space: Space, points: Tensor) -> Tensor:
    from umap import UMAP

    reducer = UMAP(
        metric="precomputed",  # UMAP's own Poincaré metric assumes c = 1.
        output_metric="hyperboloid",
        n_neighbors=min(15, points.shape[-1] - 1),
        random_state=0,
        n_jobs=1,
        compatibility_layout=True,
    )
    warnings.filterwarnings("ignore", "using precomputed metric", UserWarning)
    space_part = reducer.fit_transform(space.all_distances(points).numpy())
    return Space(1.0).lower(torch.from_numpy(space_part).double().T)
