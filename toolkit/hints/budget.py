"""The searches of one hint, which share one limit on states."""

from dataclasses import replace

from toolkit.game.games import Game
from toolkit.game.position import Position
from toolkit.results import Effort, Limits, Result, Status


class LimitReachedError(Exception):
    """A hint needs an answer that its limits do not allow."""


class Budget:
    """Runs each search once, and counts the states that they expand.

    A lower limit only cuts the same sequence of searches short, so it never adds work.
    """

    def __init__(self, game: Game, limits: Limits) -> None:
        self.game = game
        self.spent = 0
        self.dearest = 0  # the states of the longest search so far
        self._limits = limits
        self._results: dict[tuple[Position, Effort], Result] = {}

    def solve(self, position: Position, effort: Effort, most: int | None = None) -> Result:
        """Search within what is left, and within `most` states."""
        from toolkit.solving import solve

        if (position, effort) not in self._results:
            left = self._limits.max_states - self.spent
            if left <= 0:
                raise LimitReachedError
            limits = replace(self._limits, max_states=min(left, most or left))
            result = solve(position, self.game, effort=effort, limits=limits)
            self._results[position, effort] = result
            self.spent += result.states
            self.dearest = max(self.dearest, result.states)
        return self._results[position, effort]

    def any_solution(self, position: Position) -> str | None:
        """A solution, or None where it is proved that there is none."""
        verdict = self.solve(position, Effort.QUICK)
        if verdict.status is Status.UNKNOWN:
            raise LimitReachedError
        return verdict.solution
