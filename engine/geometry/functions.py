"""Products, lengths and hyperbolic functions, over `(..., coordinates, nodes)` tensors."""

import torch
from torch import Tensor


def dot(x: Tensor, y: Tensor) -> Tensor:
    """Euclidean product of matching points: `(..., 1, nodes)`."""
    if y.shape[-1] == 1:
        return y.mT @ x
    return (x * y).sum(dim=-2, keepdim=True)


def lorentz_dot(x: Tensor, y: Tensor) -> Tensor:
    """Lorentz product of matching points whose first coordinate is time: `(..., 1, nodes)`."""
    return dot(x, y) - 2 * x[..., :1, :] * y[..., :1, :]


def norm(x: Tensor) -> Tensor:
    """Euclidean length, never quite zero so that it can divide: `(..., 1, nodes)`."""
    floor = 1e-40 if x.dtype == torch.float64 else 1e-14
    return (x * x).sum(dim=-2, keepdim=True).add_(floor).sqrt_()


def sinh_and_rise(radius: Tensor) -> tuple[Tensor, Tensor]:
    """sinh r and cosh r − 1, from one exponential and without cancellation."""
    growth = torch.expm1(radius)
    rise = growth * (growth / (2 * growth + 2))
    return growth - rise, rise


def haversine(radii: Tensor, sinhs: Tensor, chord_square: Tensor) -> Tensor:
    """sinh²(d/2) on the unit hyperboloid, for pairs whose two ends lie along the first axis.

    The chord joins their unit directions. This half-angle form of the law of cosines subtracts no
    large numbers, so it holds at any radius.
    """
    (radius_a, radius_b), (sinh_a, sinh_b) = radii, sinhs
    radial = torch.sinh((radius_a - radius_b) / 2)
    return radial * radial + sinh_a * sinh_b * chord_square / 4


def asinh(x: Tensor) -> Tensor:
    """asinh for x ≥ 0. On the CPU, torch's own is not vectorised and takes ten times as long."""
    square = x * x
    return torch.log1p(torch.addcdiv(x, square, 1 + (1 + square).sqrt()))
