"""The driver of `solve`: a verdict first, and then the shortening that the effort asks for."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np

from toolkit.base.errors import DealsError
from toolkit.engine.drivers.workspace import Win, Workspace
from toolkit.engine.eval.network import new_network, stored_weights
from toolkit.engine.jit.records import Array, Boxed
from toolkit.engine.position.checker import INVALID
from toolkit.engine.position.layouts import Layout
from toolkit.engine.search.best_first import BestFirst
from toolkit.engine.search.first_wins import (
    FirstWin,
    Request,
    Scratch,
    find_first_wins,
    replay_win,
)
from toolkit.engine.search.limits import EXHAUSTED, GAVE_UP
from toolkit.game.games import Rules
from toolkit.model.results import Columns, Effort, Status, columns_of

if TYPE_CHECKING:
    from toolkit.engine.drivers.shortening import Shortener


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
    """The searches of one game, for one thread. No layout's result depends on an earlier one."""

    def __init__(self, rules: Rules, workspace: Workspace) -> None:
        self.space, self._rules = workspace, rules
        self._guide = new_network(stored_weights(rules, "guide"))
        self._best_first = BestFirst.zeros()
        self._scratch = Scratch.zeros()
        self._scratch["lazy"]["weights"] = stored_weights(rules, "ratings")
        self._text = self._scratch["out"]["text"][0]

    def solve(self, layout: Boxed[Layout], cells: int, effort: Effort) -> Outcome:
        results, [solution] = self._first_wins(layout, cells)
        return self._outcome(layout, cells, effort, results.item(), solution)

    def solve_all(self, layouts: Array, cells: int, effort: Effort) -> Columns:
        """`solve` for each row. At `quick`, building the columns at once halves the time."""
        results, solutions = self._first_wins(layouts.ravel(), cells)
        if effort != Effort.QUICK:
            found = zip(layouts, results.tolist(), solutions, strict=True)
            outcomes = [
                self._outcome(layout, cells, effort, first, win) for layout, first, win in found
            ]
            return columns_of(Outcome, outcomes)
        goals, bounds = results["goal"], results["cards_left"] + results["blockers"]
        columns: Columns = {
            "status": [str(Status.SOLVED)] * len(goals),
            "solution": solutions,
            "moves": results["moves"].tolist(),
            "player_moves": results["player_moves"].tolist(),
            "lower_bound": bounds.tolist(),
            "optimal": ((goals >= 0) & (results["moves"] == bounds)).tolist(),
            "states": results["states"].tolist(),
            "at_limit": (goals == GAVE_UP).tolist(),
        }
        for row in np.flatnonzero(goals < 0):
            columns["status"][row] = str(_status_of(goals[row]))
            for name in "solution", "moves", "player_moves", "lower_bound":
                columns[name][row] = None
        return columns

    def verdicts(self, layouts: Array, cells: int) -> list[Status]:
        goals = self._first_wins(layouts.ravel(), cells)[0]["goal"]
        return list(map(_status_of, goals.tolist()))

    def load_shortening(self, layout: Boxed[Layout], cells: int, effort: Effort) -> None:
        """Run the searches that follow the first win, without one, so that they are compiled."""
        cards_left, _ = self.space.start(layout, cells)
        to_beat, replayed = Win("", 2 * cards_left, 0), partial(self._replayed, layout, cells)
        self._shortener.improved(to_beat, cards_left, effort == Effort.OPTIMAL, replayed)

    def _outcome(
        self,
        layout: Boxed[Layout],
        cells: int,
        effort: Effort,
        first: tuple[int, ...],
        solution: str,
    ) -> Outcome:
        """From the fields of a layout's `FirstWin`."""
        goal, states, cards_left, blockers, moves, player_moves = first
        if goal < 0:
            return Outcome(_status_of(goal), states=states, at_limit=goal == GAVE_UP)
        win, bound = Win(solution, moves, player_moves), cards_left + blockers
        self.space.start(layout, cells, states)
        if effort != Effort.QUICK:
            proving, replayed = effort == Effort.OPTIMAL, partial(self._replayed, layout, cells)
            win, bound = self._shortener.improved(win, cards_left, proving, replayed)
        at_limit = self.space.was_stopped and win.moves > bound
        return Outcome(Status.SOLVED, *win, bound, win.moves == bound, self.space.states, at_limit)

    @cached_property
    def _shortener(self) -> "Shortener":
        from toolkit.engine.drivers.shortening import Shortener  # which `quick` need not load

        return Shortener(self._rules, self.space)

    def _first_wins(self, layouts: Any, cells: int) -> tuple[Array, list[str]]:
        """Each layout's result and solution. The workspace is left on the last layout."""
        results, scratch = FirstWin.zeros(len(layouts)), self._scratch
        request = Request(layouts, cells, self.space.max_states, results)
        scratch["finished"] = 0
        solutions: list[str] = []
        while len(solutions) < len(layouts):
            scratch["written"] = 0
            self.space.run(find_first_wins, self._guide, self._best_first, scratch, request)
            solutions += self._text[: scratch["written"][0]].tobytes().decode().splitlines()
        _check_replay(results["player_moves"].tolist())
        return results, solutions

    def _replayed(self, layout: Boxed[Layout], cells: int, goal: int) -> Win:
        """The last search's win, once the checker has replayed its text."""
        end, moves, player_moves = replay_win(
            self.space.graph, goal, layout, cells, self._scratch, 0
        )
        _check_replay([player_moves])
        return Win(self._text[:end].tobytes()[:-1].decode(), moves, player_moves)


def _check_replay(player_moves: list[int]) -> None:
    if INVALID in player_moves:
        raise DealsError("a solution failed its replay: this is a fault in the solver")


def _status_of(goal: int) -> Status:
    return {EXHAUSTED: Status.UNSOLVABLE, GAVE_UP: Status.UNKNOWN}.get(goal, Status.SOLVED)
