"""How this package compiles its loops."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first use and keep the result on disk. Without the GIL, so that shards run side by side."""
    try:
        return cast(Function, numba.njit(cache=True, nogil=True)(function))
    except RuntimeError:  # Numba can write neither beside the package nor in the home folder, so each run compiles
        return cast(Function, numba.njit(nogil=True)(function))
