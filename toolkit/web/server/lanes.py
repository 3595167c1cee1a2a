"""Runs requests in worker processes, so that a slow one cannot hold up the others.

It is a multilevel feedback queue. A request starts in the lane for its kind, so that applying the
rules never waits for a search, nor a verdict for a hint. Nobody can tell beforehand which search
will be long, so one that passes an ordinary request's time or memory moves to the slow lane. If
that lane is taken, its worker is stopped, and it starts again when its turn comes. The limits of a
search are the same in every lane, so the lane never changes an answer.
"""

import asyncio
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, suppress
from enum import Enum, auto
from multiprocessing.connection import wait
from typing import Any, TypeAlias

import psutil

from toolkit.base.errors import DealsError
from toolkit.batch.workers.pool import start_worker
from toolkit.model.results import Effort
from toolkit.web.server import limits
from toolkit.web.server.tasks import get_ready, load_searches, run_all

_WATCH_SECONDS = 0.05
_RESTART_SECONDS = 1.0
_REMEMBERED = 256  # slow requests

# A function of the module `answers`, and its arguments, which are hashable.
Call: TypeAlias = tuple[Callable[..., Any], tuple[Any, ...]]


class UnavailableError(DealsError):
    """The server cannot take the request now, but may later."""


class OverrunError(DealsError):
    """The request has used all the time or memory that any may."""


class _MustWaitError(Exception):
    """A request is slow, and has to queue for the slow lane."""


class Kind(Enum):
    RULES = auto()
    VERDICT = auto()
    SEARCH = auto()
    SLOW = auto()


class _Worker:
    """A process with the whole engine loaded. Making one blocks until it is ready."""

    def __init__(self) -> None:
        self.pipe = start_worker(Effort.OPTIMAL)
        self.send((get_ready, ()))
        wait([self.pipe])
        self._process = psutil.Process(self.receive())
        self._spent = 0.0

    def send(self, call: Call) -> None:
        self.pipe.send((run_all, [call]))

    def receive(self) -> Any:
        done = self.pipe.recv()
        if isinstance(done, Exception):
            raise done
        return done.result[0]

    def stop(self) -> None:
        with self.pipe, suppress(psutil.Error):
            self._process.kill()

    def reset_clock(self) -> None:
        self._spent = self._cpu_seconds()

    def has_passed(self, seconds: float, megabytes: int) -> bool:
        memory = self._process.memory_info().rss
        return self._cpu_seconds() - self._spent > seconds or memory > megabytes * 10**6

    def _cpu_seconds(self) -> float:
        """Not the time on the clock, by which a busy machine would make every request slow."""
        times = self._process.cpu_times()
        return float(times.user + times.system)


def _compile_engine() -> None:
    """Compile what the cache lacks, in a process that then ends. In a worker, the compiler's memory
    would count against every request. Any fault is left for the first worker to report."""
    with start_worker(None) as pipe:
        pipe.send((run_all, [(load_searches, ())]))
        wait([pipe])


class _Lane:
    """Lets so many requests run, and so many more wait in order."""

    def __init__(self, width: int, most_waiting: int) -> None:
        self.width = width
        self._turns = asyncio.Semaphore(width)
        self._most_waiting, self._waiting = most_waiting, 0

    @property
    def is_free(self) -> bool:
        return not self._turns.locked()

    async def __aenter__(self) -> None:
        if self._waiting >= self._most_waiting:
            raise UnavailableError("too many requests are waiting: try again in a few seconds")
        self._waiting += 1
        try:
            await self._turns.acquire()
        finally:
            self._waiting -= 1

    async def __aexit__(self, *_: object) -> None:
        self._turns.release()


