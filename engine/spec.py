"""What to train: every setting of a run, with its bounds and its line of help."""

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from engine.errors import InputError
from engine.geometry import MAX_CURVATURE, MIN_CURVATURE

TaskName = Literal["pdp", "nr", "lp", "nc", "sp"]
ModelName = Literal["hgcn", "hybonet", "dhypr", "points", "hybonet-flat", "gcn", "gat", "mlp"]
Activation = Literal["none", "relu", "leaky-relu", "elu", "gelu", "silu", "tanh"]
Aggregation = Literal["mean", "symmetric", "sum"]
Curvature = Annotated[float, Field(ge=0, le=MAX_CURVATURE)] | Literal["learn"]


def _setting(default: Any, description: str, **bounds: Any) -> Any:
    return Field(default, description=description, **bounds)


class RunSpec(BaseModel):
    """Settings that you leave out are filled in by the preset when the run starts.

    A bad value raises `InputError`. Text such as `"0.1"` or `"true"` is read as its value.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    task: TaskName = _setting("pdp", "What the model is asked to predict.")
    model: ModelName = _setting("hgcn", "The encoder that places nodes in the space.")
    dim: int = _setting(2, "Dimension of the space.", ge=1, le=256)
    curvature: Curvature = _setting(1.0, "The magnitude c of the curvature −c; 0 is flat.")
    scale: Literal["learned", "fixed"] = _setting(
        "learned", "Predict a distance as a·d + b, or fix one edge at one unit of length."
    )
    head: Literal["tangent", "ball"] = _setting(
        "tangent", "Keep the model's own head, or take a linear one on Poincaré-ball coordinates."
    )
    sources: int = _setting(
        0, "Use only the distances from this many nodes; 0 for all pairs.", ge=0, le=4096
    )
    seed: int = _setting(0, "Decides the split and the starting weights.", ge=0, le=2**31 - 1)
    preset: Literal["tuned", "paper"] = _setting(
        "tuned", "Our best settings, or those of the paper's authors."
    )
    control: bool = _setting(False, "Shuffle the targets, so that there is nothing to learn.")
    noise: float = _setting(
        0.0, "Deviation of the Gaussian noise that is added to the features.", ge=0, le=100
    )
    gamma: float = _setting(
        0.0, "On a tree, the share γ of its parent's features that a node inherits.", ge=0, le=1
    )
    classes: Literal["labels", "depth"] = _setting(
        "labels", "Classify nodes by the graph's labels, or by their depth."
    )
    labels_per_class: int = _setting(
        0, "Training nodes of each class; 0 splits each class 70/15/15.", ge=0, le=100_000
    )
    label_rate: float = _setting(
        0.0, "Share of each class to train on, in place of the above; 0 off.", ge=0, le=0.5
    )

    decoder: Literal["fermi-dirac", "gravity"] = _setting(
        "fermi-dirac", "Score a link by its length alone, or also by the mass of its head."
    )
    fermi_dirac_weight: float = _setting(
        0.0, "Weight of the loss on links by their length; 0 off.", ge=0, le=100
    )
    gravity_weight: float = _setting(
        0.0, "Weight of the loss on links by length and mass; 0 off.", ge=0, le=100
    )
    gravity_falloff: float = _setting(1.0, "λ in gravity's m − λ·ln d².", ge=0.01, le=100)
    mass: Literal["free", "positive", "degree"] = _setting(
        "free", "Learn a node's mass from its point, the same but cut at 0, or from its degrees."
    )
    direction_weight: float = _setting(
        0.0, "Weight of the loss on arcs that run to a lighter node; 0 off.", ge=0, le=100
    )
    loss: Literal["cross-entropy", "margin"] = _setting(
        "cross-entropy", "Fit probabilities, or put right answers a margin ahead of wrong ones."
    )
    margin: float = _setting(2.0, "The lead that the margin loss asks for.", ge=0.01, le=100)
    balance: bool = _setting(False, "Weigh all classes alike in the loss, whatever their size.")
    epochs: int = _setting(800, "The most updates that the run may take.", ge=1, le=100_000)
    patience: int = _setting(
        0, "Stop after this many epochs with no gain in validation; 0 never.", ge=0, le=100_000
    )
    learning_rate: float = _setting(0.01, "Adam's step size, at its peak.", ge=1e-6, le=1000)
    schedule: Literal["one-cycle", "constant"] = _setting(
        "one-cycle", "Warm the step size up and cool it down, or hold it."
    )
    weight_decay: float = _setting(0.0, "L2 penalty on the weights.", ge=0, le=1)
    feature_decay: float = _setting(
        0.0, "A further L2 penalty on the weights that read the features.", ge=0, le=1000
    )
    gradient_clip: float = _setting(0.0, "The largest gradient norm; 0 no limit.", ge=0, le=1000)
    dropout: float = _setting(0.0, "Share of values dropped in training.", ge=0, le=0.95)

    layers: int = _setting(3, "Layers in the encoder, not counting the head.", ge=1, le=16)
    hidden: int = _setting(64, "Width of the hidden layers.", ge=1, le=1024)
    activation: Activation = _setting("relu", "The nonlinearity between layers.")
    last_activation: bool = _setting(False, "Apply the activation after the last layer too.")
    bias: bool = _setting(True, "Give each layer a bias.")
    aggregation: Aggregation = _setting("mean", "How neighbours' messages are weighted.")
    self_weight: float = _setting(
        1.0, "How many neighbours a node's own message counts as; 0 none.", ge=0, le=100
    )
    attention: bool = _setting(False, "Weigh each edge by a learned sigmoid gate.")
    heads: int = _setting(1, "Attention heads, which share a layer's width.", ge=1, le=16)
    local_aggregation: bool = _setting(
        False, "Aggregate in each node's own tangent space and not the origin's."
    )
    clip: bool = _setting(False, "Keep hidden points within √c·r = 6.2, as HGCN's authors do.")
    orders: int = _setting(2, "K: the neighbourhoods reach 1 to K steps.", ge=1, le=3)
    diffusion_in: bool = _setting(True, "Listen to the nodes that reach a node.")
    diffusion_out: bool = _setting(True, "Listen to the nodes that a node reaches.")
    common_in: bool = _setting(True, "Listen to nodes that share a source with a node.")
    common_out: bool = _setting(True, "Listen to nodes that share a target with a node.")
    fusion: Literal["midpoint", "mobius"] = _setting(
        "midpoint", "Fuse the branches by their gyromidpoint, or by the authors' Möbius sum."
    )
    features: Literal["given", "structural", "both", "identity"] = _setting(
        "given", "The graph's own features, noise diffused along its edges, both, or one-hot ids."
    )
    scaling: Literal["none", "sum", "length", "tf-idf", "standard"] = _setting(
        "none", "Scale each node's features to sum or length 1, or standardise each column."
    )
    degree: Literal["none", "log", "one-hot"] = _setting(
        "none", "Add each node's degree as an input: its logarithm, or one column for each up to 5."
    )
    extra_dims: int = _setting(
        0, "Spare dimensions to untangle in, shrunk to zero during training.", ge=0, le=16
    )
    start: Literal["layout", "random"] = _setting(
        "layout", "Start free points from a layout of a breadth-first tree, or at random."
    )

    def __init__(self, /, **settings: Any) -> None:
        try:
            super().__init__(**settings)
        except ValidationError as error:
            raise InputError(_explain(error)) from None

    @field_validator("curvature")
    @classmethod
    def _zero_or_distinct_from_it(cls, value: float | str) -> float | str:
        if isinstance(value, str):
            return value
        if 0 < value < MIN_CURVATURE:
            raise ValueError
        return value + 0.0  # −0.0 would hash to another run

    def but(self, /, **changes: Any) -> Self:
        """A checked copy with these settings changed."""
        return type(self)(**{**self.model_dump(exclude_unset=True), **changes})

    def each(self, name: str, written: str) -> list[Any]:
        """The checked values of a setting, from a list such as `0,0.1,1`."""
        return [getattr(self.but(**{name: text.strip()}), name) for text in written.split(",")]


def _explain(error: ValidationError) -> str:
    problems = {}
    for problem in error.errors():
        name, value = str(problem["loc"][0]), f"{problem['input']!r:.60}"
        if problem["type"] == "extra_forbidden":
            problems[name] = f"There is no setting named {name!r:.60}."
        elif name == "curvature":
            problems[name] = f"curvature must be 0, from 1e-8 to 100, or 'learn', not {value}."
        else:
            problems[name] = (
                f"{problem['msg'].replace('Input should', name + ' must')}, not {value}."
            )
    return " ".join(problems.values())
