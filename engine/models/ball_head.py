"""The head of the microscope paper's Proposition 4.5: linear on the Poincaré ball's coordinates."""

from torch import Tensor

from engine.geometry.space import Space
from engine.models.encoder import LinearReadout

FLAT_BALL_GAIN = 0.5
"""As c → 0, a point's ball coordinates tend to half of its normal coordinates."""
BALL_HEAD_ROUTE = (
    "The head is linear on ball coordinates, which crowd at a rim of radius 1/√c as c grows."
)


class BallReadout(LinearReadout):
    """⟨w, z⟩ + b, for z in the ball of radius 1/√c.

    At c = 0 it reads the limit of z. So it is continuous in c, and the flat twin starts from the
    same predictions and takes steps of the same size.
    """

    def forward(self, points: Tensor, space: Space) -> Tensor:
        in_ball = points * FLAT_BALL_GAIN if space.flat else space.to_ball(space.clip(points))
        return super().forward(in_ball, space)
