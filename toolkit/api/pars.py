"""Par: the fewest moves that win, as a player counts them under the house rules."""

import math
from collections.abc import Sequence
from dataclasses import asdict, fields
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from toolkit.api import solving
from toolkit.api.verdicts import (
    ANY_LENGTH,
    as_played,
    load_verdict_search,
    positions_of,
    replayed,
)
from toolkit.base.errors import DealsError
from toolkit.base.values import read_choice, read_instance
from toolkit.game.cards import DECK_SIZE, Deck
from toolkit.game.games import Game
from toolkit.game.house_rules import DEFAULT_HOUSE_RULES, HomeRule, HouseRules, read_house_rules
from toolkit.game.position import Position
from toolkit.game.rules import Step
from toolkit.game.solutions import replay_par, write_player_moves
from toolkit.model.arguments import read_game, read_start
from toolkit.model.results import (
    DEFAULT_LIMITS,
    Columns,
    Effort,
    Limits,
    Par,
    Result,
    Status,
    columns_of,
)

if TYPE_CHECKING:
    from toolkit.engine.drivers.par_solver import Line
    from toolkit.engine.drivers.solver import Outcome, Solver

# Below so many states, `optimal` starts from `quick`'s solution, and leaves the rest to A*.
_FEW_STATES = 250_000


class _Win(NamedTuple):
    """`moves` are the par search's, steps or a stored solution. They are not replayed yet."""

    length: int  # in a player's moves
    moves: "Line | list[Step] | str"


def par(
    start: int | Position,
    game: Game = Game.FREECELL,
    *,
    cells: int | None = None,
    effort: Effort = Effort.SHORT,
    limits: Limits = DEFAULT_LIMITS,
    home_rule: HomeRule = HomeRule.SAFE,
    single_cards: bool = False,
) -> Par | None:
    """The par of a numbered deal or of a position, or None if it is lost under these rules."""
    game, effort = read_game(game), read_choice(effort, Effort, "effort")
    limits = read_instance(limits, Limits, "limits")
    deal, position = read_start(start, game, cells)
    house = read_house_rules(home_rule, single_cards)
    found = par_or_verdict(deal, position, game, effort, limits, house)
    if found is Status.UNKNOWN:
        raise DealsError(
            "there is no par, as the search for a win reached its limit: "
            "raise --max-states or --max-memory"
        )
    return found if isinstance(found, Par) else None


def par_or_verdict(
    deal: int | None,
    position: Position,
    game: Game,
    effort: Effort,
    limits: Limits,
    house: HouseRules = DEFAULT_HOUSE_RULES,
) -> Par | Status:
    _load(game, effort, house)
    return solving.with_solver(
        game, limits, lambda solver: find_par(solver, deal, position, game, effort, house)
    )


def par_record(found: Par | Status | None, effort: Effort, limits: Limits) -> dict[str, Any]:
    """A row of `pars`. Where there is no par, it has only the effort and the limits."""
    blank = dict.fromkeys(field.name for field in fields(Par)) | {
        "par_proved": False,
        "par_effort": str(effort),
        "par_max_states": limits.max_states,
        "par_max_memory": limits.max_memory,
    }
    return blank | (asdict(found) if isinstance(found, Par) else {})


def par_deals(
    deals: Sequence[int],
    game: Game,
    cells: int,
    effort: Effort,
    limits: Limits,
    starts: Sequence[Deck | Position] | None = None,
    house: HouseRules = DEFAULT_HOUSE_RULES,
) -> Columns:
    """The rows of `pars` for those of the deals that a search wins within the limits.

    `starts` are as for `solve_deals`.
    """
    _load(game, effort, house)
    solver = solving.new_solver(game, limits)
    found = [
        find_par(solver, deal, position, game, effort, house)
        for deal, position in zip(deals, positions_of(deals, game, cells, starts), strict=True)
    ]
    return columns_of(Par, [row for row in found if isinstance(row, Par)])


