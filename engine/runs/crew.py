"""Those who train a sweep's waves: an `Executor`, with a way for orders and news."""

import gc
import pickle
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace
from functools import lru_cache
from typing import Protocol

from engine.graphs.graph import Graph
from engine.runs.messages import Assignment, News, Order, Outcome
from engine.training.device import is_out_of_memory


class Crew(Protocol):
    """Serves one job, from that job's thread."""

    def submit(self, assignment: Assignment) -> Future[Outcome]: ...

    def tell(self, order: Order) -> None:
        """It stands until the next."""

    def news(self) -> list[News]:
        """All that has come in, without waiting."""

    def outcome(self, done: Future[Outcome]) -> Outcome: ...

    def close(self) -> None:
        """Drop whatever is still training."""


def see_through(
    next_order: Callable[[], Order], follow: Callable[[Order], News], post: Callable[[News], object]
) -> Outcome:
    """A worker's whole part. `next_order` sits out any hold."""
    order = next_order()
    if order.action != "go":
        return "over"
    while order.action != "discard":
        post(news := follow(order))
        if not news.epochs:
            break
        order = next_order()
    return "over"


def attempt(train: Callable[[], Outcome]) -> Outcome:
    try:
        return train()
    except Exception as error:
        if not is_out_of_memory(error):
            raise
    gc.collect()  # The traceback's frames held the stack.
    return "out of memory"


def packed(graph: Graph) -> bytes:
    """For another process, without the tables that it has cached."""
    return pickle.dumps(replace(graph))


@lru_cache(maxsize=1)
def unpacked(graph: bytes) -> Graph:
    """The same object again for the same bytes, so that what it has cached is used."""
    return pickle.loads(graph)
