"""A job's progress on standard error."""

from rich.console import Console
from rich.progress import Progress, TimeElapsedColumn

from engine.results import RunResult
from engine.runs.job import Job


def wait_with_bar(job: Job, title: str = "") -> list[RunResult]:
    if job.replay:
        return job.wait()
    count = len(job.runs)
    title = title or f"Training {count} run{'s' * (count > 1)} on {job.device_name}"
    columns = (*Progress.get_default_columns(), TimeElapsedColumn())
    with Progress(*columns, console=Console(stderr=True), redirect_stdout=False) as bar:
        task = bar.add_task(title, total=1)
        results = job.wait(lambda fraction: bar.update(task, completed=fraction))
        bar.update(task, completed=1)
    return results
