"""The memory in which searches run, and the limits on states and memory that they share."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from toolkit.base.errors import DealsError
from toolkit.engine.jit.records import Boxed
from toolkit.engine.position.board import set_up
from toolkit.engine.position.layouts import Layout
from toolkit.engine.search.graph import GROWTH, capacity_of, grown, new_graph
from toolkit.engine.search.limits import NEEDS_MEMORY
from toolkit.model.results import Limits

# What Python, its libraries and the engine's fixed tables may take of a process's memory.
RESERVED_MEGABYTES = 250
# Small enough that the searches can add to it without overflow.
_MOST_STATES = 2**62
# With the rest of a worker, these take under 600 MB.
_USUAL_PROOF_NODES = 2**23 - 1


class Win(NamedTuple):
    solution: str
    moves: int
    player_moves: int


class Workspace:
    """One thread's search graph. It allocates memory as searches grow, which changes no result."""

    def __init__(self, limits: Limits) -> None:
        # In an array, so that compiled code sees it change.
        self.max_states = np.array([min(limits.max_states, _MOST_STATES)])
        self.graph = new_graph(capacity_of((limits.max_memory - RESERVED_MEGABYTES) * 10**6))
        self.proof_nodes = _proof_nodes(int(self.graph.counters["max_nodes"][0]))
        # Views, since NumPy is slow to look a field up.
        self._expanded = self.graph.counters["expanded"]
        self._max_expanded = self.graph.counters["max_expanded"]
        self._was_stopped = self.graph.counters["was_stopped"]

    def start(self, layout: Boxed[Layout], cells: int, states: int = 0) -> tuple[int, int]:
        """Make a layout the starting position, with so many states spent on it already. Return the
        numbers of cards left and of blockers."""
        self._expanded[0] = states
        self.lift_allowance()
        return set_up(self.graph.problem, layout, cells)

    def allow(self, states: int) -> None:
        """Let the next searches expand only so many more positions, within the limits."""
        self._max_expanded[0] = min(self.states + states, int(self.max_states[0]))

    def lift_allowance(self) -> None:
        self._max_expanded[0], self._was_stopped[0] = int(self.max_states[0]), False

    def abandon(self) -> None:
        """From another thread: make this and every later search give up at once."""
        self.max_states[0] = self._max_expanded[0] = 0

    def run(self, search: Callable[..., int], *arguments: object) -> int:
        """Call a search, and grow the graph and resume it whenever it needs more memory."""
        while (goal := search(self.graph, *arguments)) == NEEDS_MEMORY:
            try:
                self.graph = grown(self.graph)
            except MemoryError:
                self.graph.counters["is_paused"] = False
                raise DealsError(
                    "the system has no more memory for the search: free some or, where the "
                    "command has it, lower --max-memory so that the search stops in time"
                ) from None
        return goal

    @property
    def states(self) -> int:
        """The positions expanded for this layout."""
        return int(self._expanded[0])

    @property
    def states_left(self) -> int:
        return int(self.max_states[0]) - self.states

    @property
    def was_stopped(self) -> bool:
        """Whether a limit has cut a search short."""
        return bool(self._was_stopped[0])

    @property
    def headroom(self) -> float:
        """By what factor the states so far, and the last search's nodes, could still grow."""
        counters = self.graph.counters
        in_states = int(self.max_states[0]) / max(self.states, 1)
        return max(min(in_states, float(counters["max_nodes"][0] / counters["nodes"][0])), 1)

    @property
    def is_abandoned(self) -> bool:
        return not self.max_states[0]


def _proof_nodes(max_nodes: int) -> int:
    """A* can continue when its memory is full, so it takes only a part of a large limit."""
    return min(max_nodes, max(_USUAL_PROOF_NODES, max_nodes // GROWTH))
