"""Is hyperbolic space worth it, for this task on this graph?"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from engine.analysis.alignment import Condition, alignment
from engine.graphs.graph import Graph
from engine.graphs.loading import as_graph
from engine.graphs.shape.budget import Budget
from engine.graphs.shape.profile import inspect_graph
from engine.spec import RunSpec
from engine.studies import VERDICT_SECONDS
from engine.studies.conclusion import Verdict
from engine.studies.inquiry import Inquiry
from engine.tasks.node_split import NodeSplit

_SECONDS_FOR_DELTA = 3.0


def verdict(
    graph: Any,
    spec: RunSpec | None = None,
    *,
    seconds: float = VERDICT_SECONDS,
    device: str = "auto",
    on_first_look: Callable[[Verdict], object] = lambda _: None,
    on_progress: Callable[[Inquiry], object] = lambda _: None,
) -> Verdict:
    """For a `Graph`, or whatever `load_graph` takes. Training ends after `seconds` at the latest.

    Settings that the spec leaves out are chosen here. `on_first_look` gets δ and the target's
    alignment before any training.
    """
    graph, spec = as_graph(graph), spec or RunSpec()
    inquiry = Inquiry(graph, spec, seconds=seconds, device=device)
    profile = inspect_graph(graph, Budget(min(_SECONDS_FOR_DELTA, seconds)))
    inquiry.verdict = inquiry.verdict.after(profile, target_alignment(graph, spec))
    on_first_look(inquiry.verdict)
    inquiry.finish(lambda: on_progress(inquiry))
    return inquiry.verdict


@lru_cache(maxsize=2)
def target_alignment(graph: Graph, spec: RunSpec) -> tuple[Condition, ...]:
    """Empty unless the task has a numeric target."""
    if spec.task != "nr":
        return ()
    split = NodeSplit(graph, spec.seed, control=spec.control)
    return tuple(alignment(graph, split.targets, split.known))
