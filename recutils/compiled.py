"""Two decorators that hand a Python loop to numba, without making a small job wait for the compiler."""

import contextlib
import functools
import time
from collections.abc import Callable
from typing import Any

import numba
from numba.extending import register_jitable

SMALL_JOB = 2_000  # array elements
PATIENCE = 0.25  # seconds that a kernel may spend uncompiled, over all its calls

# Kernels allocate nothing, so they can do without the reference counts that threads would fight over.
OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}

helper = register_jitable(**OPTIONS)  # for a function that kernels call


def kernel(function: Callable[..., None]) -> Callable[..., None]:
    """Run `function` as machine code that threads can share, or as plain Python while that is quicker."""
    compiled = numba.jit(nopython=True, nogil=True, **OPTIONS)(function)
    with contextlib.suppress(RuntimeError):  # no cache folder can be written
        compiled.enable_caching()
    spent = 0.0

    @functools.wraps(function)
    def run(*arguments: Any) -> None:
        nonlocal spent
        if worth_compiling(compiled, spent, arguments):
            compiled(*arguments)
        else:
            start = time.perf_counter()
            function(*arguments)
            spent += time.perf_counter() - start

    return run


def worth_compiling(compiled: Any, spent: float, arguments: tuple[Any, ...]) -> bool:
    return bool(compiled.overloads) or spent > PATIENCE or _size(arguments) > SMALL_JOB


def _size(argument: Any) -> int:
    return sum(map(_size, argument)) if isinstance(argument, tuple) else getattr(argument, "size", 0)
