"""Two decorators that hand a Python loop to numba, without making a small job wait for the compiler."""

import contextlib
import functools
import os
import time
from collections.abc import Callable
from typing import Any, TypeVar

import numba
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

SMALL_JOB = 2_000  # array elements
PATIENCE = 0.25  # seconds that a kernel may spend uncompiled, over all its calls

# Kernels allocate nothing, so they can do without the reference counts that threads would fight over.
OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}

_helper_files: set[str] = set()


def helper(function: Function) -> Function:
    """Mark a function that kernels call. It stays an ordinary Python function too."""
    _helper_files.add(function.__code__.co_filename)
    return register_jitable(**OPTIONS)(function)


def kernel(function: Callable[..., None]) -> Callable[..., None]:
    """Run `function` as machine code that threads can share, or as plain Python while that is quicker."""
    # numba's cache watches only the kernel's own file, so the name records when a helper last changed.
    function.__qualname__ += f"_{max((os.stat(file).st_mtime_ns for file in _helper_files), default=0)}"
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
