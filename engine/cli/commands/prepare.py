"""`hyperlens prepare`."""

import json
import time
from typing import Annotated, Any

from typer import Argument

from engine.cli.options import Again, AsJson, DeviceName, Epochs
from engine.errors import InputError


def prepare(
    lessons: Annotated[
        list[str] | None, Argument(help="Only these, by name.", show_default="all")
    ] = None,
    epochs: Epochs = None,
    device: DeviceName = "auto",
    again: Again = False,
    as_json: AsJson = False,
) -> None:
    """Train all that the lessons need, so that each opens with its result."""
    from engine.studies.lessons import LESSON_RUNS

    if unknown := [name for name in lessons or () if name not in LESSON_RUNS]:
        raise InputError(
            f"No lesson named {unknown[0]!r:.60} trains anything. "
            f"Choose from {', '.join(LESSON_RUNS)}."
        )
    shorter = {} if epochs is None else {"epochs": epochs}
    batches = [
        (name, batch.but(**shorter))
        for name in dict.fromkeys(lessons or LESSON_RUNS)
        for batch in LESSON_RUNS[name]
    ]
    from engine.graphs.catalogue import load_named
    from engine.runs.job import Job, Watching
    from engine.runs.progress_bar import wait_with_bar
    from engine.runs.store import Store
    from engine.runs.sweeps import SWEEP_FRAMES

    began, store = time.perf_counter(), Store.default()
    report: dict[str, dict[str, Any]] = {name: {"runs": [], "trained": 0} for name, _ in batches}
    for place, (name, batch) in enumerate(batches, 1):
        job = Job(
            load_named(batch.graph), batch.specs, device=device, store=store, again=again,
            watching=Watching(SWEEP_FRAMES),
        )  # fmt: skip
        results = wait_with_bar(job, f"{place}/{len(batches)} {name}, {batch.graph}")
        if job.store_problem:  # To store them is all that this command is for.
            raise InputError(job.store_problem)
        report[name]["runs"] += [result.run_id for result in results]
        report[name]["trained"] += sum(not result.cached for result in results)

    seconds = time.perf_counter() - began
    if as_json:
        print(json.dumps({"lessons": report, "store": str(store.folder), "seconds": seconds}))
        return
    for name, lesson in report.items():
        print(f"{name}: {len(lesson['runs'])} runs, {lesson['trained']} of them trained now")
    print(f"Ready in {seconds:.0f} s. The runs are in {store.folder}.")
