"""`hyperlens reproduce`."""

import sys
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from engine.cli.options import AsJson, DeviceName, Scheduler, check_destination
from engine.errors import InputError


def reproduce(
    study: Annotated[str | None, Argument(help="Leave it out to list them.")] = None,
    size: Annotated[
        str, Option(help="quick; full, with the authors' settings; or tuned, with ours.")
    ] = "quick",
    seeds: Annotated[int | None, Option(help="How many.", show_default="2 if quick, or 10")] = None,
    only: Annotated[str, Option(help="Some of its columns, as in 3,8 or Cora.")] = "",
    recorded: Annotated[
        bool, Option("--recorded", help="Show the results that are shipped, and train nothing.")
    ] = False,
    out: Annotated[
        Path | None, Option(help="Write every run to this .csv, or the tables to this .tex.")
    ] = None,
    device: DeviceName = "auto",
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    """Run a study of one of the papers, and say whether its claims hold."""
    if recorded and (seeds or only):
        raise InputError("A record has its own seeds and columns: leave out --seeds and --only.")
    if out:
        if out.suffix.lower() not in (".csv", ".tex"):
            raise InputError(f"--out writes a .csv or a .tex file, not {out.name!r}.")
        check_destination(out)
    from engine.cli import findings_text
    from engine.figures.findings_files import study_files
    from engine.studies.findings import catalogue
    from engine.studies.findings.cells import Scope
    from engine.studies.findings.replication import Replication

    if study is None:
        return findings_text.print_studies(as_json=as_json)
    sized: Any = size
    scope = Scope(catalogue.find_study(study), sized, seeds, [n for n in only.split(",") if n])
    if not recorded:
        replication = Replication(scope, device=device, scheduler=scheduler)
        scores = findings_text.replicate_aloud(replication)
    elif scope.size in (shipped := catalogue.recorded(study)):
        scores = shipped[scope.size]
    else:
        raise InputError(f"{study} is recorded at these sizes only: {', '.join(shipped)}.")
    files = study_files(scope.study, scores)
    if as_json:
        sys.stdout.write(files["json"]().decode())
    else:
        findings_text.print_study(scope.study, scores)
    if out:
        out.write_bytes(files[out.suffix.lower()[1:]]())
