"""Workers on a Dask cluster. They are sent deal numbers and return rows, so they need no disk."""

import logging
import pickle
import pkgutil
import sys
import time
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import suppress
from typing import Any

from toolkit.batch.workers.driver import Batch, Done, Lost, Report, run_timed
from toolkit.errors import DealsError, InputError
from toolkit.version import __version__

CONNECT_SECONDS = 10
_RECOUNT_SECONDS = 2
_VERSION_NAME = "toolkit.version:__version__"


class Cluster:
    """Whatever workers the scheduler at `address` has, as they come and go."""

    batch_seconds = 1.0
    attempts = 1  # Dask has tried several workers by the time that it reports a loss

    def __init__(self, address: str) -> None:
        self._address = address
        self._client = _connect(address)
        self._executor = self._client.get_executor(pure=False)
        self._running: dict[Future[Done], Batch] = {}
        self._threads: int | None = None
        self._next_count = 0.0
        try:
            self._check_versions()
        except BaseException:
            self.close()
            raise

    def has_room(self) -> bool:
        if time.monotonic() >= self._next_count:
            self._count_threads()
        # No more than one batch a thread, or it could be left waiting behind a hard deal.
        return len(self._running) < (self._threads or 0)

    def submit(self, batch: Batch) -> None:
        self._check_connected()
        payload = pickle.dumps((batch.task, batch.items))
        self._running[self._executor.submit(run_if_version, __version__, payload)] = batch

    def collect(self, timeout: float) -> list[Report]:
        self._check_connected()
        if not self._running:
            time.sleep(timeout)
        ended, _ = wait(self._running, timeout, FIRST_COMPLETED)
        return [(self._running.pop(future), self._outcome(future)) for future in ended]

    def close(self) -> None:
        with suppress(OSError):  # the scheduler drops a silent client's batches too
            self._client.close(timeout=1)

    def _outcome(self, future: Future[Done]) -> Done | Lost:
        from distributed import KilledWorker

        if future.cancelled():
            raise self._disconnected()
        try:
            return future.result()
        except (KilledWorker, MemoryError):
            return Lost()
        except ImportError as error:
            raise DealsError(f"a worker lacks deals-toolkit {__version__}: {error}") from None

    def _count_threads(self) -> None:
        self._check_connected()
        try:
            threads = sum(self._client.nthreads().values())
        except OSError:
            raise self._disconnected() from None
        if threads == 0 and self._threads != 0:
            print(f"Waiting for a worker to join {self._address}...", file=sys.stderr)
        self._threads = threads
        self._next_count = time.monotonic() + _RECOUNT_SECONDS

    def _check_versions(self) -> None:
        """Asks through the standard library, as the other side may not have the toolkit at all."""
        try:
            self._client.run_on_scheduler(pkgutil.resolve_name, _VERSION_NAME)
        except ImportError:
            raise _mismatch(f"the scheduler {self._address}", None) from None
        answers = self._client.run(pkgutil.resolve_name, _VERSION_NAME, on_error="return")
        for worker, answer in answers.items():
            # A worker that has just died answers with an OSError, and Dask will drop it.
            if answer != __version__ and not isinstance(answer, OSError):
                raise _mismatch(f"the worker {worker}", answer if isinstance(answer, str) else None)

    def _check_connected(self) -> None:
        if self._client.status != "running":
            raise self._disconnected()

    def _disconnected(self) -> DealsError:
        return DealsError(
            f"lost the scheduler {self._address}: finished work is stored, "
            "and the same command carries on from there"
        )


def run_if_version(version: str, payload: bytes) -> Done:
    """Guards against workers that join late. Every release must keep this name and signature."""
    if version != __version__:
        raise _mismatch("a worker", __version__, version)
    return run_timed(*pickle.loads(payload))


def _mismatch(who: str, found: str | None, needed: str = __version__) -> DealsError:
    has = "no deals-toolkit" if found is None else f"deals-toolkit {found}"
    return DealsError(f"{who} has {has}, but this run needs version {needed}: install that there")


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise DealsError(
            "--scheduler needs Dask, from the extra deals-toolkit[cluster]: "
            "run `pip install '.[cluster]'` in the toolkit's folder"
        ) from None
    # Dask logs tracebacks for faults that are reported here in one line.
    for logger in "distributed", "distributed.client":
        logging.getLogger(logger).setLevel(logging.CRITICAL)
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except ValueError:
        raise InputError(f"{address!r} is no scheduler address: give tcp://HOST:PORT") from None
    except OSError:
        raise DealsError(
            f"cannot reach a scheduler at {address}: check that `dask scheduler` runs there"
        ) from None
