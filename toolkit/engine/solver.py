"""The efforts: which searches run on a layout, and in what order."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from toolkit.engine.jit import Boxed
from toolkit.engine.position.layouts import LAYOUT
from toolkit.engine.referee import INVALID, count_player_moves
from toolkit.engine.scores.network import new_network, stored_weights
from toolkit.engine.searches.dead_ends import DEAD_ENDS, FIRST_FLOOD
from toolkit.engine.searches.tree import EXHAUSTED, GAVE_UP
from toolkit.engine.searches.verdict import Style, find_any_win
from toolkit.engine.shortening import Shortener, Win
from toolkit.engine.transcript import TRANSCRIPT, transcribe
from toolkit.engine.workspace import Workspace
from toolkit.errors import DealsError
from toolkit.game.games import Rules
from toolkit.results import Effort, Status

HASTY = Style(hasty=True)
HASTY_STATES = 100
SMALL_FLOODS = 3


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


class Solver:
    """The searches of one game, for one thread. No layout affects the next."""

    def __init__(self, rules: Rules, workspace: Workspace) -> None:
        self.space, self._by_suit = workspace, rules.builds_in_suit
        # Building in suit, every card is safe anyway, wins often need the rarer moves, and no card
        # has the two bases that floods merge.
        self._haste_pays = not self._by_suit
        self._complete = Style(first_flood=0 if self._by_suit else FIRST_FLOOD)
        self._guide = new_network(stored_weights(rules, "guide"))
        self._shortener = Shortener(rules, workspace)
        self._dead_ends = np.zeros(1, DEAD_ENDS)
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
        replayed = partial(self._replayed, layout, cells)
        win, bound = self._shortener.improved(win, homeward, effort == Effort.OPTIMAL, replayed)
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

    def _replayed(self, layout: Boxed, cells: int, goal: int) -> Win:
        """The last search's win, once the referee has replayed its text."""
        text = self._text[: transcribe(self.space.tree, goal, layout, self._transcript)]
        moves, player_moves = count_player_moves(layout, cells, text, self._scratch)
        if player_moves == INVALID:
            raise DealsError("a solution failed its replay: this is a fault in the solver")
        return Win(text.tobytes()[:-1].decode(), moves, player_moves)


def _status_of(goal: int) -> Status:
    return (
        Status.SOLVED if goal >= 0 else Status.UNSOLVABLE if goal == EXHAUSTED else Status.UNKNOWN
    )
