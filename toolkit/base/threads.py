"""Waiting for work in another thread."""

from concurrent.futures import Future, wait
from typing import TypeVar

_POLL_SECONDS = 0.05

Value = TypeVar("Value")


def interruptible_result(future: Future[Value]) -> Value:
    """As `future.result()`, but in short waits. A signal does not end a long wait if the system
    gives it to another thread, and once polars is loaded Ctrl-C does not either."""
    while not future.done():
        wait([future], _POLL_SECONDS)
    return future.result()
