"""Whether a position can still be won, what to play next, and why."""

from bisect import bisect_left
from dataclasses import dataclass, replace

from toolkit.arguments import read_choice, read_game, read_instance, read_start
from toolkit.formats.readings import follow
from toolkit.game.games import Game
from toolkit.game.position import Position
from toolkit.game.rules import GameState, Step
from toolkit.game.solutions import write_moves
from toolkit.game.turns import Turn
from toolkit.hints.budget import Budget, LimitReachedError
from toolkit.hints.reasons import explain_loss, explain_route
from toolkit.hints.routes import find_route
from toolkit.results import DEFAULT_LIMITS, Effort, Limits, Status

# The search for the losing move may always take so many states, however cheap each verdict is.
_BLAME_ALLOWANCE = 1_000_000


@dataclass(frozen=True, slots=True)
class Hint:
    """`status` is `solved` while the position can be won.

    `moves` lead to the next card home, with those that auto-home takes after it; every move home
    is written. `move` is the first of them, and `steps` gives their cards. In a lost game,
    `losing_step` is the number of the move that lost it, or 0 if it was lost from the start.
    `states` counts the positions that all its searches expanded.
    """

    status: Status
    reason: str
    move: str | None = None
    moves: str = ""
    steps: tuple[Step, ...] = ()
    losing_step: int | None = None
    losing_move: str | None = None
    states: int = 0


def hint(
    start: int | Position,
    game: Game = Game.FREECELL,
    *,
    cells: int | None = None,
    after: str = "",
    effort: Effort = Effort.SHORT,
    limits: Limits = DEFAULT_LIMITS,
) -> Hint:
    """The hint for a deal or a position (which has its own cells), after the moves `after`.

    Following hints wins a winnable game, whether by all of `moves` or by `move` alone.
    `limits` bound the whole hint.
    """
    game, effort = read_game(game), read_choice(effort, Effort, "effort")
    limits, after = read_instance(limits, Limits, "limits"), read_instance(after, str, "after")
    _, position = read_start(start, game, cells)
    turns = follow(position, game, after) if after.strip() else [Turn(0, (), position)]
    return hint_after(turns, game, effort, limits)


def hint_after(turns: list[Turn], game: Game, effort: Effort, limits: Limits) -> Hint:
    """The hint for the last position of a game."""
    if turns[-1].position.is_won:
        return Hint(Status.SOLVED, "The game is won.")
    budget = Budget(game, limits)
    return replace(_advice(turns, effort, budget), states=budget.spent)


def _advice(turns: list[Turn], effort: Effort, budget: Budget) -> Hint:
    position, game = turns[-1].position, budget.game
    try:
        solution = budget.any_solution(position)
    except LimitReachedError:
        reason = "The search reached its limit: raise --max-states or --max-memory."
        return Hint(Status.UNKNOWN, reason)
    if solution is None:
        losing = _losing_turn(turns, budget)
        return Hint(
            Status.UNSOLVABLE,
            explain_loss(GameState(position, game), losing, len(turns) > 1),
            losing_step=losing.number if losing else None,
            losing_move=str(losing.steps[0].move) if losing and losing.number else None,
        )
    steps = find_route(position, solution, effort, budget)
    reason = explain_route(position, game, steps)
    return Hint(Status.SOLVED, reason, str(steps[0].move), write_moves(steps), steps)


def _losing_turn(turns: list[Turn], budget: Budget) -> Turn | None:
    """The first turn after which the game was lost, or None if a limit hides it."""

    def is_lost(turn: Turn) -> bool:
        # So that all the searches together cost at most three times the dearest.
        if budget.spent > max(2 * budget.dearest, _BLAME_ALLOWANCE):
            raise LimitReachedError
        return budget.any_solution(turn.position) is None

    try:
        # No move turns a lost game into a winnable one, so bisection finds it.
        return turns[bisect_left(turns[:-1], True, key=is_lost)]
    except LimitReachedError:
        return None
