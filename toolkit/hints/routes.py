"""Choosing the moves up to the next card home, so that following hints cannot go round in circles.

A route ends in a winnable position with more cards home, so whole routes win in at most 52 hints.
A player may also make only the first move and ask again, with nothing but the board to go by.
The solver's new solution need not continue its old one, so routes are built to suit that player:

- The *track* of a position is what comes of making the solver's first move, solving afresh, and so
  on. If it brings a card home, it is the route. The next position's track is the rest of it.
- If it does not, the route takes the fewest moves to a position whose track does. From the next
  position, that is one move fewer.

Either way a distance falls with each move. This needs only that the solver repeats its answers.
"""

from collections import deque
from dataclasses import dataclass

from toolkit.game.games import Game
from toolkit.game.moves import HOME, Move
from toolkit.game.position import Position
from toolkit.game.rules import GameState, Step
from toolkit.game.solutions import player_steps
from toolkit.game.turns import take_turn
from toolkit.results import Effort, Limits, Result, Status

_LONGEST_TRACK = 40
_MAX_DETOUR_POSITIONS = 2000


@dataclass(frozen=True, slots=True)
class _Route:
    steps: tuple[Step, ...]
    end: Position


class Router:
    """Finds routes, and solves each position once."""

    def __init__(self, game: Game, effort: Effort, limits: Limits) -> None:
        self._game = game
        self._effort = effort
        self._limits = limits
        self._results: dict[tuple[Position, Effort], Result] = {}

    def solve(self, position: Position, effort: Effort | None = None) -> Result:
        from toolkit.solving import solve

        effort = effort or self._effort
        if (position, effort) not in self._results:
            result = solve(position, self._game, effort=effort, limits=self._limits)
            self._results[position, effort] = result
        return self._results[position, effort]

    def verdict(self, position: Position) -> Status:
        return self.solve(position, Effort.QUICK).status

    def route(self, position: Position) -> tuple[Step, ...]:
        """The route from a position that `solve` has solved."""
        if safe := GameState(position, self._game).auto_home():
            return tuple(safe)
        if self._effort is Effort.OPTIMAL and self.solve(position).optimal:
            # The fewest moves left fall along a shortest solution, so it needs no track.
            return self._along_solution(position)
        return self._by_track(position) or self._along_solution(position)

    def _along_solution(self, position: Position) -> tuple[Step, ...]:
        route = _Route((), position)
        for step in player_steps(position, self._game, self.solve(position).solution or ""):
            route = self._extended(route, step.move)
            if _brings_home(route):
                break
        return route.steps

    def _by_track(self, position: Position) -> tuple[Step, ...] | None:
        """Breadth-first search for the nearest position whose track brings a card home."""
        queue = deque([_Route((), position)])
        seen = {position}
        while queue and len(seen) < _MAX_DETOUR_POSITIONS:
            detour = queue.popleft()
            if detour.steps and self.verdict(detour.end) is not Status.SOLVED:
                continue
            if route := self._track(detour):
                return route.steps
            for move in GameState(detour.end, self._game).legal_moves():
                if (longer := self._extended(detour, move)).end not in seen:
                    seen.add(longer.end)
                    queue.append(longer)
        return None

    def _track(self, route: _Route) -> _Route | None:
        for _ in range(_LONGEST_TRACK):
            if _brings_home(route):
                return route
            # Whatever the effort: quick solutions wander, and a proof at each move is too slow.
            solution = self.solve(route.end, Effort.SHORT).solution
            if solution is None:
                return None
            route = self._extended(route, next(player_steps(route.end, self._game, solution)).move)
        return None

    def _extended(self, route: _Route, move: Move) -> _Route:
        turn = take_turn(route.end, self._game, move, 0)
        return _Route(route.steps + turn.steps, turn.position)


def _brings_home(route: _Route) -> bool:
    return bool(route.steps) and route.steps[-1].move.target == HOME
