"""Two decorators that hand a Python loop to numba, without making a small job wait for the compiler."""

import contextlib
import functools
import math
import os
import time
from collections.abc import Callable
from typing import Any, TypeVar

import numba
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

ENABLED = True  # set it to False to step through a kernel in a debugger
SMALL_JOB = 2_000  # array elements
PATIENCE = 0.25  # seconds that a kernel may spend uncompiled, over all its calls
OPTIONS: dict[str, Any] = {"error_model": "numpy", "no_cfunc_wrapper": True}

_source_files: set[str] = set()


def compiled(function: Function) -> Function:
    """Mark a function that becomes machine code when a kernel calls it. It stays plain Python too."""
    _source_files.add(function.__code__.co_filename)
    return register_jitable(**OPTIONS)(function)


def kernel(function: Callable[..., None], variant: str = "", **options: Any) -> Callable[..., None]:
    """Run `function` as machine code that threads can share, or as plain Python while that is quicker."""
    # numba's cache watches only the kernel's own file, so the name records when the others last changed.
    changed = max((os.stat(file).st_mtime_ns for file in _source_files), default=0)
    function.__qualname__ = f"{function.__name__}_{variant}_{changed}"
    machine_code = numba.jit(nopython=True, nogil=True, **OPTIONS, **options)(function)
    with contextlib.suppress(RuntimeError):  # no cache folder can be written
        machine_code.enable_caching()
    spent = math.inf if options.get("fastmath") else 0.0  # its rounding differs, so it always runs compiled

    @functools.wraps(function)
    def run(*arguments: Any) -> None:
        nonlocal spent
        size, parts = 0, [] if machine_code.overloads else list(arguments)
        for part in parts:
            size += getattr(part, "size", 0)
            parts += part if isinstance(part, tuple) else ()
        if ENABLED and (machine_code.overloads or spent > PATIENCE or size > SMALL_JOB):
            machine_code(*arguments)
        else:
            start = time.perf_counter()
            function(*arguments)
            spent += time.perf_counter() - start

    return run
