"""Möbius addition in normal coordinates, with its derivative written out.

On the unit hyperboloid let x lie at radius ρ in direction x̂, and y at radius β in direction ŷ,
with κ = x̂·ŷ. Carrying y by the translation that takes the origin to x gives the space part

    z = A·x̂ + sinh β·ŷ,   A = sinh ρ·cosh β + (cosh ρ − 1)·sinh β·κ,

whose normal coordinates are z·asinh|z| / |z|. So all the curved work is on scalars. This is most
of an HGCN layer's cost, and autograd's derivative takes three times as many operations.
"""

import math
from typing import Any

import torch
from torch import Tensor

from engine.geometry.functions import dot, norm, sinh_and_rise


class MobiusAddition(torch.autograd.Function):
    """`apply(x, y, √c)`. Either point may be a single one, shared by all nodes."""

    @staticmethod
    def forward(ctx: Any, x: Tensor, y: Tensor, scale: Tensor) -> Tensor:
        length_x, length_y = norm(x), norm(y)
        unit_y = y / length_y
        cosine = dot(x, unit_y) / length_x
        radius_x, radius_y = scale * length_x, scale * length_y

        # Past `far`, radius only adds to the result's, so it is set aside before it can overflow.
        limits = torch.finfo(x.dtype)
        far = math.log(limits.max) / 5
        near_x, near_y = radius_x.clamp(max=far), radius_y.clamp(max=far)
        sinh_x, rise_x = sinh_and_rise(near_x)
        sinh_y, rise_y = sinh_and_rise(near_y)
        cosh_y, shared = rise_y + 1, sinh_y * cosine

        along = (sinh_x * cosh_y).addcmul_(rise_x, shared)
        square = torch.add(along, shared, alpha=2).mul_(along).add_(sinh_y * sinh_y)
        sinh = square.clamp_(min=limits.tiny * 1e4).sqrt()
        cosh = (square + 1).sqrt_()
        radius = torch.addcdiv(sinh, square, cosh + 1).log1p_()
        shrink = radius.add_(radius_x - near_x).add_(radius_y - near_y).div_(sinh)
        share_x = (shrink * along).div_(radius_x)

        ctx.y_shape = y.shape
        ctx.save_for_backward(
            *(x, length_x, radius_x, sinh_x, rise_x, share_x),
            *(unit_y, radius_y, sinh_y, cosh_y),
            *(scale, cosine, along, sinh, cosh, shrink),
        )
        return (x * share_x).addcmul_(unit_y, shrink * (sinh_y / scale))

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        x, length_x, radius_x, sinh_x, rise_x, share_x = ctx.saved_tensors[:6]
        unit_y, radius_y, sinh_y, cosh_y = ctx.saved_tensors[6:10]
        scale, cosine, along, sinh, cosh, shrink = ctx.saved_tensors[10:]
        outer = gradients[0]

        # The gradient at z is shrink·outer + bend_x·x̂ + bend_y·ŷ.
        outer_x, outer_y = dot(outer, x).div_(length_x), dot(outer, unit_y)
        outer_z = (along * outer_x).addcmul_(sinh_y, outer_y)
        bend = cosh.reciprocal().sub_(shrink).div_(sinh).mul_(outer_z / sinh)
        bend_x, bend_y = bend * along, bend * sinh_y
        rest_x = (shrink * outer_x).addcmul_(bend_y, cosine)
        rest_y = (shrink * outer_y).addcmul_(bend_x, cosine)
        at_x, at_y = rest_x + bend_x, rest_y + bend_y  # that gradient along x̂ and ŷ

        by_radius_x = at_x * cosh
        by_radius_y = (sinh_x * sinh_y).addcmul_(rise_x * cosh_y, cosine).mul_(at_x)
        by_radius_y.addcmul_(at_y, cosh_y)
        by_cosine = (at_x * rise_x).mul_(sinh_y)
        across, turn = torch.addcmul(by_cosine, bend_x, sinh_y), by_cosine * cosine

        by_x = by_y = by_scale = None
        if ctx.needs_input_grad[0]:
            own = by_radius_x.addcdiv(turn.addcmul(along, rest_x), radius_x, value=-1)
            by_x = (outer * share_x).addcmul_(x, own.div_(length_x))
            by_x = by_x.addcmul_(unit_y, across / radius_x).sum_to_size(x.shape)
        if ctx.needs_input_grad[1]:
            own = by_radius_y.addcdiv(turn.addcmul(sinh_y, rest_y), radius_y, value=-1)
            by_y = _weighted(outer, shrink, unit_y) * sinh_y + _weighted(
                x, across / length_x, unit_y
            )
            by_y = (by_y / radius_y + _weighted(unit_y, own, unit_y)).sum_to_size(ctx.y_shape)
        if ctx.needs_input_grad[2]:
            stretch = by_radius_x * radius_x + by_radius_y * radius_y - shrink * outer_z
            by_scale = stretch.sum_to_size(scale.shape) / scale.square()
        return by_x, by_y, by_scale


def _weighted(vectors: Tensor, weights: Tensor, like: Tensor) -> Tensor:
    """vectors·weights, summed over the nodes where `like` is a single point."""
    if like.shape[-1] > 1:
        return vectors * weights
    if vectors.shape[-1] == 1:
        return vectors * weights.sum(dim=-1, keepdim=True)
    return (weights @ vectors.mT).mT
