"""Where to train, and how much room there is."""

from collections.abc import Iterator
from contextlib import contextmanager

import loky
import psutil
import torch

from engine.errors import InputError

DEVICES = ("auto", "cpu", "cuda")
CORES = min(torch.get_num_threads(), loky.cpu_count())
"""torch heeds OMP_NUM_THREADS, and loky a container's quota."""
_SHARE_OF_FREE_MEMORY = 0.7
_BYTES_A_THREAD = 100_000_000
_LARGEST_KEPT_BLOCK = 31 * 2**20


def check_device_name(name: str) -> None:
    if name not in DEVICES:
        raise InputError(f"device must be 'auto', 'cpu' or 'cuda', not {name!r}.")


def choose_device(name: str = "auto") -> torch.device:
    """`auto` takes CUDA where present, else the CPU."""
    check_device_name(name)
    if name == "cuda" and not torch.cuda.is_available():
        raise InputError(
            "No CUDA device is available to this build of torch. Use the device 'cpu'."
        )
    return torch.device("cuda" if name != "cpu" and torch.cuda.is_available() else "cpu")


def device_name(device: torch.device) -> str:
    return torch.cuda.get_device_name(device) if device.type == "cuda" else "CPU"


def spare_memory(device: torch.device) -> int:
    """Bytes. Tables are built on the host first, so its memory counts for CUDA too."""
    free = psutil.virtual_memory().available
    if device.type == "cuda":
        free = min(free, torch.cuda.mem_get_info(device)[0])
    return int(free * _SHARE_OF_FREE_MEMORY)


def is_out_of_memory(error: Exception) -> bool:
    """On the CPU, torch raises a plain `RuntimeError`."""
    named = isinstance(error, torch.OutOfMemoryError | MemoryError)
    return named or (isinstance(error, RuntimeError) and "DefaultCPUAllocator" in str(error))


@contextmanager
def cpu_tuned_for(memory: int, cores: int = CORES - 1) -> Iterator[None]:
    """Set up the calling thread for work of this size.

    torch's threads wait for one another at every operation. Small work gains nothing from them,
    and with every core taken, one busy browser makes training ten times slower.
    """
    torch.set_flush_denormal(True)  # Weights that decay to nothing would slow the CPU as much.
    # Having freed so large a block, glibc keeps a step's temporaries for the next step, and does
    # not hand them back to be faulted in again.
    torch.empty(_LARGEST_KEPT_BLOCK, dtype=torch.uint8)
    before = torch.get_num_threads()
    torch.set_num_threads(max(min(memory // _BYTES_A_THREAD, cores), 1))
    try:
        yield
    finally:
        torch.set_num_threads(before)
