"""Where a job's runs will train, and in which waves."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from importlib.util import find_spec

import torch

from engine.errors import InputError
from engine.graphs.graph import Graph
from engine.runs.crew import Crew
from engine.runs.dealing import Capacity, Dealer
from engine.runs.local_crew import LocalCrew
from engine.runs.messages import Assignment, Watching
from engine.runs.planning import Wave, plan_waves
from engine.spec import RunSpec
from engine.training import device as devices

MOST_WORKERS = 1000
_PROCESS_BYTES = 300_000_000


class JobPlan:
    """A `live` job's runs keep in step in its own thread. A sweep's go to a crew."""

    def __init__(
        self,
        graph: Graph,
        specs: Sequence[RunSpec],
        device: str,
        workers: int | None,
        scheduler: str | None,
        *,
        live: bool,
    ) -> None:
        if workers is not None and not 1 <= workers <= MOST_WORKERS:
            raise InputError(f"workers must be from 1 to {MOST_WORKERS:,}, not {workers}.")
        devices.check_device_name(device)
        self._graph, self._specs = graph, specs
        self.waves: list[Wave] = []
        self.crew: Callable[[], Crew] | None = None
        self.workers = 1
        """How many will train at once."""
        self._cores = devices.CORES - 1
        if scheduler is None and not live:
            scheduler = os.environ.get("HYPERLENS_SCHEDULER")
        self.device = devices.choose_device("cpu" if scheduler else device)
        """Of the job's own thread."""
        self.name = "Dask" if scheduler else devices.device_name(self.device)
        if specs and scheduler:
            self._for_cluster(scheduler, device, workers)
        elif live:
            self.waves = plan_waves(graph, specs, self.device)
        elif specs:
            self._for_this_machine(workers)

    def assignment(self, wave: Wave, watching: Watching) -> Assignment:
        return Assignment(wave, watching.frames, self._cores)

    def _deal(self, capacity: Capacity, workers: int | None) -> Dealer:
        workers = workers or capacity.workers
        dealer = Dealer(self._graph, capacity._replace(workers=workers))
        self.waves = dealer.deal(self._specs)
        self.workers = min(workers, capacity.workers, len(self.waves))
        self._cores = min(self._cores, workers // len(self.waves))
        return dealer

    def _for_this_machine(self, workers: int | None) -> None:
        on_cuda, cpu = self.device.type == "cuda", torch.device("cpu")
        present = torch.cuda.device_count() if on_cuda else devices.CORES
        dealer = self._deal(
            Capacity(self.device, present, devices.spare_memory(self.device)), workers
        )
        each = max(dealer.planner.memory(*wave) for wave in self.waves) + _PROCESS_BYTES
        self.workers = max(min(self.workers, devices.spare_memory(cpu) // each), 1)
        if len(self.waves) == 1:
            return
        own = [torch.device("cuda", n) for n in range(self.workers)] if on_cuda else [cpu]
        backlog = sum(map(dealer.seconds, self.waves[1:]))
        self.crew = partial(LocalCrew, self._graph, own, self.workers - len(own), backlog)

    def _for_cluster(self, address: str, device: str, workers: int | None) -> None:
        if find_spec("distributed") is None:
            raise InputError(
                "A scheduler needs Dask, which is not installed: pip install 'dask[distributed]'."
            )
        from engine.runs.cluster import ClusterCrew, capacity_of

        self._deal(capacity_of(address, device), workers)
        self.crew = partial(ClusterCrew, self._graph, address, device)
