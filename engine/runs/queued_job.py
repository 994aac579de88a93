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

    def request_frames(self) -> None:
        if not self.board.budget.full:
            super().request_frames()


@dataclass(frozen=True)
class Request:
    """What a page asks for. Equal requests share a job."""

    graph: Graph = field(compare=False)
    specs: tuple[RunSpec, ...]
    device: str
    digest: str
    name: str
    """Results carry it, and one viewer's file name is not for another to see."""

    @classmethod
    def of(cls, graph: Graph, specs: Sequence[RunSpec], device: str) -> "Request":
        return cls(graph, tuple(specs), device, graph.digest, graph.name)

    def post(
        self, board: Board, rights: Rights, watching: Watching, *, live: bool, again: bool = False
    ) -> Posting[QueuedJob]:
        store = rights.own_store()
        job = QueuedJob(
            self.graph, self.specs, device=self.device, store=store, again=again, watching=watching
        )
        job.board = board
        waves = (
            sum(estimate_memory(self.graph, stack, torch.device("cpu")) for stack in wave)
            for wave in job.plan.waves
        )
        return Posting(self, job, live, memory=max(waves, default=0) * job.plan.workers)