class Lanes:
    """Making it loads the engine, and starts a worker for each place in each lane."""

    def __init__(self, jobs: int, max_memory: int) -> None:
        self.stopping = asyncio.Event()
        self._max_memory = max_memory
        self._lanes = {
            Kind.RULES: _Lane(limits.LIGHT_JOBS, limits.MAX_WAITING),
            Kind.VERDICT: _Lane(limits.LIGHT_JOBS, limits.MAX_WAITING),
            Kind.SEARCH: _Lane(jobs, limits.MAX_WAITING),
            Kind.SLOW: _Lane(max(jobs // 2, 1), limits.MAX_SLOW_WAITING),
        }
        count = sum(lane.width for lane in self._lanes.values())
        self._idle = asyncio.LifoQueue[_Worker]()
        _compile_engine()
        for _ in range(count):
            self._idle.put_nowait(_Worker())
        self._threads = ThreadPoolExecutor(2 * count)  # to wait for answers, and for new workers
        self._starting: set[asyncio.Task[None]] = set()
        self._known_slow = deque[int](maxlen=_REMEMBERED)

    async def run(self, kind: Kind, function: Callable[..., Any], *arguments: Any) -> Any:
        """The function's result. Cancelling this stops its worker."""
        call = function, arguments
        if kind is not Kind.SLOW and hash(call) not in self._known_slow:
            with suppress(_MustWaitError):
                return await self._run_in(self._lanes[kind], call)
        return await self._run_in(self._lanes[Kind.SLOW], call)

    async def _run_in(self, lane: _Lane, call: Call) -> Any:
        slow = self._lanes[Kind.SLOW]
        async with AsyncExitStack() as turn:
            await turn.enter_async_context(lane)
            if lane is not slow and hash(call) in self._known_slow:
                raise _MustWaitError  # the same request has turned out slow meanwhile
            worker, is_reusable = await self._take(), False
            try:
                worker.reset_clock()
                worker.send(call)
                ordinary = limits.ORDINARY_CPU_SECONDS, limits.ORDINARY_MEMORY
                if not await self._answers_within(worker, *ordinary):
                    if lane is not slow:
                        self._known_slow.append(hash(call))
                        if not slow.is_free:
                            raise _MustWaitError
                        await turn.aclose()
                        await turn.enter_async_context(slow)
                    await self._finish_slowly(worker)
                    return worker.receive()  # the worker goes, and with it the memory
                is_reusable = True
                return worker.receive()
            except (OSError, EOFError, psutil.Error):
                is_reusable = False
                raise UnavailableError("the worker process has ended: try again") from None
            finally:
                self._take_back(worker, is_reusable)

    async def _finish_slowly(self, worker: _Worker) -> None:
        if not await self._answers_within(worker, limits.SLOW_CPU_SECONDS, self._max_memory):
            raise OverrunError(
                f"the request has reached the server's limit of {limits.SLOW_CPU_SECONDS:.0f} "
                f"seconds or {self._max_memory} MB"
            )

    async def _answers_within(self, worker: _Worker, seconds: float, megabytes: int) -> bool:
        loop = asyncio.get_running_loop()
        while not await loop.run_in_executor(self._threads, wait, [worker.pipe], _WATCH_SECONDS):
            if worker.has_passed(seconds, megabytes):
                return False
        return True

    async def _take(self) -> _Worker:
        while wait([(worker := await self._idle.get()).pipe], 0):  # it has died while idle
            self._take_back(worker, is_reusable=False)
        return worker

    def _take_back(self, worker: _Worker, is_reusable: bool) -> None:
        if is_reusable:
            self._idle.put_nowait(worker)
            return
        worker.stop()
        if self.stopping.is_set():
            return
        task = asyncio.create_task(self._add_worker())
        self._starting.add(task)
        task.add_done_callback(self._starting.discard)

    async def _add_worker(self) -> None:
        while True:
            with suppress(DealsError, OSError, EOFError, psutil.Error):
                worker = await asyncio.get_running_loop().run_in_executor(self._threads, _Worker)
                return self._idle.put_nowait(worker)
            await asyncio.sleep(_RESTART_SECONDS)
