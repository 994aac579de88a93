"""Steady two-dimensional pictures of a changing embedding."""

import torch
from torch import Tensor

from engine.geometry.space import Space

_SAMPLED_PAIRS = 1000
_FIRST_ITERATIONS, _LATER_ITERATIONS = 30, 2


class Camera:
    """Follows one run from frame to frame, with one node held at the centre.

    In two dimensions the picture is an isometric copy. In more, it is the hyperboloid's shadow on
    the plane of the two principal directions. That plane is nudged on from the last frame and not
    solved afresh, since nearly equal directions would otherwise swap and make the picture jump.
    """

    def __init__(self, centre: int, nodes: int) -> None:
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
        shadow = space.lower(self._follow_plane(centred).T @ space.lift(centred)[1])
        return self._steady(shadow), self._distortion(space, centred, shadow)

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

    def _distortion(self, space: Space, points: Tensor, shadow: Tensor) -> float:
        true, shown = (space.pair_distances(x, *self._pairs) for x in (points, shadow))
        apart = true > 1e-9
        return float((shown[apart] / true[apart] - 1).abs().mean()) if apart.any() else 0.0


def centre_on(space: Space, points: Tensor, node: int) -> Tensor:
    """The isometric copy of `points` that has `node` at the origin."""
    centred = space.translate(-points[:, node : node + 1], points)
    centred[:, node] = 0
    return centred
