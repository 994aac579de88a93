"""Steady two-dimensional pictures of a changing embedding."""

import torch
from torch import Tensor

from engine.geometry.functions import norm
from engine.geometry.space import Space

_SAMPLED_PAIRS, _SAMPLED_NODES, _STEPS_TO_THE_MEAN = 1000, 1000, 3
_FIRST_ITERATIONS, _LATER_ITERATIONS = 30, 2


class Camera:
    """Follows one run from frame to frame, with one node, or else the mean point, at the centre.

    In two dimensions the picture is an isometric copy. In more, it is the hyperboloid's shadow on
    the plane of the two principal directions. That plane is nudged on from the last frame and not
    solved afresh, since nearly equal directions would otherwise swap and make the picture jump.
    """

    def __init__(self, centre: int | None, nodes: int) -> None:
        self._centre = centre
        self._generator = torch.Generator().manual_seed(0)
        self._pairs = torch.randint(nodes, (2, _SAMPLED_PAIRS), generator=self._generator)
        self._plane: Tensor | None = None
        self._last: Tensor | None = None

    def picture(self, space: Space, points: Tensor) -> tuple[Tensor, float | None]:
        """Normal coordinates `(2, nodes)`, and a projection's mean relative error in distance."""
        centred = centre_on(space, points, self._centre)
        if len(points) <= 2:
            padded = torch.nn.functional.pad(centred, (0, 0, 0, 2 - len(points)))
            return self._steady(padded), None
        plane = self._follow_plane(centred).T
        # Flat points have no radius limit, and those of a diverging run would overflow a lift.
        shadow = plane @ centred if space.flat else space.lower(plane @ space.lift(centred)[1])
        return self._steady(shadow), self._distance_error(space, centred, shadow)

    def _follow_plane(self, points: Tensor) -> Tensor:
        plane, iterations = self._plane, _LATER_ITERATIONS
        if plane is None or len(plane) != len(points):
            plane = torch.randn(len(points), 2, dtype=points.dtype, generator=self._generator)
            iterations = _FIRST_ITERATIONS
        for _ in range(iterations):
            plane = torch.linalg.qr(points @ (points.T @ plane)).Q
        self._plane = plane
        return plane

    def _steady(self, picture: Tensor) -> Tensor:
        """Turn or mirror the picture to lie closest to the last one."""
        if self._last is not None:
            left, _, right = torch.linalg.svd(self._last @ picture.T)
            picture = left @ right @ picture
        self._last = picture
        return picture

    def _distance_error(self, space: Space, points: Tensor, shadow: Tensor) -> float:
        true, shown = (space.pair_distances(x, *self._pairs) for x in (points, shadow))
        apart = true > 1e-9
        return float((shown[apart] / true[apart] - 1).abs().mean()) if apart.any() else 0.0


def centre_on(space: Space, points: Tensor, node: int | None) -> Tensor:
    """The isometric copy of `points` that has `node`, or without one their mean, at the origin."""
    if node is None:
        return space.translate(-_mean_point(space, points), points)
    centred = space.translate(-points[:, node : node + 1], points)
    centred[:, node] = 0
    return centred


def _mean_point(space: Space, points: Tensor) -> Tensor:
    """A few steps towards the Fréchet mean. Curvature makes a whole step overshoot."""
    some = points[:, :: -(-points.shape[1] // _SAMPLED_NODES)]
    mean = some.mean(dim=1, keepdim=True)
    for _ in range(_STEPS_TO_THE_MEAN):
        seen = space.translate(-mean, some)
        damping = 1 + space.scale * norm(seen).mean() / 2
        mean = space.translate(mean, seen.mean(dim=1, keepdim=True) / damping)
    return mean
