"""The efforts: which searches run on a layout, and in what order."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from toolkit.engine.beam import Beam, find_short_win
from toolkit.engine.board import set_up
from toolkit.engine.bounds import DIGS, starting_bound
from toolkit.engine.dead_ends import DEAD_ENDS, FIRST_FLOOD
from toolkit.engine.jit import Boxed
from toolkit.engine.layouts import LAYOUT
from toolkit.engine.network import new_network, stored_weights
from toolkit.engine.proof import find_cheapest_win
from toolkit.engine.referee import INVALID, count_player_moves
from toolkit.engine.transcript import BYTES_PER_MOVE, TRANSCRIPT, transcribe
from toolkit.engine.tree import EXHAUSTED, GAVE_UP, capacity_of, new_tree
from toolkit.engine.verdict import Style, find_any_win
from toolkit.errors import DealsError
from toolkit.game.games import Game
from toolkit.results import Effort, Limits, Status

# What Python, Numba and the engine's fixed tables may take of a process's memory.
RESERVED_MEGABYTES = 250

COMPLETE = {Game.FREECELL: Style(first_flood=FIRST_FLOOD), Game.BAKERS: Style()}
HASTY = Style(hasty=True)
HASTY_STATES = 100


# Each beam runs if the best win so far is at least so many moves above the lower bound.
SHORT_BEAMS = {
    Game.FREECELL: (
        (1, Beam(8, 2, hasty=True)),
        (5, Beam(44, 6, hasty=True)),
        (17, Beam(128, 3, hasty=True)),
        (25, Beam(1024, 32, hasty=False)),
        (35, Beam(8192, 256, hasty=False)),
    ),
    Game.BAKERS: (
        (1, Beam(8, 1, hasty=False)),
        (7, Beam(40, 3, hasty=False)),
        (30, Beam(192, 8, hasty=False)),
    ),
}
# Each move too many in the win to beat can triple the work of a proof.
PROOF_BEAMS = {
    Game.FREECELL: (
        (9, Beam(512, 16, hasty=True)),
        (12, Beam(4096, 64, hasty=False)),
    ),
    Game.BAKERS: (),
}

# In Baker's Game a beam can miss by far, but a proof is cheap: `short` is proved to have at most
# this many times the fewest moves.
TOLERANCE = 1.12


@dataclass(slots=True)
class Outcome:
    status: Status
    solution: str | None = None
    moves: int | None = None
    player_moves: int | None = None
    lower_bound: int | None = None
    optimal: bool = False
    states: int = 0


class _Win(NamedTuple):
    solution: str
    moves: int
    player_moves: int


class Solver:
    """The memory of one game's searches, for one thread. No layout affects the next."""

    def __init__(self, game: Game, limits: Limits) -> None:
        self._game, self._by_suit, self._max_states = game, game == Game.BAKERS, limits.max_states
        # In Baker's Game every card is safe anyway, and wins often need the rarer moves.
        self._haste_pays = not self._by_suit
        try:
            self._tree = new_tree(capacity_of((limits.max_memory - RESERVED_MEGABYTES) * 10**6))
        except MemoryError:
            raise DealsError(f"cannot reserve {limits.max_memory} MB: lower --max-memory") from None
        self._guide = new_network(stored_weights(f"{game}-guide"))
        self._distance = new_network(stored_weights(f"{game}-distance"))
        self._dead_ends = np.zeros(1, DEAD_ENDS)
        self._digs = np.zeros(1, DIGS)
        self._transcript = np.empty(1, TRANSCRIPT)
        self._scratch = np.zeros(2, LAYOUT)
        # Views, since NumPy is slow to look a field up.
        self._text = self._transcript["text"][0]
        self._expanded = self._tree.counters["expanded"]
        self._max_expanded = self._tree.counters["max_expanded"]

    def solve(self, layout: Boxed, cells: int, effort: Effort) -> Outcome:
        homeward, blockers = self._start(layout, cells, HASTY_STATES)
        goal = self._any_win(HASTY) if self._haste_pays else GAVE_UP
        self._max_expanded[0] = min(self._max_states, 2**62)
        if goal < 0:
            goal = self._any_win(COMPLETE[self._game])
        if goal < 0:
            status = Status.UNSOLVABLE if goal == EXHAUSTED else Status.UNKNOWN
            return Outcome(status, states=self._states)
        win, bound = self._replayed(layout, cells, goal), homeward + blockers
        if effort != Effort.QUICK:
            win, bound = self._improved(layout, cells, win, homeward, effort)
        return Outcome(Status.SOLVED, *win, bound, win.moves == bound, self._states)

    def play(
        self, layout: Boxed, cells: int, noise: int, lookahead: int, patience: int, seeds: range
    ) -> list[tuple[bool, int]]:
        """For each seed, whether a simulated player wins in `patience` states, and those used."""
        self._start(layout, cells, patience)
        style, games = Style(self._haste_pays, noise, lookahead), []
        for seed in seeds:
            self._expanded[0] = 0
            games.append((self._any_win(style, seed) >= 0, self._states))
        return games

    def abandon(self) -> None:
        """From another thread: make this and every later search give up at once."""
        self._max_expanded[0] = self._max_states = 0

    @property
    def _states(self) -> int:
        return int(self._expanded[0])

    def _start(self, layout: Boxed, cells: int, max_states: int) -> tuple[int, int]:
        self._expanded[0], self._max_expanded[0] = 0, min(max_states, self._max_states)
        return set_up(self._tree.puzzle, layout, self._by_suit, cells)

    def _any_win(self, style: Style, seed: int = 0) -> int:
        return find_any_win(self._tree, self._guide, self._dead_ends, style, seed)

    def _improved(
        self, layout: Boxed, cells: int, win: _Win, homeward: int, effort: Effort
    ) -> tuple[_Win, int]:
        """A win that is no longer, and a lower bound. Searches leave out the `homeward` moves."""
        tree, digs = self._tree, self._digs
        bound = homeward + starting_bound(digs, tree.puzzle)
        proving = effort == Effort.OPTIMAL
        for gap, beam in SHORT_BEAMS[self._game] + PROOF_BEAMS[self._game] * proving:
            if win.moves - bound >= gap:
                goal = find_short_win(tree, self._distance, digs, beam, win.moves - homeward)
                win = self._replayed(layout, cells, goal) if goal >= 0 else win
        to_beat = win.moves if proving else 0
        if self._by_suit and not proving:
            to_beat = math.ceil(win.moves / TOLERANCE)
        if to_beat > bound:
            goal, least_cost = find_cheapest_win(tree, digs, to_beat - homeward)
            win = self._replayed(layout, cells, goal) if goal >= 0 else win
            bound = max(bound, homeward + least_cost)
        return win, bound

    def _replayed(self, layout: Boxed, cells: int, goal: int) -> _Win:
        """The last search's win, once the referee has replayed its text."""
        moves = transcribe(self._tree, goal, layout, self._transcript)
        text = self._text[: BYTES_PER_MOVE * moves]
        player_moves = count_player_moves(layout, self._by_suit, cells, text, moves, self._scratch)
        if player_moves == INVALID:
            raise DealsError("a solution failed its replay: this is a fault in the solver")
        return _Win(text.tobytes()[:-1].decode(), moves, player_moves)
