"""Flat and hyperbolic space, for a stack of curvatures at once.

A point is held in *normal coordinates*: the tangent vector at the origin that reaches it, whose
length is its distance from the origin. Unlike ball or hyperboloid coordinates, these neither crowd
at a rim nor overflow, and they mean the same thing at every curvature, zero included.

Tensors are laid out `(runs, coordinates, nodes)`, so that even two coordinates vectorise well.
"""

import math
from functools import cached_property

import torch
from torch import Tensor

from engine.geometry.functions import asinh, haversine, norm, sinh_and_rise
from engine.geometry.mobius import MobiusAddition

RADIUS_LIMIT = 16.0
"""The largest √c·r at which float64 Lorentz products still tell neighbouring points apart."""

SHORTEST_DISTANCE = 1e-5
"""The floor in a loss. Twin nodes coincide, and at zero a distance has no slope."""

# Stands in for √c = 0 inside a curved stack. Its effect, c·r², is below float64's rounding.
_FLAT_SCALE = 1e-9


class Space:
    """Space of sectional curvature −c, with c ≥ 0 a number or a `(runs, 1, 1)` tensor.

    `flat` promises that every c is zero, which saves the work of curved formulas.
    """

    def __init__(self, curvature: float | Tensor, *, flat: bool = False) -> None:
        self.curvature = torch.as_tensor(curvature, dtype=torch.float64)
        self.flat = flat or (not isinstance(curvature, Tensor) and curvature == 0)
        self.scale = self.curvature.clamp(min=_FLAT_SCALE**2).sqrt()
        """√c, which turns lengths into those of the unit hyperboloid."""

    @cached_property
    def halved(self) -> "Space":
        """The same space with every length halved, as the ball's log₀ has them."""
        return Space(4 * self.curvature, flat=self.flat)

    @cached_property
    def with_branch_axis(self) -> "Space":
        """A stack's space, for `(runs, branches, coordinates, nodes)`."""
        return Space(self.curvature.unsqueeze(1), flat=self.flat)

    def of_run(self, run: int) -> "Space":
        """One run's space out of a stack's, on the CPU."""
        return Space(self.curvature[run].item())

    def clip(self, x: Tensor, radius: float = RADIUS_LIMIT) -> Tensor:
        """Pull points beyond √c·r = `radius` straight back to it."""
        return x if self._surely_within(x, radius) else x * self._shrinkage(norm(x), radius)

    def clip_image(self, image: Tensor, lengths: Tensor, radius: float) -> Tensor:
        """A linear image of points of these lengths, as if they had been clipped first."""
        within = self._surely_within(lengths, radius)
        return image if within else image * self._shrinkage(lengths, radius)

    def _shrinkage(self, lengths: Tensor, radius: float) -> Tensor:
        return radius / (self.scale.to(lengths.dtype) * lengths).clamp(min=radius)

    def _surely_within(self, x: Tensor, radius: float) -> bool:
        """By a quick bound, which is not worth waiting for a GPU."""
        if self.flat or not x.is_cpu:
            return self.flat
        least, most = x.detach().aminmax()
        longest = max(-float(least), float(most)) * math.sqrt(x.shape[-2])
        return longest * float(self.scale.detach().max()) < radius

    def at_limit(self, x: Tensor) -> Tensor:
        """Which points lie on or past the radius limit: `(..., nodes)`."""
        return (self.scale * norm(x) >= RADIUS_LIMIT * (1 - 1e-6)).squeeze(-2)

    def lift(self, x: Tensor) -> tuple[Tensor, Tensor]:
        """Place points on the unit hyperboloid, as (time − 1, space).

        Leaving out the 1 keeps every digit near the origin, and so near c = 0.
        """
        length = norm(x)
        sinh, rise = sinh_and_rise(self.scale.to(x.dtype) * length)
        return rise, x * (sinh / length)

    def lower(self, space_part: Tensor) -> Tensor:
        """Undo `lift`, from the space coordinates alone."""
        scale = self.scale.to(space_part.dtype)
        sinh = norm(space_part / scale) * scale
        return space_part * (asinh(sinh) / (sinh * scale))

    def translate(self, x: Tensor, y: Tensor) -> Tensor:
        """Möbius addition x ⊕ y: carry y by the translation that takes the origin to x."""
        return x + y if self.flat else MobiusAddition.apply(x, y, self.scale.to(x.dtype))

    def midpoint(self, x: Tensor) -> Tensor:
        """The gyromidpoint over the branch axis: the mean on the hyperboloid, put back on it."""
        if self.flat:
            return x.mean(dim=1)
        rise, space_part = self.with_branch_axis.lift(self.with_branch_axis.clip(x))
        time, total = 1 + rise.mean(dim=1), space_part.mean(dim=1)
        length = norm(total)
        # A mean of points on the hyperboloid lies above it; rounding must not say otherwise.
        above = ((time - length) * (time + length)).clamp(min=1)
        return self.lower(total * above.rsqrt())

    def pair_distances(self, x: Tensor, first: Tensor, second: Tensor) -> Tensor:
        """Geodesic distances between the nodes `first` and `second` of one run's `(dim, nodes)`."""
        length, ends = norm(x), torch.stack([first, second])
        directions, radius = (x / length).T.contiguous(), (self.scale * length).flatten()
        chord = directions.index_select(0, first) - directions.index_select(0, second)
        chord_square = torch.einsum("pd,pd->p", chord, chord)
        haversines = haversine(radius[ends], torch.sinh(radius)[ends], chord_square)
        return 2 * asinh(haversines.sqrt()) / self.scale

    def gram_factors(self, x: Tensor) -> tuple[Tensor, Tensor]:
        """Matrices L and R with (LᵀR)ᵢⱼ = cosh(√c·dᵢⱼ) − 1: all pairs by one product."""
        rise, space_part = self.lift(x)
        left = torch.cat([space_part, rise, torch.ones_like(rise)], dim=-2)
        right = torch.cat([-space_part, 1 + rise, rise], dim=-2)
        return left, right

    def cross_distances(self, x: Tensor, y: Tensor) -> Tensor:
        """Geodesic distances from each point of x to each of y."""
        rise = (self.gram_factors(x)[0].mT @ self.gram_factors(y)[1]).clamp_(min=0)
        return (rise + 2).mul_(rise).sqrt_().add_(rise).log1p_().div_(self.scale)

    def all_distances(self, x: Tensor) -> Tensor:
        """The matrix of geodesic distances: `(..., nodes, nodes)`."""
        distances = self.cross_distances(x, x)
        distances.diagonal(dim1=-2, dim2=-1).zero_()
        return distances

    def to_ball(self, x: Tensor) -> Tensor:
        """Coordinates in the Poincaré ball of radius 1/√c; in flat space, the points themselves."""
        if self.flat:
            return x
        radius = self.scale * norm(x)
        return x * (torch.tanh(radius / 2) / radius)

    def to_lorentz(self, x: Tensor) -> Tensor:
        """Coordinates (time first) on the hyperboloid ⟨x, x⟩ = −1/c, for c > 0."""
        rise, space_part = self.lift(x)
        return torch.cat([1 + rise, space_part], dim=-2) / self.scale.to(x.dtype)