def find_par(
    solver: "Solver",
    deal: int | None,
    position: Position,
    game: Game,
    effort: Effort,
    house: HouseRules = DEFAULT_HOUSE_RULES,
) -> Par | Status:
    """The par, or the verdict that there is none.

    A higher effort gives no higher par. It must beat the win of `quick`, which runs first with
    limits of its own. `optimal` goes on with the searches of `short`, unless a low limit leaves no
    room for them.
    """
    start = _starting_effort(game, effort, int(solver.space.max_states[0]), house)
    first_effort = effort if start is Effort.QUICK else Effort.QUICK
    found = _search(solver, position, game, first_effort, house)
    if isinstance(found, Status):
        return found
    win, least = found
    if start is not Effort.QUICK and win.length > least:
        win, bound = _search_on(solver, position, game, start, effort, house, win)
        least = max(least, bound)
    text = write_player_moves(replayed(position, game, win.moves, house))
    moves = len(text.split())
    return Par(game, len(position.cells), deal, text, moves, moves == least, effort, least)


def _is_fewest_moves(game: Game, house: HouseRules) -> bool:
    """Whether par is what `solve` minimises, with all moves home counted or with none."""
    return house.single_cards and (house.home_rule is HomeRule.NONE or game.rules.builds_in_suit)


def _starting_effort(game: Game, effort: Effort, max_states: int, house: HouseRules) -> Effort:
    """The effort of the solution that the par search starts from."""
    if effort is not Effort.OPTIMAL or _is_fewest_moves(game, house):
        return effort
    return Effort.QUICK if max_states < _FEW_STATES else Effort.SHORT


def _search(
    solver: "Solver", position: Position, game: Game, effort: Effort, house: HouseRules
) -> tuple[_Win, int] | Status:
    """A win and a lower bound on par, from `solve`'s solution at `quick`."""
    from toolkit.engine.drivers.par_solver import improve_par

    known = _solved(solver, position, game, Effort.QUICK)
    if known.solution is None:
        return known.status
    least = _single_card_bound(position, known, house)
    # To play a solution under other rules takes as long as `quick`'s beams, which mostly beat it.
    win = _counted(position, game, known, house) if house == DEFAULT_HOUSE_RULES else None
    if win is None:
        first = _first_win(solver, position, game, known, house)
        if isinstance(first, Status):
            return first
        win, least = first[0], max(least, first[1])
        if effort is Effort.QUICK:
            return win, least
    line, bound = improve_par(solver.space, game.rules, win.length, effort, house=house)
    return _Win(line.length, line) if line else win, max(least, bound)


def _search_on(
    solver: "Solver",
    position: Position,
    game: Game,
    start: Effort,
    effort: Effort,
    house: HouseRules,
    win: _Win,
) -> tuple[_Win, int]:
    """As `_search`, but from `quick`'s win, and from `solve`'s solution at the effort `start`."""
    from toolkit.engine.drivers.par_solver import improve_par

    known = _solved(solver, position, game, start)
    least, counted = (
        _single_card_bound(position, known, house),
        _counted(position, game, known, house),
    )
    if counted and counted.length < win.length:
        win = counted
    if _is_fewest_moves(game, house):
        return win, least
    line, bound = improve_par(
        solver.space, game.rules, win.length, effort, house=house, after_quick=True
    )
    return _Win(line.length, line) if line else win, max(least, bound)


def _solved(solver: "Solver", position: Position, game: Game, effort: Effort) -> "Outcome":
    from toolkit.engine.position.layouts import pack_position

    return solver.solve(pack_position(position, game.rules), len(position.cells), effort)


def _first_win(
    solver: "Solver", position: Position, game: Game, known: "Outcome", house: HouseRules
) -> tuple[_Win, int] | Status:
    """As `_search`: by `quick`'s beams, else by `solve`'s solution, else by the complete search."""
    from toolkit.engine.drivers.par_solver import decide, improve_par

    line, least = improve_par(solver.space, game.rules, ANY_LENGTH, Effort.QUICK, house=house)
    if line is None and (win := _counted(position, game, known, house)):
        return win, least
    if line is None and house.single_cards:
        # Card by card the complete search is slow, and a wider beam mostly wins far sooner.
        line, _ = improve_par(solver.space, game.rules, ANY_LENGTH, Effort.SHORT, 0, house)
    found = line or decide(solver.space, game.rules, house)
    return found if isinstance(found, Status) else (_Win(found.length, found), least)


