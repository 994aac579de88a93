"""The `hyperlens` command."""

import atexit
import functools
import gc
import sys
from collections.abc import Callable
from typing import Any

import typer

from engine.cli.commands.export import export
from engine.cli.commands.inspect import inspect
from engine.cli.commands.prepare import prepare
from engine.cli.commands.reproduce import reproduce
from engine.cli.commands.runs import runs
from engine.cli.commands.score import score
from engine.cli.commands.sweep import sweep
from engine.cli.commands.train import train
from engine.cli.commands.ui import ui
from engine.cli.commands.verdict import verdict
from engine.errors import InputError

_OBJECTS_BETWEEN_COLLECTIONS = 200_000

app = typer.Typer(
    help="Watch graph neural networks learn in hyperbolic space.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


def run() -> None:
    """Start and end quickly: torch's million objects are not garbage, so do not search them."""
    if sys.argv[1:2] != ["ui"]:  # A server lives long, and must keep collecting.
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    app(prog_name="hyperlens")


def _with_plain_errors(command: Callable[..., None]) -> Callable[..., None]:
    @functools.wraps(command)
    def guarded(**given: Any) -> None:
        try:
            command(**given)
        except (InputError, OSError) as error:
            print(f"Error: {error}", file=sys.stderr)
            raise typer.Exit(2) from None

    return guarded


app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})(ui)
for command in (
    inspect,
    train,
    sweep,
    verdict,
    reproduce,
    score,
    runs,
    export,
    prepare,
):
    app.command()(_with_plain_errors(command))
