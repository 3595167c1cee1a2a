"""Whether a position can still be won, what to play next, and why."""

from bisect import bisect_left
from dataclasses import dataclass

from toolkit.formats.readings import follow
from toolkit.game.games import DEFAULT_CELLS, Game
from toolkit.game.numbering import layout
from toolkit.game.position import Position
from toolkit.game.rules import GameState, Step
from toolkit.game.solutions import write_moves
from toolkit.game.turns import Turn
from toolkit.hints.reasons import explain_loss, explain_route
from toolkit.hints.routes import Router
from toolkit.results import DEFAULT_LIMITS, Effort, Limits, Status


@dataclass(frozen=True, slots=True)
class Hint:
    """`status` is `solved` while the position can be won.

    `moves` lead to the next card home, with the safe cards that follow it; every move home is
    written. `move` is the first of them, and `steps` gives their cards. In a lost game,
    `losing_step` is the number of the move that lost it, or 0 if it was lost from the start.
    """

    status: Status
    reason: str
    move: str | None = None
    moves: str = ""
    steps: tuple[Step, ...] = ()
    losing_step: int | None = None
    losing_move: str | None = None


def hint(
    start: int | Position,
    game: Game = Game.FREECELL,
    *,
    cells: int = DEFAULT_CELLS,
    after: str = "",
    effort: Effort = Effort.SHORT,
    limits: Limits = DEFAULT_LIMITS,
) -> Hint:
    """The hint for a deal or a position (which has its own cells), after the moves `after`.

    Following hints wins a winnable game, whether by all of `moves` or by `move` alone.
    """
    position = start if isinstance(start, Position) else layout(start, cells)
    game = Game(game)
    turns = follow(position, game, after) if after.strip() else [Turn(0, (), position)]
    return hint_after(turns, game, effort, limits)


def hint_after(turns: list[Turn], game: Game, effort: Effort, limits: Limits) -> Hint:
    """The hint for the last position of a game."""
    position = turns[-1].position
    if position.is_won:
        return Hint(Status.SOLVED, "The game is won.")
    router = Router(game, Effort(effort), limits)
    status = router.solve(position).status
    if status is Status.UNKNOWN:
        return Hint(status, "The search reached its limit: raise --max-states or --max-memory.")
    if status is Status.UNSOLVABLE:
        losing = _losing_turn(turns, router)
        return Hint(
            status,
            explain_loss(GameState(position, game), losing, len(turns) > 1),
            losing_step=losing.number if losing else None,
            losing_move=str(losing.steps[0].move) if losing and losing.number else None,
        )
    steps = router.route(position)
    reason = explain_route(position, game, steps)
    return Hint(status, reason, str(steps[0].move), write_moves(steps), steps)


def _losing_turn(turns: list[Turn], router: Router) -> Turn | None:
    """The first turn after which the game was lost, or None if a limit hides it."""
    # No move turns a lost game into a winnable one, so bisection finds it.
    index = bisect_left(
        turns[:-1], True, key=lambda turn: router.verdict(turn.position) is Status.UNSOLVABLE
    )
    proved = index == 0 or router.verdict(turns[index - 1].position) is Status.SOLVED
    return turns[index] if proved else None
