"""Par: the fewest moves as a player counts them. Its searches are compiled when first used."""

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from toolkit import solving
from toolkit.arguments import read_choice, read_game, read_instance, read_start
from toolkit.errors import DealsError
from toolkit.game.cards import Card, Deck
from toolkit.game.games import Game
from toolkit.game.moves import HOME, IllegalMoveError, Move
from toolkit.game.numbering import shuffled_deck
from toolkit.game.position import Position, deal_out
from toolkit.game.rules import GameState, Step
from toolkit.game.solutions import player_steps, replay_par, write_player_moves
from toolkit.results import (
    DEFAULT_LIMITS,
    MIN_MEMORY,
    Columns,
    Effort,
    Limits,
    Par,
    Status,
    columns_of,
)

if TYPE_CHECKING:
    from toolkit.engine.par_solver import Target
    from toolkit.engine.solver import Solver


def par(
    start: int | Position,
    game: Game = Game.FREECELL,
    *,
    cells: int | None = None,
    effort: Effort = Effort.SHORT,
    limits: Limits = DEFAULT_LIMITS,
) -> Par | None:
    """The par of a numbered deal or of a position, or None if it is unsolvable."""
    game, effort = read_game(game), read_choice(effort, Effort, "effort")
    limits = read_instance(limits, Limits, "limits")
    deal, position = read_start(start, game, cells)
    load_par_searches()
    found = solving.with_solver(
        game, limits, lambda solver: find_par(solver, deal, position, game, effort)
    )
    if found is Status.UNKNOWN:
        raise DealsError(
            "there is no par, as the search for a win reached its limit: "
            "raise --max-states or --max-memory"
        )
    return found if isinstance(found, Par) else None


def par_deals(
    deals: Sequence[int],
    game: Game,
    cells: int,
    effort: Effort,
    limits: Limits,
    starts: Sequence[Deck | Position] | None = None,
) -> Columns:
    """The rows of `pars` for those of the deals that a search wins within the limits.

    `starts` are as for `solve_deals`.
    """
    load_par_searches()
    solver, found = solving.new_solver(game, limits), []
    for deal, start in zip(deals, starts or map(shuffled_deck, deals), strict=True):
        position = start if isinstance(start, Position) else deal_out(start, game.rules, cells)
        found.append(find_par(solver, deal, position, game, effort))
    return columns_of(Par, [row for row in found if isinstance(row, Par)])


def find_par(
    solver: "Solver", deal: int | None, position: Position, game: Game, effort: Effort
) -> Par | Status:
    """The par, or the verdict that there is none.

    It starts from the solution that `solve` gives, and so is never above its `player_moves`.
    """
    from toolkit.engine.par_solver import improve_par
    from toolkit.engine.position.layouts import pack_position

    cells, layout = len(position.cells), pack_position(position, game.rules)
    known = solver.solve(layout, cells, Effort.QUICK if effort is Effort.QUICK else Effort.SHORT)
    if known.solution is None or known.player_moves is None:
        return known.status
    turns, least = improve_par(solver.space, game.rules, known.player_moves, effort)
    try:
        if turns is None:
            text = write_player_moves(player_steps(position, game, known.solution))
        else:
            text = write_player_moves(_steps(position, game, turns))
        is_won = replay_par(position, game, text)[0].is_won
    except IllegalMoveError:
        is_won = False
    if not is_won:
        raise DealsError("a par solution failed its replay: this is a fault in the solver")
    moves = len(text.split())
    return Par(game, cells, deal, text, moves, moves == least, effort)


@cache
def load_par_searches() -> None:
    from toolkit.engine.cache import load

    def use_every_search() -> None:
        game = Game.BAKERS  # any game compiles them for all
        solver = solving.new_solver(game, Limits(max_memory=MIN_MEMORY))
        find_par(solver, None, deal_out(shuffled_deck(2), game.rules), game, Effort.OPTIMAL)

    solving.load_engine()
    load("search for par", use_every_search)


def _steps(position: Position, game: Game, turns: list[tuple[Card, "Target"]]) -> list[Step]:
    """The search knows cards, but not the names of their places."""
    state = GameState(position, game)
    steps = state.auto_home()
    for card, target in turns:
        places = {top: place for place, top in state.exposed()}
        column = next((column for column in state.columns if card in column), [card])
        empty = next(filter(state.is_empty_column, state.column_names), None)
        open_places = {"home": HOME, "cell": state.first_empty_cell(), "column": empty}
        place = open_places[target] if isinstance(target, str) else places.get(target)
        if place is None or column[-1] not in places:
            raise IllegalMoveError("there is no such place")
        size = len(column) - column.index(card)
        steps += [state.play(Move(places[column[-1]], place, size)), *state.auto_home()]
    return steps
