"""What the server's worker processes are given to run."""

import logging
import os
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import Any

from toolkit.api.grading import load_players
from toolkit.api.pars import load_par_searches
from toolkit.api.solving import load_engine
from toolkit.api.verdicts import load_verdict_search


def run_all(calls: Sequence[tuple[Callable[..., Any], tuple[Any, ...]]]) -> list[Any]:
    return [function(*arguments) for function, arguments in calls]


def get_ready() -> int:
    """Load all that a request may need, and return the id of this process."""
    import_module("toolkit.web.server.answers")
    load_searches()
    # Notes about a request belong in its answer, and not on the server's terminal.
    logging.getLogger("toolkit.formats").propagate = False
    logging.getLogger("toolkit.formats").addHandler(logging.NullHandler())
    return os.getpid()


def load_searches() -> None:
    """All of them. A worker has usually inherited the solver's from the fork server."""
    load_engine()
    load_par_searches()
    load_verdict_search()
    load_players()
