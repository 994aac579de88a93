"""A download's progress on standard error."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import TYPE_CHECKING

from engine.graphs.downloads import OnProgress

if TYPE_CHECKING:
    from rich.progress import Progress


@contextmanager
def bar_on_stderr() -> Iterator[OnProgress]:
    """Nothing is drawn unless there is a report."""
    with ExitStack() as stack:

        @cache
        def started() -> "Progress":
            from rich.console import Console
            from rich.progress import Progress

            bar = Progress(console=Console(stderr=True), redirect_stdout=False)
            bar.add_task("Downloading", total=1)
            return stack.enter_context(bar)

        def show(text: str, fraction: float) -> None:
            bar = started()
            bar.update(bar.task_ids[0], description=text, completed=fraction)

        yield show
