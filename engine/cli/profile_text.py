"""A graph's profile as text for a terminal. Unlike `tables`, this does not import torch."""

from rich.console import Console
from rich.table import Column, Table

from engine.cli.console import plain_console
from engine.figures import census_wording
from engine.figures import profile_wording as wording
from engine.graphs.graph import Graph
from engine.graphs.shape.budget import Budget
from engine.graphs.shape.census import Census
from engine.graphs.shape.growth import spaced_radii
from engine.graphs.shape.profile import Profile, inspect_graph

_MOST_RADII = 24


def inspect_aloud(graph: Graph, budget: Budget) -> Profile:
    """With the current stage on standard error, where that is a terminal."""
    with Console(stderr=True).status("") as status:
        return inspect_graph(graph, budget, status.update)


def print_profile(profile: Profile) -> None:
    console = plain_console()
    table = Table(profile.graph.name, "", "", box=None)
    for fact in wording.facts(profile):
        table.add_row(*fact)
    console.print(table)
    console.print(f"\n{wording.reading(profile)}\n")

    if profile.graph.directed:
        console.print(f"{wording.arc_summary(profile)}\n")

    if witness := profile.delta.witness:
        console.print("Witness")
        for corner, name in zip(wording.CORNERS, profile.witness_names or [], strict=True):
            console.print(f"  {corner}: {name}")
        for rank in range(len(wording.RANKS)):
            console.print(f"  {wording.pairing_sum(witness, rank)}")
    console.print(wording.conclusion(profile))
    console.print(f"\nDegrees: {wording.degree_summary(profile)}\n")
    console.print("Nodes in a ball")
    console.print(_growth_table(profile))
    if profile.census:
        console.print("\nFour kinds of neighbour")
        console.print(_census_table(profile.census))
    for caveat in profile.caveats:
        console.print(f"Note: {caveat}")
    if profile.caveats:
        console.print("--seconds and --megabytes raise the budget.")


def _census_table(census: Census) -> Table:
    numbers = (Column(title, justify="right") for title in ("Pairs", "Share"))
    table = Table("Kind", "", *numbers, "Per node", box=None)
    for tally in census.tallies:
        table.add_row(
            tally.kind,
            census_wording.pattern(tally.kind, census.k),
            census_wording.pairs(tally),
            census_wording.share(census, tally),
            census_wording.spread(tally),
        )
    return table


def _growth_table(profile: Profile) -> Table:
    growth = profile.growth
    titles = ("Radius", wording.root_ball_name(profile), wording.mean_ball_name(profile))
    table = Table(box=None)
    for title in titles:
        table.add_column(title, justify="right")
    columns = (growth.around_root, growth.mean)
    for radius in spaced_radii(max(map(len, columns)) - 1, _MOST_RADII):
        around_root, mean = (sizes[min(radius, len(sizes) - 1)] for sizes in columns)
        table.add_row(f"{radius:,}", f"{around_root:,}", f"{mean:,.1f}")
    return table
