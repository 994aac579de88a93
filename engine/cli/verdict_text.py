"""A verdict as text for a terminal."""

from rich.console import Console

from engine.cli.console import plain_console, table_of
from engine.figures import profile_wording, verdict_evidence
from engine.graphs.graph import Graph
from engine.spec import RunSpec
from engine.studies.conclusion import Verdict
from engine.studies.inquiry import Inquiry
from engine.studies.verdict import verdict


def verdict_aloud(
    graph: Graph, spec: RunSpec, seconds: float, device: str, *, to_stderr: bool
) -> Verdict:
    """What needs no training is printed at once."""
    console, status = plain_console(stderr=to_stderr), Console(stderr=True).status("Measuring δ")

    def print_first_look(look: Verdict) -> None:
        status.stop()
        if look.profile:
            console.print(profile_wording.reading(look.profile), end="\n\n")
        if look.alignment:
            console.print(table_of(verdict_evidence.alignment_rows(look.alignment)))
            console.print(verdict_evidence.ALIGNMENT_READING, end="\n\n")
        status.start()

    def show(inquiry: Inquiry) -> None:
        status.update(f"{inquiry.stage} ({inquiry.seconds_spent:.0f} s of {seconds:g} s at most)")

    with status:
        return verdict(
            graph, spec, seconds=seconds, device=device, on_first_look=print_first_look,
            on_progress=show,
        )  # fmt: skip


def print_verdict(found: Verdict) -> None:
    console = plain_console()
    console.print(found.sentence, style="bold", end="\n\n")
    for comparison in found.comparisons:
        if comparison is not found.deciding:
            console.print(found.sentence_on(comparison), end="\n\n")
        console.print(table_of(verdict_evidence.comparison_rows(comparison)))
        console.print(verdict_evidence.tries_sentence(comparison), end="\n\n")
    for note in found.notes:
        console.print(f"Note: {note}")
