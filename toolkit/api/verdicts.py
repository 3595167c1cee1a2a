"""Whether a position can be won under the house rules, and a win as a player makes it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING

from toolkit.api import solving
from toolkit.base.errors import DealsError
from toolkit.game.cards import Deck
from toolkit.game.games import Game
from toolkit.game.house_rules import DEFAULT_HOUSE_RULES, HomeRule, HouseRules
from toolkit.game.moves import IllegalMoveError
from toolkit.game.numbering import shuffled_deck
from toolkit.game.position import Position, deal_out
from toolkit.game.rules import GameState, Step
from toolkit.game.solutions import player_steps, replay_par, write_moves, write_player_moves
from toolkit.model.results import Effort, Limits, Status

if TYPE_CHECKING:
    from toolkit.engine.drivers.par_solver import Line
    from toolkit.engine.drivers.solver import Solver

ANY_LENGTH = 1000  # more moves than any win that a beam search finds
_FAILED_REPLAY = "a win failed its replay under the house rules: this is a fault in the solver"


@dataclass(frozen=True)
class Verdict:
    status: Status
    states: int
    _replay: Callable[[], list[Step]] = field(default=list, repr=False, compare=False)

    @cached_property
    def steps(self) -> list[Step]:
        """A win, if there is one, with auto-home's steps. It can cost more than the search."""
        return self._replay()


def find_win(
    position: Position, game: Game, limits: Limits, house: HouseRules = DEFAULT_HOUSE_RULES
) -> Verdict:
    """The verdict of a `quick` search."""
    solving.load_engine(Effort.QUICK)
    if house.can_lose_a_win(game.rules):
        load_verdict_search()
    return solving.with_solver(game, limits, lambda solver: _verdict(solver, position, game, house))


def statuses(
    deals: Sequence[int],
    game: Game,
    cells: int,
    limits: Limits,
    starts: Sequence[Deck | Position] | None = None,
    house: HouseRules = DEFAULT_HOUSE_RULES,
) -> list[Status]:
    """The verdict on each deal. `starts` are as for `solve_deals`."""
    load_verdict_search()
    solver = solving.new_solver(game, limits)
    positions = positions_of(deals, game, cells, starts)
    return [_verdict(solver, position, game, house).status for position in positions]


def positions_of(
    deals: Sequence[int], game: Game, cells: int, starts: Sequence[Deck | Position] | None
) -> list[Position]:
    return [
        start if isinstance(start, Position) else deal_out(start, game.rules, cells)
        for start in starts or map(shuffled_deck, deals)
    ]


def _verdict(solver: "Solver", position: Position, game: Game, house: HouseRules) -> Verdict:
    from toolkit.engine.drivers.par_solver import decide, improve_par
    from toolkit.engine.position.layouts import pack_position

    known = solver.solve(pack_position(position, game.rules), len(position.cells), Effort.QUICK)
    if known.solution is None:  # no house rule allows a move that the default rules do not
        return Verdict(known.status, known.states)
    if not house.can_lose_a_win(game.rules):
        replay = partial(replayed, position, game, known.solution, house)
        return Verdict(known.status, known.states, replay)
    space = solver.space
    found = (
        as_played(position, game, known.solution, house)
        or improve_par(space, game.rules, ANY_LENGTH, Effort.QUICK, 0, house)[0]
        or decide(space, game.rules, house)
    )
    if isinstance(found, Status):
        return Verdict(found, space.states)
    steps = replayed(position, game, found, house)
    return Verdict(Status.SOLVED, space.states, lambda: steps)


def as_played(
    position: Position, game: Game, solution: str, house: HouseRules
) -> list[Step] | None:
    """A stored solution under the house rules, or None if they take a card that it needs."""
    with suppress(IllegalMoveError):
        return list(player_steps(position, game, solution, house))
    return None


def replayed(
    position: Position, game: Game, win: "Line | list[Step] | str", house: HouseRules
) -> list[Step]:
    """The steps of a win, once the rule book has replayed its text. A `str` is a solution."""
    try:
        if isinstance(win, str):
            text = write_player_moves(player_steps(position, game, win, house))
        elif isinstance(win, list):
            text = write_player_moves(win)
        else:
            text = _written(position, game, win, house)
        end, steps = replay_par(position, game, text, house)
    except IllegalMoveError:
        raise DealsError(_FAILED_REPLAY) from None
    if not end.is_won:
        raise DealsError(_FAILED_REPLAY)
    return steps


def _written(position: Position, game: Game, line: "Line", house: HouseRules) -> str:
    state = GameState(position, game, HouseRules(line.home_rule, house.single_cards))
    steps = state.auto_home()
    for move in line.moves:
        steps += [state.play(move.in_places(state)), *state.auto_home()]
    return write_moves(steps) if house.home_rule is HomeRule.NONE else write_player_moves(steps)


@cache
def load_verdict_search() -> None:
    """Load the searches of a verdict under the home rule `all`, and compile them if need be."""
    from toolkit.engine.drivers.par_solver import decide, improve_par
    from toolkit.engine.jit.cache import load

    def use_every_search() -> None:
        game, house = Game.FREECELL, HouseRules(HomeRule.ALL)
        space = solving.sample_workspace(game)
        improve_par(space, game.rules, ANY_LENGTH, Effort.QUICK, 0, house)
        decide(space, game.rules, house)

    solving.load_engine(Effort.QUICK)
    load("search for these house rules", use_every_search)
