"""The arguments that several commands share."""

from typing import Annotated

from typer import Argument, Option

GraphName = Annotated[
    str,
    Argument(
        metavar="GRAPH",
        help="A file, or a catalogue name such as karate, cora or tree:3,5. "
        "An unknown name lists them all.",
    ),
]
MODEL_NAMES = "hgcn, hybonet, dhypr, points, hybonet-flat, gcn, gat or mlp"
Task = Annotated[
    str, Option(help="pdp (distances), nr (depths), lp (links), nc (classes) or sp (signs).")
]
Preset = Annotated[str, Option(help="tuned, or paper for the authors' settings.")]
Epochs = Annotated[int | None, Option(help="The most updates.", show_default="the preset's")]
Layers = Annotated[int | None, Option(help="Layers in the encoder.", show_default="the preset's")]
Hidden = Annotated[int | None, Option(help="Hidden width.", show_default="the preset's")]
Directed = Annotated[
    bool | None,
    Option(
        "--directed/--undirected",
        help="Whether edges have a direction.",
        show_default="as published; a file undirected",
    ),
]
Control = Annotated[bool, Option("--control", help="Shuffle the targets.")]
Others = Annotated[
    list[str] | None,
    Option("--set", metavar="NAME=VALUE", help="Any other setting, as in learning_rate=0.02."),
]
DeviceName = Annotated[str, Option("--device", help="auto, cpu or cuda.")]
Again = Annotated[bool, Option("--again", help="Train even if the store has the result.")]
AsJson = Annotated[bool, Option("--json", help="Print one JSON object.")]
