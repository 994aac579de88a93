"""A job that takes its turn on a server's board."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import torch

from engine.graphs.graph import Graph
from engine.runs.board import Board
from engine.runs.job import Job, Watching
from engine.runs.ownership import Rights
from engine.runs.postings import Posting
from engine.spec import RunSpec
from engine.training.memory import estimate_memory


class QueuedJob(Job):
    board: Board

    def start(self) -> "QueuedJob":
        """Join the line. The board calls this again when the job's turn has come."""
        posting = self.board.posting_of(self)
        if posting and posting.started:
            super().start()
        else:
            self.board.start(self)
        return self

    @property
    def busy(self) -> bool:
        posting = self.board.posting_of(self)
        return super().busy or (posting is not None and posting.wanted)

    def request_frames(self) -> None:
        if not self.board.budget.full:
            super().request_frames()


@dataclass(frozen=True)
class Order:
    """What a page asks for. Equal orders share a job."""

    graph: Graph = field(compare=False)
    specs: tuple[RunSpec, ...]
    device: str
    digest: str

    @classmethod
    def of(cls, graph: Graph, specs: Sequence[RunSpec], device: str) -> "Order":
        return cls(graph, tuple(specs), device, graph.digest)

    def post(
        self, board: Board, rights: Rights, watching: Watching, *, live: bool, again: bool = False
    ) -> Posting[QueuedJob]:
        store = rights.own_store()
        job = QueuedJob(
            self.graph, self.specs, device=self.device, store=store, again=again, watching=watching
        )
        job.board = board
        missing = [run.spec for run in job.runs if run.result is None]
        # A sweep cuts its stacks to the memory that there is.
        sizes = (estimate_memory(self.graph, [spec], torch.device("cpu")) for spec in missing)
        return Posting(self, job, live, memory=sum(sizes) if live else max(sizes, default=0))
