"""The arguments that several commands share."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from engine.errors import InputError

if TYPE_CHECKING:
    from engine.spec import RunSpec

MODEL_NAMES = "hgcn, hybonet, dhypr, points, hybonet-flat, gcn, gat or mlp"
Task = Annotated[
    str, Option(help="pdp (distances), nr (depths), lp (links), nc (classes) or sp (signs).")
]
Preset = Annotated[str, Option(help="tuned, or paper for the authors' settings.")]
Epochs = Annotated[int | None, Option(help="The most updates.", show_default="the preset's")]
Layers = Annotated[int | None, Option(help="Layers in the encoder.", show_default="the preset's")]
Hidden = Annotated[int | None, Option(help="Hidden width.", show_default="the preset's")]
Control = Annotated[bool, Option("--control", help="Shuffle the targets.")]
Others = Annotated[
    list[str] | None,
    Option("--set", metavar="NAME=VALUE", help="Any other setting, as in learning_rate=0.02."),
]
DeviceName = Annotated[str, Option("--device", help="auto, cpu or cuda.")]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="Train on the Dask cluster at this address.")
]
Again = Annotated[bool, Option("--again", help="Train even if the store has the result.")]
Labels = Annotated[int, Option(min=0, max=1000, help="The most nodes to name in the disk.")]
Colour = Annotated[
    str | None, Option(help="The disk's: class, depth or target.", show_default="what suits it")
]
AsJson = Annotated[bool, Option("--json", help="Print one JSON object.")]


def spec_of(others: list[str] | None, **options: Any) -> "RunSpec":
    from engine.spec import RunSpec

    settings = {name: value for name, value in options.items() if value is not None}
    for setting in others or []:
        name, equals, value = setting.partition("=")
        if not equals:
            raise InputError(f"Write --set as NAME=VALUE, not {setting!r}.")
        settings[name.strip().replace("-", "_")] = value.strip()
    return RunSpec(**settings)


def check_destination(path: Path, *sources: Path | str | None) -> None:
    """Before training, so that a slip in the name costs no time and no data."""
    if path.is_dir() or not os.access(path.parent, os.W_OK):
        raise InputError(f"{path} cannot be written: name a file in a folder that exists.")
    if path.exists() and any(s and Path(s).exists() and path.samefile(s) for s in sources):
        raise InputError(f"{path} is an input, and would be overwritten.")
