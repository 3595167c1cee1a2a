"""Choosing the moves up to the next card home, so that following hints cannot go round in circles.

A route is the start of a real solution and ends with more cards home, so whole routes win in at
most 52 hints. But a player may make only the first move and ask again, with nothing but the board
to go by, and the solver's new solution need not continue its old one.

A game has room for only about a hundred moves of *progress* (see `shuffles`). So it is enough that
hints lead out of each *room*, by a move that keeps the win. The first of these that applies gives
the route:

1. The *track* is what comes of making the first move of a short solution, solving afresh, and so
   on, within a small allowance of states. If it makes progress, it is the route. The next
   position's track is the rest of it, and costs less, so this case applies there too.
   A hard position, whose verdict alone is too dear for that, has a track of one move.
2. A small room is solved from one of its positions, the same one wherever the player stands. The
   route takes the fewest shuffles to where that solution leaves the room, and goes on with it.
3. In a large room, the route takes the fewest shuffles to a move of progress that keeps the win.

Cases 2 and 3 depend only on the room, and a distance falls with each move until the player leaves
it or meets case 1. This needs only that the solver repeats its answers.

So an easy position costs its verdict and the allowance. A hard one costs its verdict in case 1,
and one more verdict of the same room in case 2. Only case 3 can cost more, a verdict for each
nearer way out, since to cut it short could close a circle. Where the user's limit stops any of
this, the route is the start of the solution in hand: it keeps the win, but only playing all of it
is sure to get on.
"""

from contextlib import suppress
from itertools import accumulate, chain, islice, takewhile

from toolkit.game.games import Game
from toolkit.game.moves import HOME
from toolkit.game.position import Position
from toolkit.game.rules import GameState, Step
from toolkit.game.solutions import player_steps
from toolkit.game.turns import take_turn
from toolkit.hints.budget import Budget, LimitReachedError
from toolkit.hints.shuffles import (
    CardMove,
    Spot,
    after,
    card_moves,
    room,
    tidied,
    work_left,
    written,
)
from toolkit.results import Effort

# In states. A position is hard if its verdict takes more than one search of a track may.
TRACK_SEARCH = 20_000
TRACK_ALLOWANCE = 40_000
LARGEST_SMALL_ROOM = 3000

Route = tuple[Step, ...]


def find_route(position: Position, solution: str, effort: Effort, budget: Budget) -> Route:
    """The route from a position, given the solution that its verdict found."""
    game = budget.game
    if waiting := GameState(position, game).auto_home():
        return tuple(waiting)
    with suppress(LimitReachedError):
        if effort is Effort.OPTIMAL:
            best = budget.solve(position, effort)
            solution = best.solution or solution
            if best.optimal:  # the fewest moves left fall along it, so it cannot circle
                return _along(position, game, solution)
        if route := _by_track(position, budget):
            return route
        solution = written(position, game, _way_out(position, solution, budget))
    return _along(position, game, solution)


def _along(position: Position, game: Game, solution: str) -> Route:
    """A solution as a player makes it, up to the first turn that brings a card home."""
    steps: Route = ()
    for step in player_steps(position, game, solution):
        turn = take_turn(position, game, step.move)
        steps, position = steps + turn.steps, turn.position
        if steps[-1].move.target == HOME:
            break
    return steps


def _by_track(position: Position, budget: Budget) -> Route | None:
    """The track as far as its last move of progress, then the rest of that move's solution."""
    game = budget.game
    verdict = budget.solve(position, Effort.QUICK)
    is_hard, last_state = verdict.states > TRACK_SEARCH, budget.spent + TRACK_ALLOWANCE
    steps: Route = ()
    route, seen = None, set()
    with suppress(LimitReachedError):
        while position not in seen and budget.spent <= last_state:
            seen.add(position)
            result = verdict if is_hard else budget.solve(position, Effort.SHORT, TRACK_SEARCH)
            if result.solution is None:
                break
            ahead = _along(position, game, result.solution)
            turn = take_turn(position, game, ahead[0].move)
            if work_left(turn.position, game.rules) < work_left(position, game.rules):
                route = steps + ahead
            if is_hard or turn.steps == ahead:
                break
            steps, position = steps + turn.steps, turn.position
    return route


def _way_out(position: Position, solution: str, budget: Budget) -> list[CardMove]:
    """A solution that leaves the room where those of its other positions do, or as soon as any."""
    game = budget.game
    spots = room(position, game)
    nearest = list(islice(spots, LARGEST_SMALL_ROOM + 1))
    if len(nearest) <= LARGEST_SMALL_ROOM:
        return _common_way_out(nearest, budget)
    own = card_moves(position, game, solution)
    own_shuffles = _shuffles_ahead(position, game, own)
    for spot in takewhile(lambda spot: len(spot.way) < own_shuffles, chain(nearest, spots)):
        for move in spot.exits:
            outside = after(spot.position, game, [move])
            if (rest := budget.any_solution(outside)) is not None:
                return [*spot.way, move, *card_moves(outside, game, rest)]
    return own


def _common_way_out(spots: list[Spot], budget: Budget) -> list[CardMove]:
    game = budget.game
    chosen = min((spot.position for spot in spots), key=_roomiest)
    moves = card_moves(chosen, game, budget.any_solution(chosen) or "")
    shuffles = _shuffles_ahead(chosen, game, moves)
    door = tidied(after(chosen, game, moves[:shuffles]), game.rules)
    return [*next(spot.way for spot in spots if spot.position == door), *moves[shuffles:]]


def _roomiest(position: Position) -> tuple[object, ...]:
    """An order without ties, since a room's columns tell which cards are in its cells."""
    return -position.cells.count(None), position.columns


def _shuffles_ahead(position: Position, game: Game, moves: list[CardMove]) -> int:
    """How many moves of a solution come before its first progress."""
    work = work_left(position, game.rules)
    later = accumulate(moves, lambda last, move: after(last, game, [move]), initial=position)
    return next(at for at, each in enumerate(later) if work_left(each, game.rules) < work) - 1
