"""`hyperlens inspect`."""

import json
from typing import Annotated

from typer import Option

from engine.cli.graph_source import GraphSource, reads_graph
from engine.cli.options import AsJson
from engine.graphs.shape.budget import DEFAULT_MEGABYTES, DEFAULT_SECONDS, Budget


@reads_graph
def inspect(
    source: GraphSource,
    seconds: Annotated[float, Option(help="Time budget; inf for none.")] = DEFAULT_SECONDS,
    megabytes: Annotated[float, Option(help="Memory budget for δ.")] = DEFAULT_MEGABYTES,
    as_json: AsJson = False,
) -> None:
    """Print a graph's size, degrees, diameter, ball growth and Gromov δ.

    When a budget is spent, δ and the diameter come as proven intervals.
    """
    budget = Budget(seconds, megabytes)
    from engine.cli.profile_text import inspect_aloud, print_profile

    profile = inspect_aloud(source.load(), budget)
    if as_json:
        print(json.dumps(profile.summary()))
    else:
        print_profile(profile)