def _counted(position: Position, game: Game, known: "Outcome", house: HouseRules) -> _Win | None:
    """`solve`'s solution under the house rules, or None if they spoil it."""
    assert known.solution is not None and known.player_moves is not None
    if house == DEFAULT_HOUSE_RULES:
        return _Win(known.player_moves, known.solution)
    steps = as_played(position, game, known.solution, house)
    return None if steps is None else _Win(_length(steps), steps)


def _single_card_bound(position: Position, known: "Outcome", house: HouseRules) -> int:
    """Where no run moves, a player makes every move of a solution, but for those home."""
    if not house.single_cards or known.lower_bound is None:
        return 0
    is_by_hand = house.home_rule is HomeRule.NONE
    return known.lower_bound - (0 if is_by_hand else DECK_SIZE - sum(position.foundations))


def _length(steps: list[Step]) -> int:
    return sum(not step.automatic for step in steps)


def find_short_route(
    position: Position,
    game: Game,
    limits: Limits,
    effort: Effort = Effort.SHORT,
    *,
    house: HouseRules = DEFAULT_HOUSE_RULES,
    to_beat: int = ANY_LENGTH,
    wide_enough: float = math.inf,
    after_quick: bool = False,
) -> tuple[list[Step] | None, int]:
    """Run the par search alone, without a verdict first.

    Returns a win in fewer than `to_beat` moves or None, and the number of states searched.
    """
    from toolkit.engine.drivers.par_solver import improve_par
    from toolkit.engine.position.layouts import pack_position

    def search(solver: "Solver") -> tuple["Line | None", int]:
        solver.space.start(pack_position(position, game.rules), len(position.cells))
        line, _ = improve_par(
            solver.space, game.rules, to_beat, effort, wide_enough, house, after_quick
        )
        return line, solver.space.states

    load_par_searches(effort)
    line, states = solving.with_solver(game, limits, search)
    return None if line is None else replayed(position, game, line, house), states


def route_for_people(
    position: Position, result: Result, house: HouseRules = DEFAULT_HOUSE_RULES
) -> list[Step] | Status:
    """The win that `par` gives, within the result's limits; but `optimal` keeps its solution.

    Where the house rules spoil a solution and no other win is found, their verdict.
    """
    game, states_left = result.game, result.max_states - result.states
    if not result.solution:
        return []
    route = as_played(position, game, result.solution, house)
    if states_left <= 0 or (route is not None and result.effort is Effort.OPTIMAL):
        return Status.UNKNOWN if route is None else route
    limits = Limits(states_left, result.max_memory)
    effort = Effort.QUICK if result.effort is Effort.QUICK else Effort.SHORT
    if route is None or house != DEFAULT_HOUSE_RULES:
        found = par_or_verdict(None, position, game, effort, limits, house)
        if isinstance(found, Status):
            return route or found
        return replay_par(position, game, found.par_solution, house)[1]
    # The same win, without solving again.
    if not result.player_moves:
        return route
    if effort is Effort.SHORT:
        quick = par_or_verdict(None, position, game, Effort.QUICK, limits)
        if isinstance(quick, Par) and quick.par <= result.player_moves:
            route = replay_par(position, game, quick.par_solution)[1]
    shorter, _ = find_short_route(
        position, game, limits, effort, to_beat=_length(route), after_quick=effort is Effort.SHORT
    )
    return shorter or route


def _load(game: Game, effort: Effort, house: HouseRules) -> None:
    is_proof = effort is Effort.OPTIMAL and _is_fewest_moves(game, house)
    solving.load_engine(effort if is_proof else Effort.SHORT, game)
    load_par_searches(effort)
    if house.can_lose_a_win(game.rules):
        load_verdict_search()


@cache
def load_par_searches(effort: Effort = Effort.OPTIMAL) -> None:
    """Load the searches that an effort needs, and compile them first if this machine never has."""
    from toolkit.engine.drivers.par_solver import improve_par
    from toolkit.engine.jit.cache import load

    def use_every_search() -> None:
        game = Game.BAKERS  # any game compiles them for all
        improve_par(solving.sample_workspace(game), game.rules, ANY_LENGTH, effort)

    solving.load_engine(Effort.QUICK)
    load("search for par", use_every_search)
