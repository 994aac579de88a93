"""Progress on standard error."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import Progress, TimeElapsedColumn

from engine.results import RunResult
from engine.runs.job import Job


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[float], None]]:
    """Gives a function that takes the share done."""
    columns = (*Progress.get_default_columns(), TimeElapsedColumn())
    with Progress(*columns, console=Console(stderr=True), redirect_stdout=False) as bar:
        task = bar.add_task(title, total=1)
        yield lambda fraction: bar.update(task, completed=fraction)
        bar.update(task, completed=1)


def wait_with_bar(job: Job, title: str = "") -> list[RunResult]:
    if job.replay:
        return job.wait()
    count = len(job.runs)
    title = title or f"Training {count} run{'s' * (count > 1)} on {job.device_name}"
    with progress_bar(title) as advance:
        return job.wait(advance)
