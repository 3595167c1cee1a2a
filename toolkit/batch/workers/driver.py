"""Dynamic load balancing: cuts work into batches, hands them out, and retries the lost ones."""

import time
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias

# A picklable, hashable function of several items, whose result for each depends on it alone.
Task: TypeAlias = Callable[[Sequence[Any]], Any]
Work: TypeAlias = tuple[Task, Sequence[Any]]

_GROWTH = 4
# Items so slow that fewer fit in a batch go alone. Batching them would save next to nothing, and
# one that is much slower would have its batch taken back.
_FEWEST_BATCHED = 6
_DECAY = 0.98  # the weight that the earlier batches keep with each new one
_POLL_SECONDS = 0.25


@dataclass(frozen=True, slots=True)
class Batch:
    task: Task
    items: Sequence[Any]
    losses: int = 0


@dataclass(frozen=True, slots=True)
class Done:
    result: Any
    seconds: float


@dataclass(frozen=True, slots=True)
class Lost:
    """The batch's worker is gone."""


Report: TypeAlias = tuple[Batch, Done | Lost]


class Workers(Protocol):
    batch_seconds: float
    """How long a batch should take: enough to dwarf the cost of sending it."""

    attempts: int
    """How often one item may be lost before it is given up."""

    def has_room(self) -> bool:
        """Whether a batch would start at once."""

    def submit(self, batch: Batch) -> None: ...

    def collect(self, timeout: float) -> list[Report]:
        """The batches that have ended, waiting a while for one. Raises what a task raised."""

    def close(self) -> None:
        """Stop at once."""


def run_timed(task: Task, items: Sequence[Any]) -> Done:
    started = time.perf_counter()
    return Done(task(items), time.perf_counter() - started)


def drive(work: Iterable[Work], workers: Workers) -> Iterator[list[Report]]:
    """Run all of `work`, reading it no sooner than workers are free.

    Yields several times a second, with the batches that have ended since, if any. A `Lost` one is
    a single item that has been given up.
    """
    batches = _Batches(work, workers.batch_seconds)
    running = 0
    ended: list[Report] = []
    while True:
        while workers.has_room() and (batch := batches.take()):
            workers.submit(batch)
            running += 1
        yield ended
        if not running and batches.is_empty():
            return
        ended = []
        for batch, outcome in workers.collect(_POLL_SECONDS):
            running -= 1
            if isinstance(outcome, Done):
                batches.learn(batch, outcome.seconds)
            elif len(batch.items) > 1 or batch.losses + 1 < workers.attempts:
                batches.retry_singly(batch)
                continue
            ended.append((batch, outcome))


@dataclass(slots=True)
class _BatchSize:
    """How many of a task's items to send at once. It starts with one, which may be slow.

    It follows a moving average of the time per item, as most proofs are far quicker than the mean.
    Going by the last batch alone would put slow ones together, and that batch would be taken back.
    """

    size: int = 1
    items: float = 0
    seconds: float = 0

    def learn(self, items: int, seconds: float, wanted_seconds: float) -> None:
        self.items, self.seconds = self.items * _DECAY + items, self.seconds * _DECAY + seconds
        fitting = int(self.items * wanted_seconds / max(self.seconds, 1e-6))
        self.size = (
            min(fitting, max(items * _GROWTH, self.size)) if fitting >= _FEWEST_BATCHED else 1
        )


class _Batches:
    """Cuts work into batches of about equal time."""

    def __init__(self, work: Iterable[Work], seconds: float) -> None:
        self._work = (Batch(task, items) for task, items in work if items)
        self._seconds = seconds
        self._waiting: deque[Batch] = deque()
        self._sizes: defaultdict[Task, _BatchSize] = defaultdict(_BatchSize)

    def is_empty(self) -> bool:
        if not self._waiting and (following := next(self._work, None)):
            self._waiting.append(following)
        return not self._waiting

    def take(self) -> Batch | None:
        if self.is_empty():
            return None
        batch = self._waiting.popleft()
        size = self._sizes[batch.task].size
        if len(batch.items) <= size:
            return batch
        self._waiting.appendleft(Batch(batch.task, batch.items[size:]))
        return Batch(batch.task, batch.items[:size])

    def learn(self, batch: Batch, seconds: float) -> None:
        self._sizes[batch.task].learn(len(batch.items), seconds, self._seconds)

    def retry_singly(self, batch: Batch) -> None:
        """Only an item that was alone in its batch can be blamed for the loss."""
        losses = batch.losses + 1 if len(batch.items) == 1 else 0
        self._waiting.extendleft(Batch(batch.task, [item], losses) for item in batch.items[::-1])
