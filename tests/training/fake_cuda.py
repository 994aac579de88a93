"""A stand-in for a GPU. Its tensors are the CPU's, so they hold real numbers, but they say that
they are on CUDA, and refuse what CUDA would."""

import weakref
from contextlib import contextmanager

import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode
from torch.utils._python_dispatch import TorchDispatchMode

CUDA, CPU = torch.device("cuda", 0), torch.device("cpu")
_FROM_HOST_DATA = ("tensor", "as_tensor", "new_tensor")
_HANDED_TO_PYTHON = ("item", "tolist", "__bool__", "__float__", "__int__", "__index__")
_ACROSS_DEVICES = ("copy_", "__set__", "_has_compatible_shallow_copy_type")
_WAITING = {torch.Tag.data_dependent_output, torch.Tag.dynamic_output_shape}


class MisplacedError(AssertionError):
    pass


def tensors_in(value):
    if isinstance(value, Tensor):
        return [value]
    return (
        [t for part in value for t in tensors_in(part)] if isinstance(value, list | tuple) else []
    )


class FakeCuda(TorchFunctionMode):
    def __init__(self):
        super().__init__()
        self._storages = weakref.WeakSet()
        self._stepping = self._capturing = False

    @contextmanager
    def stepping(self):
        """Nothing may wait for the device."""
        self._stepping = True
        with _NoWaiting():
            yield
        self._stepping = False

    def capture(self, step):
        """Nor may anything come from the host, since a replay would not fetch it again."""
        self._capturing = True
        step()
        self._capturing = False

    def __torch_function__(self, func, types, args=(), kwargs=None):
        kwargs, name = dict(kwargs or {}), func.__name__
        if name == "__get__" and func.__self__.__name__ in ("device", "is_cpu", "is_cuda"):
            device = CUDA if self._holds(args[0]) else CPU
            answers = {"device": device, "is_cpu": device == CPU, "is_cuda": device == CUDA}
            return answers[func.__self__.__name__]
        if name in ("__get__", "_parse_to", "device"):
            return func(*args, **kwargs)
        if name in ("to", "cpu"):
            return self._move(*args, **kwargs) if name == "to" else self._move(*args, CPU)

        given = tensors_in([*args, *kwargs.values()])
        on_device = any(map(self._holds, given))
        if on_device:
            self._check(name, args, [t for t in given if t.dim() and not self._holds(t)])
        if kwargs.get("device") is not None:
            on_device, kwargs["device"] = torch.device(kwargs["device"]).type == "cuda", CPU
        if on_device and name in _FROM_HOST_DATA and not isinstance(args[0], Tensor):
            self._note_upload(name)
        result = func(*args, **kwargs)
        if on_device and name != "copy_":
            self._storages.update(t.untyped_storage() for t in tensors_in(result))
        return result

    def _holds(self, tensor):
        return tensor.untyped_storage() in self._storages

    def _check(self, name, args, on_host):
        if name in ("numpy", "__array__"):
            raise MisplacedError("numpy cannot read the device")
        if name in _HANDED_TO_PYTHON or (name == "copy_" and not self._holds(args[0])):
            self._note_download(name)
        indexing = name in ("__getitem__", "__setitem__") and self._holds(args[0])
        index = args[1] if indexing and isinstance(args[1], tuple) else args[1:2] * indexing
        if on_host and not (indexing or name in _ACROSS_DEVICES):
            raise MisplacedError(f"{name} mixes devices")
        if on_host or any(isinstance(part, list) for part in index):
            self._note_upload(name)

    def _move(self, tensor, *args, **kwargs):
        device, dtype, *_ = torch._C._nn._parse_to(*args, **kwargs)
        was = self._holds(tensor)
        wanted = was if device is None else device.type == "cuda"
        if args and isinstance(args[0], Tensor):
            wanted = self._holds(args[0])
        if wanted != was:
            (self._note_upload if wanted else self._note_download)("to")
        moved = tensor.to(dtype or tensor.dtype, copy=wanted != was)
        if wanted:
            self._storages.add(moved.untyped_storage())
        return moved

    def _note_download(self, name):
        if self._stepping:
            raise MisplacedError(f"{name} waits for the device")

    def _note_upload(self, name):
        if self._capturing:
            raise MisplacedError(f"{name} copies from the host")


class _NoWaiting(TorchDispatchMode):
    """Sees what torch does within its own functions, and in the backward pass."""

    @classmethod
    def _should_skip_dynamo(cls):
        return False  # Or it imports the compiler.

    def __torch_dispatch__(self, func, types, args=(), kwargs=None):
        waits = bool(_WAITING.intersection(func.tags))
        if func.__name__.startswith(("index.", "index_put")):
            waits = any(index.dtype == torch.bool for index in tensors_in(args[1]))
        if waits:
            raise MisplacedError(f"{func.__name__} waits for the device")
        return func(*args, **(kwargs or {}))
