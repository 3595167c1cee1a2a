"""How kernels are compiled."""

from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar, cast

import numba
import numpy as np
from numba.extending import register_jitable
from numpy.typing import NDArray

from toolkit.engine.cache import Locator

Function = TypeVar("Function", bound=Callable[..., Any])
Array: TypeAlias = NDArray[Any]
# One element of a structured array, whose fields kernels reach as attributes.
Record: TypeAlias = Any
# An array of one record. Python hands Numba this, as a bare record takes it twenty times longer.
Boxed: TypeAlias = Array

CACHE_LINE = 64
_LOCATOR = f"{Locator.__module__}.{Locator.__name__}"

# Kernels never allocate, so they can do without reference counts, which cost more than a move.
_OPTIONS = {"_nrt": False, "error_model": "numpy"}


def kernel(function: Function) -> Function:
    """A function that only compiled code calls."""
    return cast(Function, register_jitable(no_cfunc_wrapper=True, **_OPTIONS)(function))


def inline(function: Function) -> Function:
    """A kernel that is always compiled into its caller."""
    compile_ = register_jitable(no_cfunc_wrapper=True, forceinline=True, **_OPTIONS)
    return cast(Function, compile_(function))


def macro(function: Function) -> Function:
    """A kernel whose text Numba copies into its caller: the only way to return several records."""
    return cast(Function, numba.njit(inline="always")(function))


def entry(function: Function) -> Function:
    """A kernel that Python calls. It releases the GIL, and is kept on disk once compiled."""
    usual, numba.config.CACHE_LOCATOR_CLASSES = numba.config.CACHE_LOCATOR_CLASSES, _LOCATOR
    try:
        compile_ = numba.njit(cache=True, nogil=True, no_cfunc_wrapper=True, **_OPTIONS)
        return cast(Function, compile_(function))
    finally:
        numba.config.CACHE_LOCATOR_CLASSES = usual


def aligned_zeros(shape: int | tuple[int, ...], dtype: Any) -> Array:
    """Zeros that start on a cache line, so that no vector load straddles two."""
    size = int(np.prod(shape)) * np.dtype(dtype).itemsize
    raw = np.zeros(size + CACHE_LINE, np.uint8)
    start = -raw.ctypes.data % CACHE_LINE
    return np.ndarray(shape, dtype, raw, start)


def record_type(*fields: tuple[Any, ...]) -> np.dtype[np.void]:
    return np.dtype(list(fields), align=True)
