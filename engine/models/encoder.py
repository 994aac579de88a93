"""What every encoder is, and the parts that they share."""

import itertools
import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import ClassVar

import torch
from torch import Tensor, nn
from torch.nn import functional

from engine.geometry.space import Space
from engine.graphs.features import input_features
from engine.graphs.graph import Graph
from engine.models.neighbours import Neighbours
from engine.models.randomness import Dropout, Randomness
from engine.spec import RunSpec

ACTIVATIONS: dict[str, Callable[[Tensor], Tensor]] = {
    "none": lambda x: x,
    "relu": torch.relu,
    "leaky-relu": partial(functional.leaky_relu, negative_slope=0.01),
    "elu": functional.elu,
    "silu": functional.silu,
    "tanh": torch.tanh,
}

NETWORK_SETTINGS = frozenset(
    {"layers", "hidden", "activation", "bias", "dropout", "features", "feature_decay"}
)
MESSAGE_SETTINGS = frozenset({"aggregation", "self_weight"})


@dataclass
class Blueprint:
    """All that a stack's encoder is built from. Its runs differ only in seed and curvature."""

    graph: Graph
    spec: RunSpec
    space: Space
    """The curvatures at the start."""
    randomness: Randomness
    device: torch.device

    @cached_property
    def features(self) -> Tensor:
        """`(columns, nodes)`, shared by the runs."""
        table = input_features(self.graph, self.spec.features)
        return torch.tensor(table.T.copy(), device=self.device)

    @cached_property
    def neighbours(self) -> Neighbours:
        spec = self.spec
        return Neighbours(
            self.graph, spec.aggregation, self_weight=spec.self_weight, device=self.device
        )

    @property
    def output_width(self) -> int:
        return self.spec.dim + self.spec.extra_dims

    @property
    def layer_widths(self) -> list[tuple[int, int]]:
        """Each layer's (inputs, outputs)."""
        hidden = [self.spec.hidden] * (self.spec.layers - 1)
        return list(itertools.pairwise([len(self.features), *hidden, self.output_width]))

    def dropout(self) -> Dropout:
        return Dropout(self.spec.dropout, self.randomness)


class Encoder(nn.Module):
    """Called with a `Space`, it returns float64 normal coordinates `(runs, dim, nodes)`.

    Every parameter has the run axis first, and no value of one run reaches another.
    """

    title: ClassVar[str]
    description: ClassVar[str]
    settings: ClassVar[frozenset[str]]
    """The architecture's settings that this model has."""
    curved: ClassVar[bool] = False
    flat_twin: ClassVar[str | None] = None
    """The model that stands in at c = 0, for one that has no limit there."""
    tasks: ClassVar[frozenset[str] | None] = None
    """The tasks that it serves; None for all."""
    decays_biases: ClassVar[bool] = True
    starts_laid_out = False
    """Whether the first points already mean something, so that a head should be fitted to them."""

    def __init__(self, plan: Blueprint) -> None:
        super().__init__()
        self.plan = plan
        self.activate = ACTIVATIONS[plan.spec.activation]

    @classmethod
    def serves(cls, task: str) -> bool:
        return cls.tasks is None or task in cls.tasks

    def feature_weights(self) -> Tensor | None:
        """The matrix that multiplies the features: that of the first linear map."""
        return next((part.weight for part in self.modules() if isinstance(part, Linear)), None)

    def readout(self) -> nn.Module:
        """A new head that maps (points, space) to one number a node: `(runs, 1, nodes)`."""
        return LinearReadout(self.plan)

    @classmethod
    def curvature_acts_through(cls, spec: RunSpec) -> str:
        """One sentence on how c can change node regression with these settings."""
        return "This model is flat, so c has no effect."


class LayeredEncoder(Encoder):
    """A flat network of like layers, with dropout before each and the activation between."""

    layer: ClassVar[type[nn.Module]]
    """Built from (plan, inputs, outputs)."""

    def __init__(self, plan: Blueprint) -> None:
        super().__init__(plan)
        self.dropout = plan.dropout()
        self.layers = nn.ModuleList(self.layer(plan, *sizes) for sizes in plan.layer_widths)

    def forward(self, space: Space) -> Tensor:
        x = self.plan.features
        for depth, layer in enumerate(self.layers):
            x = layer(self.dropout(self.activate(x) if depth else x))
        return (self.activate(x) if self.plan.spec.last_activation else x).double()


class Linear(nn.Module):
    """W·x + b. W starts Xavier-uniform unless a `bound` is given; b starts at zero."""

    def __init__(
        self,
        plan: Blueprint,
        inputs: int,
        outputs: int,
        *,
        bound: float | None = None,
        bias: bool | None = None,
    ) -> None:
        super().__init__()
        bound = bound or math.sqrt(6 / (inputs + outputs))
        self.weight = plan.randomness.uniform(outputs, inputs, bound=bound)
        biased = plan.spec.bias if bias is None else bias
        self.bias = plan.randomness.constant(outputs) if biased else None

    def forward(self, x: Tensor) -> Tensor:
        return self.add_bias(self.weight @ x)

    def add_bias(self, x: Tensor) -> Tensor:
        return x if self.bias is None else x + self.bias


class LinearReadout(nn.Module):
    """A linear function of the normal coordinates, times `gain`."""

    def __init__(self, plan: Blueprint, gain: float = 1.0) -> None:
        super().__init__()
        self.linear = Linear(plan, plan.spec.dim, 1, bias=True)
        self._gain = gain

    def forward(self, points: Tensor, space: Space) -> Tensor:
        return self.linear(points.float() * self._gain)


class LayerReadout(nn.Module):
    """One more graph layer, with one output."""

    def __init__(self, encoder: LayeredEncoder, *, activated: bool = False) -> None:
        super().__init__()
        self.dropout = encoder.plan.dropout()
        self.layer = encoder.layer(encoder.plan, encoder.plan.spec.dim, 1)
        self._activate = encoder.activate if activated else ACTIVATIONS["none"]

    def forward(self, points: Tensor, space: Space) -> Tensor:
        return self._activate(self.layer(self.dropout(points.float())))
