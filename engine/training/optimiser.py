"""Adam for a stack, with each run's gradient clipped on its own."""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.optim.adam import adam

from engine.training.network import Network

_CURVATURE_RATE = 5.0
"""log c has far to travel before a space is flat, so it steps faster than the weights."""


@dataclass
class _Group:
    """Parameters that share a step size and a penalty, with Adam's state for them."""

    parameters: list[Tensor]
    rate_factor: float
    weight_decay: float

    def __post_init__(self) -> None:
        self.means = [torch.zeros_like(p) for p in self.parameters]
        self.squares = [torch.zeros_like(p) for p in self.parameters]
        self.steps = [p.new_zeros((), dtype=torch.float32) for p in self.parameters]


class Optimiser:
    """Uses torch's functional Adam: its class imports the compiler, which costs over a second."""

    def __init__(self, network: Network) -> None:
        spec, encoder = network.spec, network.encoder
        self._clip = spec.gradient_clip
        # A cycle's rate changes faster than Adam's usual thousand-step memory could follow.
        self._beta2 = 0.99 if spec.schedule == "one-cycle" else 0.999
        self._parameters = [p for p in network.parameters() if p.requires_grad]
        grouped: dict[tuple[float, float], list[Tensor]] = {}
        on_manifolds = []
        for name, parameter in network.named_parameters():
            if hasattr(parameter, "manifold"):
                on_manifolds.append(parameter)
            elif name.startswith("curvature"):
                grouped.setdefault((_CURVATURE_RATE, 0), []).append(parameter)
            elif parameter.requires_grad:
                decay = spec.weight_decay * (encoder.decays_biases or name.endswith("weight"))
                decay += spec.feature_decay * (parameter is encoder.feature_weights())
                grouped.setdefault((1, decay), []).append(parameter)
        self._groups = [_Group(members, *settings) for settings, members in grouped.items()]
        self._riemannian = None
        if on_manifolds:
            import geoopt

            self._riemannian = geoopt.optim.RiemannianAdam(on_manifolds, stabilize=10)

    def step(self, loss: Tensor, rate: Tensor) -> None:
        """Update the flat parameters from each run's `loss`. Nothing here waits for the device."""
        gradients = torch.autograd.grad(loss.sum(), self._parameters, materialize_grads=True)
        if self._clip:
            squares = [g.flatten(1).square().sum(dim=1).float() for g in gradients]
            factors = (self._clip / (torch.stack(squares).sum(dim=0).sqrt() + 1e-6)).clamp(max=1)
            gradients = tuple(g * factors.view(-1, *[1] * (g.dim() - 1)) for g in gradients)
        for parameter, gradient in zip(self._parameters, gradients, strict=True):
            parameter.grad = gradient.contiguous()
        with torch.no_grad():
            for group in self._groups:
                adam(
                    group.parameters,
                    [p.grad for p in group.parameters if p.grad is not None],
                    group.means,
                    group.squares,
                    [],
                    group.steps,
                    fused=True,
                    amsgrad=False,
                    beta1=0.9,
                    beta2=self._beta2,
                    lr=rate * group.rate_factor,
                    weight_decay=group.weight_decay,
                    eps=1e-8,
                    maximize=False,
                )

    def step_on_manifolds(self, rate: float) -> None:
        """Update the rest, after `step`. geoopt counts steps on the host, so it is kept apart."""
        if self._riemannian is not None:
            self._riemannian.param_groups[0]["lr"] = rate
            self._riemannian.step()
