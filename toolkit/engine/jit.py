"""How kernels are compiled, and where the compiled code is kept."""

import hashlib
import os
import sys
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias, TypeVar, cast

import numba
import numpy as np
from filelock import FileLock
from numba.core import caching, event
from numba.extending import register_jitable
from numpy.typing import NDArray
from platformdirs import user_cache_path

from toolkit.errors import DealsError

Function = TypeVar("Function", bound=Callable[..., Any])
Array: TypeAlias = NDArray[Any]
# One element of a structured array, whose fields kernels reach as attributes.
Record: TypeAlias = Any
# An array of one record. Python hands Numba this, as a bare record takes it twenty times longer.
Boxed: TypeAlias = Array

CACHE_LINE = 64
_LOCATOR = f"{__name__}.CacheLocator"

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


def load(what: str, first_call: Callable[[], object]) -> None:
    """Make the first call of some kernels, so that one process compiles them and says so."""
    with (
        FileLock(_cache_folder() / "lock"),
        event.install_listener("numba:compile", _Announcer(what)),
    ):
        first_call()


def aligned_zeros(shape: int | tuple[int, ...], dtype: Any) -> Array:
    """Zeros that start on a cache line, so that no vector load straddles two."""
    size = int(np.prod(shape)) * np.dtype(dtype).itemsize
    raw = np.zeros(size + CACHE_LINE, np.uint8)
    start = -raw.ctypes.data % CACHE_LINE
    return np.ndarray(shape, dtype, raw, start)


def record_type(*fields: tuple[Any, ...]) -> np.dtype[np.void]:
    return np.dtype(list(fields), align=True)


class CacheLocator(caching.InTreeCacheLocator):  # type: ignore[misc]
    """Numba's own go by the path of the sources, so each copy of them would compile again."""

    def get_cache_path(self) -> str:
        return str(_cache_folder())


class _Announcer(event.Listener):  # type: ignore[misc]
    def __init__(self, what: str) -> None:
        self.message = f"Compiling the {what} (once; under a minute)...\n"

    def on_start(self, _: object) -> None:
        sys.stderr.write(self.message)
        sys.stderr.flush()
        self.message = ""

    def on_end(self, _: object) -> None:
        pass


@cache
def _cache_folder() -> Path:
    """Named after all kernel sources: Numba alone misses a change in a callee's file."""
    sources = sorted(Path(__file__).parent.rglob("*.py"))
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()
    root = os.environ.get("DEALS_CACHE") or user_cache_path("deals-toolkit", appauthor=False)
    folder = Path(root, digest[:16])
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise DealsError(
            f"cannot keep the compiled engine in {root} ({error.strerror}): "
            "set DEALS_CACHE to a writable folder"
        ) from None
    return folder
