"""Where the compiled kernels are kept, and loading them from there."""

import hashlib
import json
import os
import sys
import tempfile
import zlib
from collections.abc import Callable
from contextlib import ExitStack
from functools import cache
from pathlib import Path

import numba
from filelock import FileLock, Timeout
from numba.core import caching, event
from platformdirs import user_cache_path

from toolkit.errors import DealsError

_POLL_SECONDS = 0.5
_NOT_COMPILED = {"cache", "par_solver", "shortening", "sitting", "solver", "workspace"}


class Locator(caching.InTreeCacheLocator):  # type: ignore[misc]
    """Numba's own go by the path of the sources, so each copy of them would compile again."""

    def get_cache_path(self) -> str:
        return str(cache_folder())


@cache
def cache_folder() -> Path:
    """Named after all kernel sources: Numba alone misses a change in a callee's file."""
    paths = sorted(Path(__file__).parent.rglob("*.py"))
    sources = [path.read_bytes() for path in paths if path.stem not in _NOT_COMPILED]
    settings = f"{numba.__version__} {numba.config.BOUNDSCHECK}".encode()
    root = os.environ.get("DEALS_CACHE") or user_cache_path("deals-toolkit", appauthor=False)
    folder = Path(root, hashlib.sha256(b"".join([*sources, settings])).hexdigest()[:16])
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise _unwritable(root, error) from None
    return folder


def load(what: str, first_call: Callable[[], object]) -> None:
    """Make the first call of some kernels, so that one process compiles them and says so."""
    folder = cache_folder()
    try:
        with ExitStack() as held:
            held.enter_context(_our_turn(folder))
            sound = _discard_damaged(folder)
            held.enter_context(event.install_listener("numba:compile", _Announcer(what, held)))
            try:
                first_call()
            finally:
                _record_checksums(folder, sound)
    except OSError as error:
        raise _unwritable(folder.parent, error) from None


def _our_turn(folder: Path) -> ExitStack:
    """Loading takes the lock too, so only the mark tells that its holder is compiling."""
    lock, has_said, turn = FileLock(folder / "lock"), False, ExitStack()
    while not lock.is_locked:
        try:
            turn.enter_context(lock.acquire(timeout=_POLL_SECONDS))
        except Timeout:
            if not has_said and (folder / "compiling").exists():
                _say("Waiting for another process that is compiling the engine...")
                has_said = True
    (folder / "compiling").unlink(missing_ok=True)
    return turn


def _discard_damaged(folder: Path) -> dict[str, int]:
    """The checksums of the files that are left. Numba would run damaged machine code unchecked."""
    found = _checksums(folder)
    try:
        recorded = dict(json.loads((folder / "checksums").read_bytes()))
    except FileNotFoundError:
        return {}
    except (ValueError, TypeError):
        recorded = dict.fromkeys(found, -1)
    damaged = [name for name in found if recorded.get(name, found[name]) != found[name]]
    if damaged:
        _say(f"The compiled engine in {folder} is damaged, so it is compiled again.")
    for name in damaged:
        (folder / name).unlink()
    return {name: recorded[name] for name in found if name in recorded and name not in damaged}


def _record_checksums(folder: Path, recorded: dict[str, int]) -> None:
    if (found := _checksums(folder)) != recorded:
        draft = folder / "checksums.draft"
        draft.write_text(json.dumps(found))
        draft.replace(folder / "checksums")


def _checksums(folder: Path) -> dict[str, int]:
    return {path.name: zlib.crc32(path.read_bytes()) for path in folder.glob("*.nb[ic]")}


class _Announcer(event.Listener):  # type: ignore[misc]
    def __init__(self, what: str, held: ExitStack) -> None:
        self._what, self._held = what, held

    def on_start(self, _: object) -> None:
        mark = cache_folder() / "compiling"
        if not mark.exists():
            mark.touch()
            self._held.callback(mark.unlink, missing_ok=True)
            _say(f"Compiling the {self._what} (once; up to a minute)...")

    def on_end(self, _: object) -> None:
        pass


def _say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def _unwritable(root: object, error: OSError) -> DealsError:
    return DealsError(
        f"cannot keep the compiled engine in {root} ({error.strerror}): "
        "set DEALS_CACHE to a writable folder"
    )
