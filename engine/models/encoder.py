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
from engine.models.inputs import Features, Identity, Implicit, as_inputs, product
from engine.models.neighbours import Neighbours
from engine.models.randomness import Dropout, Randomness
from engine.spec import RunSpec

ACTIVATIONS: dict[str, Callable[[Tensor], Tensor]] = {
    "none": lambda x: x,
    "relu": torch.relu,
    "leaky-relu": partial(functional.leaky_relu, negative_slope=0.01),
    "elu": functional.elu,
    "gelu": functional.gelu,
    "silu": functional.silu,
    "tanh": torch.tanh,
}

INPUT_SETTINGS = frozenset({"features", "scaling", "degree", "noise", "gamma", "feature_decay"})
NETWORK_SETTINGS = INPUT_SETTINGS | {"layers", "hidden", "activation", "bias", "dropout"}
MESSAGE_SETTINGS = frozenset({"aggregation", "self_weight"})


@dataclass
class Blueprint:
    """All that a stack's encoder is built from. Its runs differ only in seed and curvature."""

    graph: Graph
    """As much of it as the task lets a model see."""
    spec: RunSpec
    space: Space
    """The curvatures at the start."""
    randomness: Randomness
    device: torch.device

    @cached_property
    def features(self) -> Features:
        """`(columns, nodes)`, shared by the runs."""
        spec = self.spec
        if spec.features == "identity":
            return Identity(
                torch.ones(1, self.graph.nodes, dtype=torch.float32, device=self.device)
            )
        table = input_features(self.graph, spec.features, scaling=spec.scaling, degree=spec.degree)
        return as_inputs(table, self.device)

    @cached_property
    def neighbours(self) -> Neighbours:
        spec = self.spec
        return Neighbours(
            self.graph.adjacency, spec.aggregation, self_weight=spec.self_weight, device=self.device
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
    lorentzian: ClassVar[bool] = False
    """Whether it scores a pair by the Lorentzian distance, and not by the geodesic's length."""
    follows_arcs: ClassVar[bool] = False
    """Whether its messages heed direction."""
    head_gain: ClassVar[float] = 1.0
    """What its own head, if that is linear, multiplies normal coordinates by."""
    starts_laid_out = False
    """Whether the first points already mean something, so that a head should be fitted to them."""

    def __init__(self, plan: Blueprint) -> None:
        super().__init__()
        self.plan = plan
        self.activate = ACTIVATIONS[plan.spec.activation]

    @classmethod
    def serves(cls, task: str) -> bool:
        return cls.tasks is None or task in cls.tasks

    @classmethod
    def check(cls, graph: Graph, spec: RunSpec) -> None:
        """Refuse resolved settings that cannot be built on this graph."""

    @classmethod
    def copies(cls, spec: RunSpec) -> int:
        """How many networks of these layers a run has."""
        return 1

    @classmethod
    def memory(cls, graph: Graph, spec: RunSpec) -> int:
        """Bytes that a stack needs beyond its layers and the graph's adjacency."""
        return 0

    def branch_points(self, space: Space) -> Tensor | None:
        """`(runs, branches, dim, nodes)`, for a model that fuses several embeddings."""
        return None

    def feature_weights(self) -> Tensor | None:
        """The matrix that multiplies the features: that of the first linear map."""
        return next((part.weight for part in self.modules() if isinstance(part, Linear)), None)

    def readout(self, outputs: int) -> nn.Module:
        """A new head that maps (points, space) to `(runs, outputs, nodes)`."""
        return LinearReadout(self.plan, outputs, self.head_gain)

    @classmethod
    def curvature_acts_through(cls, spec: RunSpec) -> str:
        """One sentence on how c can change a readout with these settings."""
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
        first, *others = self.layers
        x = first(self.dropout(self.plan.features))
        for layer in others:
            x = layer(self.dropout(self.activate(x)))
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

    def forward(self, x: Tensor | Implicit) -> Tensor:
        return self.add_bias(product(self.weight, x))

    def add_bias(self, x: Tensor) -> Tensor:
        return x if self.bias is None else x + self.bias


class LinearReadout(nn.Module):
    """A linear function of the normal coordinates, times `gain`."""

    def __init__(self, plan: Blueprint, outputs: int, gain: float = 1.0) -> None:
        super().__init__()
        self.linear = Linear(plan, plan.spec.dim, outputs, bias=True)
        self._gain = gain

    def forward(self, points: Tensor, space: Space) -> Tensor:
        return self.linear(points.float() * self._gain)


class LayerReadout(nn.Module):
    """One more graph layer."""

    def __init__(self, encoder: Encoder, layer: nn.Module, *, activated: bool = False) -> None:
        super().__init__()
        self.dropout, self.layer = encoder.plan.dropout(), layer
        self._activate = encoder.activate if activated else ACTIVATIONS["none"]

    def forward(self, points: Tensor, space: Space) -> Tensor:
        return self._activate(self.layer(self.dropout(points.float())))
