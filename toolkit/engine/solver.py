"""The efforts: which searches run on a layout, and in what order."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from toolkit.engine.bounds.digs import DIGS, starting_bound
from toolkit.engine.jit import Boxed
from toolkit.engine.position.layouts import LAYOUT
from toolkit.engine.referee import INVALID, count_player_moves
from toolkit.engine.scores.network import new_network, stored_weights
from toolkit.engine.searches.beam import Beam, find_short_win
from toolkit.engine.searches.dead_ends import DEAD_ENDS, FIRST_FLOOD
from toolkit.engine.searches.fewest_moves import find_cheapest_win
from toolkit.engine.searches.tree import EXHAUSTED, GAVE_UP
from toolkit.engine.searches.verdict import Style, find_any_win
from toolkit.engine.transcript import TRANSCRIPT, transcribe
from toolkit.engine.workspace import Workspace
from toolkit.errors import DealsError
from toolkit.game.games import Rules
from toolkit.results import Effort, Status

HASTY = Style(hasty=True)
HASTY_STATES = 100
SMALL_FLOODS = 3


# Each beam runs if the best win so far is at least so many moves above the lower bound.
# These tables go by whether columns build in suit.
SHORT_BEAMS = {
    False: (
        (1, Beam(8, 2, hasty=True)),
        (5, Beam(44, 6, hasty=True)),
        (17, Beam(128, 3, hasty=True)),
        (25, Beam(1024, 32, hasty=False)),
        (35, Beam(8192, 256, hasty=False)),
    ),
    True: (
        (1, Beam(8, 1, hasty=False)),
        (7, Beam(40, 3, hasty=False)),
        (30, Beam(192, 8, hasty=False)),
    ),
}
# Each move too many in the win to beat can triple the work of a proof.
PROOF_BEAMS = {
    False: (
        (9, Beam(512, 16, hasty=True)),
        (12, Beam(4096, 64, hasty=False)),
    ),
    True: (),
}

# Building in suit, a beam can miss by far, but a proof is cheap: `short` is proved to have at
# most this many times the fewest moves.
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
    at_limit: bool = False


class _Win(NamedTuple):
    solution: str
    moves: int
    player_moves: int


class Solver:
    """The searches of one game, for one thread. No layout affects the next."""

    def __init__(self, rules: Rules, workspace: Workspace) -> None:
        self.space, self._by_suit = workspace, rules.builds_in_suit
        # Building in suit, every card is safe anyway, wins often need the rarer moves, and no card
        # has the two bases that floods merge.
        self._haste_pays = not self._by_suit
        self._complete = Style(first_flood=0 if self._by_suit else FIRST_FLOOD)
        self._guide = new_network(stored_weights(rules, "guide"))
        self._distance = new_network(stored_weights(rules, "distance"))
        self._dead_ends = np.zeros(1, DEAD_ENDS)
        self._digs = np.zeros(1, DIGS)
        self._transcript = np.empty(1, TRANSCRIPT)
        self._scratch = np.zeros(2, LAYOUT)
        self._text = self._transcript["text"][0]

    def solve(self, layout: Boxed, cells: int, effort: Effort) -> Outcome:
        space = self.space
        homeward, blockers = space.start(layout, cells, HASTY_STATES)
        goal = self._first_win(self._complete)
        if goal < 0:
            return Outcome(_status_of(goal), states=space.states, at_limit=goal == GAVE_UP)
        win, bound = self._replayed(layout, cells, goal), homeward + blockers
        if effort == Effort.QUICK:
            return Outcome(Status.SOLVED, *win, bound, win.moves == bound, space.states)
        win, bound = self._improved(layout, cells, win, homeward, effort)
        at_limit = space.was_stopped and win.moves > bound
        return Outcome(Status.SOLVED, *win, bound, win.moves == bound, space.states, at_limit)

    def verdict(self, layout: Boxed, cells: int) -> Status:
        """For layouts that are often lost, and often won only narrowly, as with the fewest cells.

        Smaller floods waste less on the narrow wins.
        """
        self.space.start(layout, cells, HASTY_STATES)
        goal = self._first_win(self._complete._replace(flood_budget=SMALL_FLOODS))
        if goal >= 0:
            self._replayed(layout, cells, goal)
        return _status_of(goal)

    def _first_win(self, complete: Style) -> int:
        arguments = find_any_win, self._guide, self._dead_ends
        goal = self.space.run(*arguments, HASTY) if self._haste_pays else GAVE_UP
        self.space.lift_allowance()
        return goal if goal >= 0 else self.space.run(*arguments, complete)

    def _improved(
        self, layout: Boxed, cells: int, win: _Win, homeward: int, effort: Effort
    ) -> tuple[_Win, int]:
        """A win that is no longer, and a lower bound. Searches leave out the `homeward` moves."""
        space, digs = self.space, self._digs
        bound = homeward + starting_bound(digs, space.tree.puzzle)
        proving = effort == Effort.OPTIMAL
        for gap, beam in SHORT_BEAMS[self._by_suit] + PROOF_BEAMS[self._by_suit] * proving:
            if win.moves - bound >= gap:
                goal = space.run(find_short_win, self._distance, digs, beam, win.moves - homeward)
                win = self._replayed(layout, cells, goal) if goal >= 0 else win
        to_beat = win.moves if proving else 0
        if self._by_suit and not proving:
            to_beat = math.ceil(win.moves / TOLERANCE)
        if to_beat > bound:
            goal = space.run(find_cheapest_win, digs, to_beat - homeward)
            bound = max(bound, to_beat if goal == EXHAUSTED else homeward + space.least_priority)
            win = self._replayed(layout, cells, goal) if goal >= 0 else win
        return win, bound

    def _replayed(self, layout: Boxed, cells: int, goal: int) -> _Win:
        """The last search's win, once the referee has replayed its text."""
        text = self._text[: transcribe(self.space.tree, goal, layout, self._transcript)]
        moves, player_moves = count_player_moves(layout, cells, text, self._scratch)
        if player_moves == INVALID:
            raise DealsError("a solution failed its replay: this is a fault in the solver")
        return _Win(text.tobytes()[:-1].decode(), moves, player_moves)


def _status_of(goal: int) -> Status:
    return (
        Status.SOLVED if goal >= 0 else Status.UNSOLVABLE if goal == EXHAUSTED else Status.UNKNOWN
    )
