"""What the compiled loops share."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba import extending

Function = TypeVar("Function", bound=Callable[..., Any])

WORD = 64
"""Bits in a word: sets of nodes are handled this many at a time."""


def kernel(function: Function) -> Function:
    """Compiled once and kept on disk; lets other threads run.

    Python sees Ctrl-C only between calls, so each call must do a bounded piece of work. And
    results go into the caller's arrays: Ctrl-C while numba hands one back becomes a SystemError.
    """
    return cast(Function, numba.njit(cache=True, nogil=True)(function))


def _instruction(definition: Callable[..., Any]) -> Callable[[Any], Any]:
    """One machine instruction on a word, for use inside a kernel."""
    return extending.intrinsic(definition)


@_instruction
def count_bits(context: Any, word: Any) -> Any:
    return numba.int64(numba.uint64), lambda _, code, __, words: code.ctpop(words[0])


@_instruction
def lowest_bit(context: Any, word: Any) -> Any:
    """The position of the lowest bit set, in a word that is not 0."""

    def emit(target: Any, code: Any, signature: Any, words: Any) -> Any:
        return code.cttz(words[0], target.get_constant(numba.boolean, True))

    return numba.uint64(numba.uint64), emit
